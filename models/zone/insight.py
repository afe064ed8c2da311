"""These functions answer questions about one possession: its probability from moment to moment, and others like it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.learner import read_inputs
from models.loaded import model_of
from models.options import Settings
from models.prediction import check_rules, copies_of_training_data
from models.zone.default import BallModel, ZoneModel
from models.zone.examples import zone_examples
from models.zone.windows import readable_possession, zone_windows
from pipeline.cache import stacked
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.soccer.possessions import EPSILON_S, match_of
from pipeline.store.project import Project
from pipeline.store.runs import Run
from pipeline.tasks.possessions import window_id

_STEP_S = 0.5
_ALIKE = 12
_LEAST_SPREAD = 1e-6  # lets a constant feature be divided by its spread


@dataclass(frozen=True, eq=False)
class ProbabilityCurve:
    """The curve gives the chance of success along a possession."""

    times_s: np.ndarray
    """These are the ends of the windows: each value uses only what came before it."""
    probabilities: np.ndarray
    caption: str


def probability_curve(root: Path, run: Run, possession_id: str, _: Progress) -> ProbabilityCurve:
    with Project(root, writable=False) as project:
        saved, model = model_of(project, run)
        assert isinstance(model, ZoneModel)
        check_rules(project, run, saved)
        possession = readable_possession(project, saved.settings, possession_id, needs_players=True)
        window_s = float(saved.settings["window_s"])
        offsets_s = np.arange(0, possession.duration_s - window_s + 2 * EPSILON_S, _STEP_S)
        windows = zone_windows(project, saved.settings, [window_id(possession_id, at_s) for at_s in offsets_s])
        inputs = model.inputs_of(stacked([model.parts(window) for window in windows]))
        copies = copies_of_training_data(project, saved.spec.task, saved.trained_on, saved.trained_sources)
    caption = f"{run.id}, {saved.settings['protocol']}"
    if possession_id in saved.trained_on or match_of(possession_id) in copies:
        caption += ", trained on this one"
    return ProbabilityCurve(
        possession.start_s + window_s + offsets_s, model.predict(inputs, np.arange(len(offsets_s))), caption
    )


def similar_possessions(root: Path, possession_id: str, progress: Progress) -> list[str]:
    """Return it, then those whose windows are nearest in ball, shape and graphs, each counting the same.

    It needs no model.
    """
    with Project(root, writable=False) as project:
        rules = project.matches.rules
        settings: Settings = {
            "protocol": rules.protocol,
            "window_s": str(rules.window_s),
            "hold_out": "halves",
            "seed": 0,
        }
        with_players = readable_possession(project, settings, possession_id, needs_players=False).players_in_view
        simulated = project.matches.by_id[match_of(possession_id)].simulated
        examples = zone_examples(project, settings, simulated, with_players)
        model = ZoneModel(settings) if with_players else BallModel(settings)
        examples, views = read_inputs(project, model, examples, progress)
    if possession_id not in examples.ids:
        raise SidelineError("; ".join(examples.problems))
    row, distances = examples.ids.index(possession_id), np.zeros(len(examples))
    for x in (views[name] for name in ("ball", "shape", "graph") if name in views):
        distances += np.square((x - x[row]) / (x.std(axis=0) + _LEAST_SPREAD)).mean(axis=1)
    distances[row] = -1
    return [examples.ids[n] for n in np.argsort(distances)[: _ALIKE + 1]]
