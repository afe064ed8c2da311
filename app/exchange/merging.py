"""The window merges a bundle or another project after showing what that would change."""

from functools import partial
from pathlib import Path

from app.actions import Handlers
from app.dialogs.files import file_to_open, folder_to_open
from app.dialogs.messages import confirm
from app.operations import team
from app.operations.exports import EXPORTS
from app.workspace import Shell
from pipeline.team.merging import Merge


class Merging:
    """Merging asks what to merge, plans it in a job, and stores it once the user agrees."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._window = shell, shell.window

    def handlers(self) -> Handlers:
        bundles = EXPORTS["bundle"].file_kinds
        return {
            "merge_bundle": lambda: self.merge(file_to_open(self._window, "Merge a bundle", bundles)),
            "merge_project": lambda: self.merge(folder_to_open(self._window, "Merge another project's folder")),
        }

    def merge(self, source: Path | None, agreed: bool = False) -> None:
        if source:
            self._shell.start(team.plan_merge(self._shell.editor, source), partial(self._ask, source, agreed))

    def _ask(self, source: Path, agreed: bool, plan: Merge) -> None:
        editor = self._shell.editor
        question = f"{source.name}: {plan}.\n\nNone of your labels is overwritten. Undo takes theirs out again."
        if plan.touches_labels and not (agreed or confirm(self._window, question, "Merge")):
            team.decline_merge(editor, plan)
        elif editor.project.attempts.are_stale(plan.changes):
            team.decline_merge(editor, plan)
            self.merge(source, agreed=True)
        else:
            team.accept_merge(editor, plan)
            where = " Settle them in Review ▸ Annotators." if plan.conflicts else ""
            self._shell.report(f"{source.name}: {plan}.{where}", plan.problems)
