"""One prediction, or a whole run, is explained here with SHAP values."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import numpy as np

from models.evaluation import round_model_path
from models.learner import Learner
from models.loaded import model_at, model_of
from models.prediction import check_rules, readable
from models.report import Report
from models.tasks import LEARNING_TASKS, Explanation
from pipeline.errors import FileError, SidelineError
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.soccer.graph import load_kernel
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run

_NAME = "explanation.json"
_SAME_CHANCE = 0.005
"""An explanation must add up to its prediction this closely. Rounding errors are a hundred times smaller."""


@dataclass(frozen=True)
class RunExplanation:
    """A run's explanation says what a run's final model relies on: absolute SHAP values, summed over a sample."""

    examples: int
    percent: dict[str, float]
    """Each group of inputs has its percentage."""
    problems: tuple[str, ...] = ()
    """Each file that could not be read has a line here. These are not stored."""


def explain_item(root: Path, run: Run, item: str, _: Progress) -> Explanation:
    """Explain the prediction that the lists show for the item or, without one, what the final model makes of it."""
    with Project(root, writable=False) as project:
        return _explain(project, run, item, LEARNING_TASKS[run.sport].listed_prediction(project, run.id, item))


def explain_prediction(root: Path, run: Run, prediction: Prediction, _: Progress) -> Explanation:
    """Explain this very prediction, with the model that made it and on the window that it saw."""
    with Project(root, writable=False) as project:
        return _explain(project, run, prediction.item, prediction)


def warm_up(root: Path, run: Run, _: Progress) -> None:
    """Load what a possession's explanation needs, which takes far longer than the explanation."""
    import_module("shap")
    load_kernel()
    with Project(root, writable=False) as project:
        model_of(project, run)


def _explain(project: Project, run: Run, item: str, prediction: Prediction | None) -> Explanation:
    saved, learner = model_of(project, run)
    check_rules(project, run, saved)
    is_held_out = prediction is not None and prediction.basis is Basis.HELD_OUT
    if is_held_out:
        learner = _round_model(project, run, item)
    explanation = saved.spec.task.explain(project, run, learner, item, prediction)
    if prediction and abs(explanation.probability - prediction.probability) > _SAME_CHANCE:
        raise SidelineError(
            "That prediction cannot be explained, because what the model reads has changed since it was made. "
            f"{'Train' if is_held_out else 'Predict'} again."
        )
    return explanation


def _round_model(project: Project, run: Run, item: str) -> Learner:
    """Return the model that judged the item without having seen it."""
    folder = project.runs.folder(run.id)
    report = Report.load(folder)
    path = round_model_path(folder, report.round_of[report.ids.index(item)])
    if not path.exists():
        raise SidelineError(
            f"{run.id} has not kept the model that made this held-out prediction, so it cannot be explained. "
            "Train again: a new run keeps them."
        )
    _, learner = model_at(path)
    return learner


def explain_run(root: Path, run: Run, progress: Progress) -> RunExplanation:
    """Explain the final model on a sample. An example that cannot be read gives its place to the next."""
    task, totals, explained = LEARNING_TASKS[run.sport], defaultdict[str, float](float), 0
    with Project(root, writable=False) as project:
        progress.report(0, "Loading the model")
        saved, learner = model_of(project, run)
        examples = readable(project, run, saved)
        problems, rows = dict.fromkeys(examples.problems), task.sample_rows(examples)
        rows = np.random.default_rng(0).permutation(rows if len(rows) else len(examples))
        wanted = min(task.sample_size, len(rows))
        for row in rows.tolist():
            if explained == wanted:
                break
            progress.report(explained / wanted, f"Explaining example {explained + 1} of {wanted}")
            try:
                explanation = task.explain(project, run, learner, examples.ids[row], None, in_detail=False)
            except FileError as error:
                problems[str(error)] = None
                continue
            explained += 1
            for name, size in explanation.shares.items():
                totals[name] += size
        if not explained:
            raise SidelineError(f"No example could be read: {'; '.join(problems)}")
        total = sum(totals.values()) or 1
        summary = RunExplanation(explained, {name: 100 * size / total for name, size in totals.items()})
        with replacing(project.runs.folder(run.id) / _NAME) as partial:
            partial.write_text(json.dumps({"examples": explained, "percent": summary.percent}), encoding="utf-8")
    return replace(summary, problems=tuple(problems))


def saved_explanation(project: Project, run: Run) -> RunExplanation | None:
    with suppress(OSError, ValueError, TypeError):
        return RunExplanation(**json.loads((project.runs.folder(run.id) / _NAME).read_text(encoding="utf-8")))
    return None
