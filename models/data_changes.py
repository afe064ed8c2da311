"""Comparing the examples says whether a run's scores are still about the project's data."""

from pathlib import Path

from models.catalogue import MODELS
from models.model_file import read_context
from models.report import Report
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Run
from pipeline.texts import counted


def find_changes(root: Path, run: Run, _: Progress) -> str:
    """This task gives `changes_since` for a run that has a report."""
    with Project(root, writable=False) as project:
        return changes_since(project, run, Report.load(project.runs.folder(run.id)))


def changes_since(project: Project, run: Run, report: Report) -> str:
    """Say what has changed since the run, or nothing. At a season's size this takes seconds."""
    spec = MODELS[run.model]
    examples = spec.examples(project, report.settings, run.simulated)
    then, now = report.examples.labelled_states(), examples.labelled_states()
    counts = {
        "added": len(now.keys() - then.keys() - set(report.unread_ids)),
        "changed": sum(now[id_] != then[id_] for id_ in now.keys() & then.keys()),
        "gone": len(then.keys() - now.keys()),
    }
    changes = [f"{counted(count, 'labelled example')} {how}" for how, count in counts.items() if count]
    if read_context(project.runs.folder(run.id)) not in (None, examples.context):
        changes.append("other possession rules")
    sentences = [f"The data has changed since this run: {', '.join(changes)}."] if changes else []
    if leaked := report.leaked_rows(examples):
        copied = counted(len(leaked), "held-out example")
        sentences.append(f"Its scores are too high: it was trained on copies of the footage or play of {copied}.")
    return " ".join([*sentences, "Train again."]) if sentences else ""
