"""Explaining one prediction, or a whole run."""

import json
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import numpy as np

from models.catch.explanation import CatchExplanation, explain_attempt
from models.loaded import model_of
from models.prediction import check_rules, readable
from models.zone.explanation import ZoneExplanation, explain_zone
from models.zone.masks import Explainable
from models.zone.windows import readable_possession, zone_windows
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.soccer.graph import load_kernel
from pipeline.store.project import Project
from pipeline.store.runs import Run, Sport

_NAME = "explanation.json"
_SAMPLE = {Sport.CATCH: 12, Sport.SOCCER: 100}

Explanation = CatchExplanation | ZoneExplanation


def explain_item(root: Path, run: Run, item: str, _: Progress) -> Explanation:
    """By the run's final model, which was refitted on every labelled example."""
    with Project(root, writable=False) as project:
        return _explain(project, run, item, in_detail=True)


def warm_up(root: Path, run: Run, _: Progress) -> None:
    """Load what a possession's explanation needs, which takes far longer than the explanation."""
    import_module("shap")
    load_kernel()
    with Project(root, writable=False) as project:
        model_of(project, run)


def _explain(project: Project, run: Run, item: str, in_detail: bool) -> Explanation:
    if run.sport is Sport.CATCH:
        return explain_attempt(project.root, run, item, Progress())
    saved, learner = model_of(project, run)
    check_rules(project, run, saved)
    readable_possession(project, saved.settings, item, bool(saved.spec.needs))
    [window] = zone_windows(project, saved.settings, [item])
    return explain_zone(cast(Explainable, learner), window, in_detail)


def explain_run(root: Path, run: Run, progress: Progress) -> dict[str, Any]:
    """Absolute SHAP values summed over a sample, as percentages: of successes in soccer, as in its paper."""
    totals: dict[str, float] = defaultdict(float)
    with Project(root, writable=False) as project:
        progress.report(0, "Loading the model")
        examples = readable(project, run, model_of(project, run)[0])
        rows = np.flatnonzero(examples.labels == 1) if run.sport is Sport.SOCCER else examples.labelled
        rows = np.random.default_rng(0).permutation(rows if len(rows) else len(examples))[: _SAMPLE[run.sport]]
        for row in progress.over(rows.tolist(), "Explaining example"):
            for name, size in _explain(project, run, examples.ids[row], in_detail=False).shares.items():
                totals[name] += size
        total = max(sum(totals.values()), 1e-12)
        summary = {"examples": len(rows), "percent": {name: 100 * size / total for name, size in totals.items()}}
        with replacing(project.runs.folder(run.id) / _NAME) as partial:
            partial.write_text(json.dumps(summary), encoding="utf-8")
    return summary


def saved_explanation(project: Project, run: Run) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        return json.loads((project.runs.folder(run.id) / _NAME).read_text(encoding="utf-8"))
    return None
