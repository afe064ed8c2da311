"""The window imports labels with a preview first, and then as one edit that can be undone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from app.dialogs.messages import confirm
from app.exchange.preview import PreviewDialog
from app.operations.label_files import apply_labels, apply_possession_labels, preview_labels
from app.workspace import Shell
from pipeline.exchange.reading import Preview, Translation, title_of
from pipeline.exchange.sportscode_possessions import matches_of, plan_possessions
from pipeline.soccer.match import Match


def import_labels(shell: Shell, paths: Sequence[Path], imported: Mapping[Path, str], template: str = "") -> None:
    """`imported` are the videos that came with them."""
    matches = matches_of(shell.document.project, paths)
    for path, match in matches.items():
        _import_possessions(shell, path, match)
    if rest := [path for path in paths if path not in matches]:
        _plan(shell, rest, imported, Translation(template=template))


def _plan(
    shell: Shell, paths: Sequence[Path], imported: Mapping[Path, str], how: Translation, agreed: int | None = None
) -> None:
    """`agreed` is how many outcomes the user has agreed to replace. Without it, or for more, they are asked."""
    project, title = shell.document.project, title_of(paths)

    def finish(preview: Preview) -> None:
        plan, chosen, is_final = preview.plan, how, True
        if agreed is None or plan.replaced > agreed:
            names = [recording.name for recording in project.recordings.by_id.values()]
            if not (dialog := PreviewDialog(shell.window, title, preview, how, names)).exec():
                return
            chosen, is_final = dialog.translation, dialog.is_final
        if chosen != how:
            _plan(shell, paths, imported, chosen, plan.replaced if is_final else None)
        elif project.attempts.are_stale(plan.changes):
            _plan(shell, paths, imported, how, plan.replaced)
        else:
            apply_labels(shell.editor, paths, preview)
            shell.report(f"{title}: {plan}", plan.problems)

    shell.start(preview_labels(shell.editor, paths, how, imported), finish)


def _import_possessions(shell: Shell, path: Path, match: Match) -> None:
    plan = plan_possessions(shell.document.project, path, match)
    if not plan.corrections:
        shell.report(f"{match.name}: {plan}", plan.problems)
    elif confirm(shell.window, "\n".join([f"{match.name}: {plan}. It can be undone.", *plan.problems]), "Import"):
        apply_possession_labels(shell.editor, path, plan)
