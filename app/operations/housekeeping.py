"""These operations delete into the bin, restore from it, and remove an athlete for good."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from app.logs import empty_log
from app.operations.editor import Editor
from app.operations.labelling import edit_attempts
from app.operations.work import Work, as_it_is
from pipeline.catch.attempts import Change
from pipeline.errors import SidelineError
from pipeline.footage.copies import find_copies, same_footage
from pipeline.housekeeping import removal, undeleting
from pipeline.housekeeping.removal_plan import Removal, plan_removal
from pipeline.progress import Progress
from pipeline.store import bin as the_bin
from pipeline.store.bin import Kind
from pipeline.store.project import Project


@dataclass(frozen=True)
class Deletable:
    """This is a recording, a match or a run that can go to the bin."""

    kind: Kind
    id: str
    name: str


def deletables(project: Project) -> list[Deletable]:
    return [
        *(Deletable(Kind.RUN, run.id, run.id) for run in project.runs.all()),
        *(Deletable(Kind.MATCH, match.id, match.name) for match in project.matches.by_id.values()),
        *(Deletable(Kind.RECORDING, each.id, each.name) for each in project.recordings.by_id.values()),
    ]


def delete(editor: Editor, things: Sequence[Deletable]) -> None:
    """Move all of them to the bin, or none."""
    with editor.observer.stepping_aside(), editor.project.database.transaction():
        for kind in dict.fromkeys(thing.kind for thing in things):
            the_bin.put_in_bin(editor.project, kind, {thing.id: thing.name for thing in things if thing.kind is kind})


def delete_named(editor: Editor, kind: Kind, name: str) -> None:
    """An attempt or a run is named by its id."""
    project = editor.project
    match kind:
        case Kind.ATTEMPT if name in project.attempts.by_id:
            edit_attempts(editor, [Change(project.attempts.by_id[name], None)], "Delete")
        case Kind.ATTEMPT:
            raise SidelineError(f"The project has no attempt with the id {name}")
        case Kind.RECORDING:
            delete(editor, [Deletable(kind, project.recordings.named(name).id, name)])
        case Kind.MATCH:
            delete(editor, [Deletable(kind, project.matches.named(name).id, name)])
        case Kind.RUN:
            delete(editor, [Deletable(kind, project.runs.choose(name).id, name)])


def undelete(editor: Editor, ids: Sequence[str]) -> int:
    """Restore them, and return how many old labels conflict with newer ones and wait to be settled."""
    with editor.observer.stepping_aside():
        return undeleting.undelete(editor.project, ids, editor.author)


def empty_bin(editor: Editor) -> None:
    the_bin.empty_bin(editor.project, editor.author)
    editor.observer.forget_edits()  # or an undo could bring back what was deleted for good


def find_all_copies(editor: Editor) -> Work[None]:
    """A removal has to know every copy of a video. Running this first keeps that wait out of `remove_athlete`."""
    return Work("Look for repeated footage", partial(find_copies, editor.project.root), as_it_is)


def remove_athlete(editor: Editor, athlete: str) -> Removal:
    """This skips the bin and cannot be undone. `plan_removal` says beforehand what would go."""
    with editor.observer.stepping_aside():
        same_footage(editor.project, Progress())
        plan = plan_removal(editor.project, athlete)
        empty_log()
        removal.remove_athlete(editor.project, plan)
    return plan
