"""These functions run in a job or in an inference worker.

Each loads its models only when it is called, so the window can name it without loading them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models.catch.comparison import Comparison
    from models.explaining import RunExplanation
    from models.prediction import Predicted
    from models.tasks import Explanation
    from models.training import Trained
    from models.zone.insight import ProbabilityCurve
    from pipeline.catch.throws import Fate
    from pipeline.labelling.suggesting import JudgedTake
    from pipeline.progress import Progress
    from pipeline.store.runs import Prediction, Run


def train(root: Path, model: str, settings: Mapping[str, object], progress: Progress) -> Trained:
    from models import training

    return training.train(root, model, settings, progress)


def predict(root: Path, run: Run, progress: Progress) -> Predicted:
    from models import prediction

    return prediction.predict(root, run, progress)


def predict_with_file(root: Path, path: Path, progress: Progress) -> Predicted:
    from models import prediction

    return prediction.predict_with_file(root, path, progress)


def compare(root: Path, tables: Sequence[int], settings: Mapping[str, object], progress: Progress) -> Comparison:
    from models.catch import comparison

    return comparison.compare(root, tables, settings, progress)


def explain_run(root: Path, run: Run, progress: Progress) -> RunExplanation:
    from models import explaining

    return explaining.explain_run(root, run, progress)


def explain_item(root: Path, run: Run, item: str, progress: Progress) -> Explanation:
    from models import explaining

    return explaining.explain_item(root, run, item, progress)


def explain_prediction(root: Path, run: Run, prediction: Prediction, progress: Progress) -> Explanation:
    from models import explaining

    return explaining.explain_prediction(root, run, prediction, progress)


def warm_up_explanations(root: Path, run: Run, progress: Progress) -> None:
    from models import explaining

    explaining.warm_up(root, run, progress)


def probability_curve(root: Path, run: Run, possession_id: str, progress: Progress) -> ProbabilityCurve:
    from models.zone import insight

    return insight.probability_curve(root, run, possession_id, progress)


def similar_possessions(root: Path, possession_id: str, progress: Progress) -> list[str]:
    from models.zone import insight

    return insight.similar_possessions(root, possession_id, progress)


def warm_up_verdicts(root: Path, progress: Progress) -> None:
    from models.catch import verdicts

    verdicts.warm_up(root, progress)


def judge_growing_take(root: Path, run: Run | None, attempt_id: str, progress: Progress) -> Prediction | Fate | None:
    from models.catch import verdicts

    return verdicts.judge_growing_take(root, run, attempt_id, progress)


def judge_take(root: Path, attempt_id: str, progress: Progress) -> JudgedTake:
    from models.catch import verdicts

    return verdicts.judge_take(root, attempt_id, progress)
