"""These operations find throws, and take a person's corrections of what was found."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from app.operations.editor import Changed, Editor
from app.operations.labelling import edit_attempts
from app.operations.work import Lane, Work
from pipeline.labelling.pointing import Correction
from pipeline.labelling.searching import PassedOver, Request, search
from pipeline.labelling.suggesting import Suggested, Suggesting
from pipeline.media.overlays import Region
from pipeline.store.history import EditKind
from pipeline.store.project import Project
from pipeline.store.searches import Sought
from pipeline.vision.tracks import Box


def request_by_name(project: Project, names: Sequence[str], contacts: bool) -> Request:
    """Named recordings are searched afresh. Without names, all are searched that are due."""
    ids = [project.recordings.named(name).id for name in names] if names else None
    return Request(ids, Sought.CONTACT if contacts else Sought.THROW, again=bool(names))


def suggest(editor: Editor, request: Request) -> Work[Suggesting]:
    """Find key frames, and add them as unconfirmed attempts."""
    return _searching(editor, request, "Suggest", Lane.FILES, spared=tuple)


def improve(editor: Editor, recording_id: str, spared: Callable[[], Collection[str]]) -> Work[Suggesting]:
    """Search a recording again behind the user's back. `spared` gives the attempts that they are looking at."""
    return _searching(editor, Request([recording_id]), "Improve the suggestions", Lane.CHECKS, spared)


def _searching(
    editor: Editor, request: Request, title: str, lane: Lane, spared: Callable[[], Collection[str]]
) -> Work[Suggesting]:
    report = Suggesting(request.sought)

    def take(suggested: Suggested) -> None:
        update = suggested.store(editor.project, spared())
        report.count(update)
        editor.announce(Changed(attempts=[*update.added, *update.removed], suggestions=update.attempts, searches=True))

    def finish(passed_over: PassedOver) -> Suggesting:
        report.searched_before, report.problems = passed_over.searched_before, passed_over.problems
        return report

    return Work(title, partial(search, editor.project.root, request), finish, take_part=take, lane=lane)


def correct_ball(editor: Editor, correction: Correction) -> None:
    """Store the mark, the key frame and the tracks as one edit."""
    sightings, attempt_id = editor.project.sightings, correction.change.attempt.id
    earlier = [sightings.with_tracks(sightings.by_attempt[attempt_id])] if attempt_id in sightings.by_attempt else []

    def store_tracks(kind: EditKind) -> None:
        sightings.remove([attempt_id])
        sightings.put(earlier if kind is EditKind.UNDO else [correction.sighted])

    edit_attempts(editor, [correction.change], "Mark the ball", alongside=store_tracks)


def mark_receiver_areas(editor: Editor, recording_ids: Sequence[str], region: Region | None) -> None:
    """Give the recordings the same part of their pictures as the receiver's area or, with None, clear it."""
    project = editor.project
    before = {id_: project.receiver_areas.of(id_) for id_ in recording_ids}
    after = {id_: project.recordings.by_id[id_].box_of(region) if region else None for id_ in recording_ids}

    def store(areas: Mapping[str, Box | None]) -> Changed:
        project.receiver_areas.mark(areas, editor.author)
        return Changed(areas=list(areas))

    editor.do(f"{'Mark' if region else 'Clear'} the receiver's area", partial(store, after), partial(store, before))
