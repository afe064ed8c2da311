"""Importing labels in the window: a preview first, then one edit that can be undone."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from app.dialogs.messages import confirm, tell_problems
from app.exchange.preview import PreviewDialog
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.workspace import Shell
from pipeline.exchange.reading import Preview, Translation, preview_file
from pipeline.exchange.sportscode_possessions import match_of, plan_possessions
from pipeline.soccer.match import Match


def import_labels(shell: Shell, path: Path, imported: Mapping[Path, str], template: str = "") -> None:
    """`imported` are the videos that came with it."""
    if not template and (match := match_of(shell.document.project, path, None)):
        _import_possessions(shell, path, match)
    else:
        _plan(shell, path, imported, Translation(template=template), agreed=False)


def _plan(shell: Shell, path: Path, imported: Mapping[Path, str], how: Translation, agreed: bool) -> None:
    project = shell.document.project

    def finish(preview: Preview) -> None:
        plan, chosen = preview.plan, how
        if not agreed:
            names = [recording.name for recording in project.recordings.by_id.values()]
            if not (dialog := PreviewDialog(shell.window, path, preview, how, names)).exec():
                return
            chosen = dialog.translation
        if chosen != how:  # other columns give other rows, which the user should see first
            _plan(shell, path, imported, chosen, agreed=replace(chosen, values=how.values) == how)
        elif any(project.attempts.by_id.get(change.attempt.id) != change.before for change in plan.changes):
            _plan(shell, path, imported, how, agreed=True)  # the user edited one of them meanwhile
        else:
            shell.document.edit_attempts(plan.changes, f"Import {path.name}", signed=False)
            shell.say(f"{path.name}: {plan}")
            tell_problems(shell.window, f"{path.name}: {plan}", plan.problems)

    shell.jobs.add(
        Job("Import labels", Lane.FILES, JobProcess(preview_file, project.root, path, how, imported), finish)
    )


def _import_possessions(shell: Shell, path: Path, match: Match) -> None:
    plan, document = plan_possessions(shell.document.project, path, match), shell.document
    if confirm(shell.window, "\n".join([f"{match.name}: {plan}. It can be undone.", *plan.problems]), "Import"):
        document.undo_stack.beginMacro(f"Import {path.name}")
        try:
            for possession, span in plan.corrections:
                document.correct(possession, span, "Import")
        finally:
            document.undo_stack.endMacro()
