"""These operations bring videos into a project, and find them again."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from app.operations.editor import Changed, Editor
from app.operations.work import Lane, Work, as_it_is
from pipeline.footage.copies import repeated_footage
from pipeline.importing.clips import Clip
from pipeline.importing.relink import Relinking, find_missing
from pipeline.importing.videos import ClipImport, import_clips


def import_videos(
    editor: Editor, paths: Sequence[Path], link: bool = False, picture_rate: float | None = None
) -> Work[ClipImport]:
    """Each recording is stored as soon as it is ready. `picture_rate` is for folders of numbered pictures."""

    def take(clip: Clip) -> None:
        clip.store(editor.project)
        editor.announce(Changed(recordings=True))

    task = partial(import_clips, editor.project.root, list(paths), link, picture_rate)
    return Work("Import", task, as_it_is, take_part=take)


def look_for_repeats(editor: Editor, new_ids: Collection[str]) -> Work[list[str]]:
    """The result has a sentence for each of the new recordings that repeats the footage of an earlier one."""
    task = partial(repeated_footage, editor.project.root, set(new_ids))
    return Work("Look for repeated footage", task, as_it_is, lane=Lane.CHECKS)


def relink(editor: Editor, folder: Path) -> Work[Relinking]:
    """Look under `folder` for the media that the project has lost."""

    def finish(found: Relinking) -> Relinking:
        found.store(editor.project)
        editor.announce(Changed(recordings=True))
        return found

    return Work("Relink", partial(find_missing, editor.project.root, folder), finish)
