"""These operations bring soccer matches into a project, and link their videos."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from app.operations.editor import Changed, Editor
from app.operations.work import Work, as_it_is
from pipeline.importing import matches, open_matches
from pipeline.importing.match_arrival import Arrival
from pipeline.importing.match_video import MatchVideo, index_video
from pipeline.importing.matches import ImportedMatch
from pipeline.importing.open_matches import OpenMatch
from pipeline.soccer.match import Match
from pipeline.soccer.table_units import TableUnits


def file_match(editor: Editor, imported: ImportedMatch) -> Arrival:
    """Store a match whose file is in place. A new version takes the place of the old one."""
    editor.observer.finish_typing()  # so that a new version inherits the words just typed
    arrival = imported.add_to(editor.project, editor.author)
    if arrival.replaced:
        editor.observer.forget_edits()  # they may be of the version that is now in the bin
    editor.announce(Changed(matches=True))
    return arrival


def import_match(editor: Editor, paths: Sequence[Path], units: TableUnits) -> Work[Arrival]:
    """`paths` are the files of one match, or a folder that holds them."""
    task = partial(matches.import_match, editor.project.root, list(paths), units, "")
    return Work("Import a match", task, partial(file_match, editor))


def import_matches(
    editor: Editor, paths: Sequence[Path], units: TableUnits, on_arrival: Callable[[Arrival], object]
) -> Work[list[str]]:
    """Each path is one match. The result says why any could not be read."""
    task = partial(matches.import_matches, editor.project.root, list(paths), units)
    return Work("Import matches", task, as_it_is, take_part=lambda part: on_arrival(file_match(editor, part)))


def download_match(editor: Editor, match: OpenMatch) -> Work[Arrival]:
    task = partial(open_matches.get_open_match, editor.project.root, match)
    return Work(f"Get {match.title}", task, partial(file_match, editor))


def link_video(editor: Editor, match_id: str, path: Path) -> Work[Match]:
    """The video stays where it is."""

    def finish(video: MatchVideo) -> Match:
        video.store(editor.project, match_id)
        editor.announce(Changed(matches=True))
        return editor.project.matches.by_id[match_id]

    return Work("Index the video", partial(index_video, path), finish)
