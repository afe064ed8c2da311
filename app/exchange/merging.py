"""Merging a bundle or another project, in the window."""

from functools import partial
from pathlib import Path

from app.actions import Handlers
from app.dialogs.files import file_to_open, folder_to_open
from app.dialogs.messages import confirm, tell_problems
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.workspace import Shell
from pipeline.team import BUNDLE_SUFFIX
from pipeline.team.merging import Merge
from pipeline.team.receiving import receive

BUNDLES = f"Sideline bundles (*{BUNDLE_SUFFIX} *.zip)"


class Merging:
    """Asks what to merge, plans it in a job, and stores it once the user agrees."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._window, self._project = shell, shell.window, shell.document.project

    def handlers(self) -> Handlers:
        return {
            "merge_bundle": lambda: self.merge(file_to_open(self._window, "Merge a bundle", BUNDLES)),
            "merge_project": lambda: self.merge(folder_to_open(self._window, "Merge another project's folder")),
        }

    def merge(self, source: Path | None, agreed: bool = False) -> None:
        if source:
            process = JobProcess(receive, self._project.root, source)
            self._shell.jobs.add(Job(f"Merge {source.name}", Lane.FILES, process, partial(self._ask, source, agreed)))

    def _ask(self, source: Path, agreed: bool, plan: Merge) -> None:
        question = f"{source.name}: {plan}.\n\nNone of your labels is overwritten. Undo takes theirs out again."
        if plan.touches_labels and not (agreed or confirm(self._window, question, "Merge")):
            plan.clear_up(self._project)
            return
        if self._project.attempts.are_stale(plan.changes):
            plan.clear_up(self._project)
            self.merge(source, agreed=True)
            return
        self._shell.document.merge(plan)
        where = " Settle them in Review ▸ Annotators." if plan.conflicts else ""
        self._shell.say(f"{source.name}: {plan}.{where}")
        tell_problems(self._window, f"{source.name}: {plan}", plan.problems)
