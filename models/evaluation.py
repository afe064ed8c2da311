"""Scoring a model on held-out groups, round by round, beside its baselines."""

import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from models.catalogue import MODELS, ModelSpec
from models.examples import Examples
from models.learner import Epoch, Learner
from models.options import Settings
from models.report import Round
from models.splits import Split, k_fold, repeated_splits, single_split
from pipeline.cluster import spread
from pipeline.files import digest, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Sport

FOLDS = 5
COIN = "coin"
BALL_BASELINE = "zone-ball"


def splits_for(settings: Settings, examples: Examples) -> list[Split]:
    seed = int(settings["seed"])
    if "rounds" in settings:
        return repeated_splits(examples, int(settings["rounds"]), seed)
    return k_fold(examples, FOLDS, seed) if settings["split"] == "5-fold" else single_split(examples, seed)


@dataclass
class _Entrant:
    learner: Learner
    inputs: object
    fitted: bool = False
    """In this process: a cluster fits a copy."""

    def test(self, examples: Examples, split: Split, progress: Progress) -> np.ndarray:
        self.learner.fit(self.inputs, examples, split, progress)
        self.fitted = True
        return self.learner.predict(self.inputs, split.test)


class Evaluation:
    """Finished rounds are kept in the cache, so that one that is interrupted resumes."""

    def __init__(
        self, project: Project, spec: ModelSpec, settings: Settings, examples: Examples, progress: Progress
    ) -> None:
        self._examples, self._splits = examples, splits_for(settings, examples)
        self.rounds = len(self._splits)
        key = digest(spec.name, sorted(settings.items()), examples.fingerprint, examples.ids, examples.groups)
        self._folder = project.root / "cache" / f"rounds-{key}"
        progress.report(0, "Loading the model")
        self.learner = spec.build(settings)
        self.inputs = self.learner.inputs(project, examples, progress.part(0, 0.9 if spec.sport is Sport.SOCCER else 1))
        self._baselines = {}
        if spec.sport is Sport.SOCCER and spec.name != BALL_BASELINE:
            ball = MODELS[BALL_BASELINE].build(settings)
            self._baselines[BALL_BASELINE] = _Entrant(ball, ball.inputs(project, examples, progress.part(0.9, 1)))
        self.epochs: list[Epoch] = []

    def run(self, progress: Progress) -> list[Round]:
        """Leaves `learner` as the last round fitted it, ready to be refitted."""
        *earlier, last = numbered = list(enumerate(self._splits))
        rounds = {number: kept for number, _ in earlier if (kept := self._kept(number))}
        entrant, progress = _Entrant(self.learner, self.inputs), _Curves(progress, self.epochs)
        play = partial(_play, entrant, self._baselines, self._examples, len(numbered))
        waiting, share = [each for each in earlier if each[0] not in rounds], len(earlier) / len(numbered)
        for (number, _), played in spread(play, waiting, progress.part(0, share)):
            rounds[number] = played
            if progress.stop_requested:  # the round may have been cut short, so it is not one to resume from
                break
            with replacing(self._path(number)) as partial_path:
                partial_path.write_text(json.dumps(asdict(played)), encoding="utf-8")
        if not (progress.stop_requested and entrant.fitted):
            rounds[last[0]] = play(last, progress.part(share, 1))
        return [rounds[number] for number in sorted(rounds)]

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.json"

    def _kept(self, number: int) -> Round | None:
        with suppress(OSError, ValueError, TypeError):
            return Round(**json.loads(self._path(number).read_text(encoding="utf-8")))
        return None

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _play(
    entrant: _Entrant,
    baselines: dict[str, _Entrant],
    examples: Examples,
    rounds: int,
    numbered: tuple[int, Split],
    progress: Progress,
) -> Round:
    number, split = numbered
    prefix = f"Round {number + 1} of {rounds}: " * (rounds > 1)
    probabilities = entrant.test(examples, split, _Curves(progress, [], prefix))
    calls = {name: each.test(examples, split, Progress()) >= each.learner.threshold for name, each in baselines.items()}
    calls[COIN] = np.random.default_rng((entrant.learner.seed, number)).random(len(split.test)) < 0.5
    return Round(
        train=split.train.tolist(),
        validation=split.validation.tolist(),
        test=split.test.tolist(),
        probabilities=probabilities.tolist(),
        threshold=entrant.learner.threshold,
        chosen=entrant.learner.chosen,
        baselines={name: each.tolist() for name, each in calls.items()},
    )


class _Curves(Progress):
    """Passes everything on, and keeps the epochs of the last network trained."""

    def __init__(self, outer: Progress, epochs: list[Epoch], prefix: str = "") -> None:
        self._outer, self._epochs, self._prefix = outer, epochs, prefix

    def report(self, fraction: float, text: str) -> None:
        self._outer.report(fraction, self._prefix + text)

    def deliver(self, value: object) -> None:
        if isinstance(value, Epoch):
            self._epochs[value.number - 1 :] = [value]
        self._outer.deliver(value)

    @property
    def stop_requested(self) -> bool:
        return self._outer.stop_requested
