"""These operations merge other annotators' work, and settle what they disagree on."""

from functools import partial
from pathlib import Path

from app.operations.editor import Changed, Editor
from app.operations.work import Work, as_it_is
from pipeline.errors import SidelineError
from pipeline.team.conflicts import Settlement, conflicts
from pipeline.team.merging import Merge
from pipeline.team.receiving import receive


def plan_merge(editor: Editor, source: Path) -> Work[Merge]:
    """Work out what a bundle or another project would change, for a user who is asked first."""
    return Work(f"Merge {source.name}", partial(receive, editor.project.root, source), as_it_is)


def accept_merge(editor: Editor, plan: Merge) -> Merge:
    def store() -> Changed:
        plan.store(editor.project, editor.author)
        return Changed(recordings=True, subclasses=True, attempts=plan.changes, conflicts=True)

    def undo() -> Changed:
        plan.unstore(editor.project, editor.author)
        return Changed(attempts=[change.reversed() for change in plan.changes], conflicts=True)

    if plan.touches_labels:
        editor.do("Merge", store, undo)
    else:
        editor.announce(store())
    return plan


def decline_merge(editor: Editor, plan: Merge) -> None:
    """Delete the files that were copied in for it."""
    plan.clear_up(editor.project)


def merge(editor: Editor, source: Path) -> Work[Merge]:
    """Take in a bundle or another project without asking."""
    return Work(f"Merge {source.name}", partial(receive, editor.project.root, source), partial(accept_merge, editor))


def settle(editor: Editor, conflict_id: str, take_theirs: bool) -> None:
    opinion = next((each for each in conflicts(editor.project) if each.id == conflict_id), None)
    if opinion is None:
        raise SidelineError(f"There is no open conflict with the id {conflict_id}")
    settlement = Settlement.of(editor.project, opinion, take_theirs)

    def store() -> Changed:
        settlement.store(editor.project, editor.author)
        return Changed(attempts=[settlement.change], conflicts=True)

    def undo() -> Changed:
        settlement.unstore(editor.project, editor.author)
        return Changed(attempts=[settlement.change.reversed()], conflicts=True)

    editor.do(settlement.action, store, undo)
