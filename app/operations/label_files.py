"""These operations import labels: from a sheet, from another tool, or from the names of videos."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from app.operations.editor import Editor
from app.operations.labelling import edit_attempts
from app.operations.possessions import correct_possessions
from app.operations.summary import Summary
from app.operations.videos import import_videos, look_for_repeats
from app.operations.work import Runner, Work, as_it_is
from pipeline.exchange import reading
from pipeline.exchange.paper_names import check_template
from pipeline.exchange.reading import Preview, Translation, label_files, read_rows, title_of
from pipeline.exchange.sportscode_possessions import PossessionImport, matches_of, plan_possessions


def preview_labels(
    editor: Editor, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str]
) -> Work[Preview]:
    """Work out what the files would change, for a user who is asked first. `imported` are videos that came along."""
    task = partial(reading.preview_files, editor.project.root, paths, how, imported)
    return Work("Import labels", task, as_it_is)


def apply_labels(editor: Editor, paths: Sequence[Path], preview: Preview) -> None:
    """Store what was previewed as one edit, under the authors that the files name."""
    edit_attempts(editor, preview.plan.changes, f"Import {title_of(paths)}", signed=False)


def apply_possession_labels(editor: Editor, path: Path, plan: PossessionImport) -> None:
    """Store a Sportscode file's corrections and tags as one edit."""
    if plan.corrections:
        possessions, spans = zip(*plan.corrections, strict=True)
        correct_possessions(editor, possessions, spans, f"Import {path.name}")


def check_labels(path: Path | None, how: Translation) -> None:
    """Refuse a wrong file or template before a project is made for it, or a long copy begins."""
    if how.template:
        check_template(how.template)
    elif path:
        read_rows(label_files(path)[0], how, [])


def import_labels(editor: Editor, path: Path, how: Translation, match_name: str | None = None) -> Summary:
    """Import a file, or a folder of them, without asking."""
    summary, files = Summary(), label_files(path)
    matches = matches_of(editor.project, files, match_name)
    for file, match in matches.items():
        plan = plan_possessions(editor.project, file, match)
        apply_possession_labels(editor, file, plan)
        summary.extend(Summary([f"{match.name}: {plan}"], plan.problems))
    if others := [file for file in files if file not in matches]:
        summary.extend(_import_attempts(editor, others, how, imported={}))
    return summary


def import_labelled_videos(
    editor: Editor,
    run: Runner,
    paths: Sequence[Path],
    labels: Path | None,
    how: Translation,
    link: bool = False,
    picture_rate: float | None = None,
) -> Summary:
    """Import videos, then their labels if there are any, and then say which of them repeat other footage."""
    videos = run(import_videos(editor, paths, link, picture_rate))
    summary = Summary([str(videos), *videos.notes], videos.problems)
    if labels or how.template:
        summary.extend(_import_attempts(editor, [labels or paths[0]], how, videos.recordings))
    if videos.added:
        summary.lines += run(look_for_repeats(editor, videos.added))
    return summary


def _import_attempts(editor: Editor, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str]) -> Summary:
    preview = reading.preview(editor.project, paths, how, imported)
    apply_labels(editor, paths, preview)
    return Summary([str(preview.plan)], preview.plan.problems)
