"""An evaluation scores a model on held-out groups, round by round, beside its baselines."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from models.catalogue import MODELS, ModelSpec
from models.examples import Examples
from models.learner import Epoch, Learner
from models.model_file import SavedModel
from models.options import Settings
from models.report import Round
from models.splits import Split, k_fold, repeated_splits, single_split
from pipeline.cluster import spread
from pipeline.files import digest, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project

FOLDS = 5
COIN = "coin"


def round_model_path(folder: Path, number: int) -> Path:
    """Return where the model of a round, counted from 0, is kept in a run's folder."""
    return folder / f"round-{number + 1}.zip"


def splits_for(settings: Settings, examples: Examples) -> list[Split]:
    seed = int(settings["seed"])
    if "rounds" in settings:
        return repeated_splits(examples, int(settings["rounds"]), seed)
    return k_fold(examples, FOLDS, seed) if settings["split"] == "5-fold" else single_split(examples, seed)


@dataclass
class _Entrant:
    """An entrant is a learner with its inputs."""

    learner: Learner
    inputs: object
    fitted: bool = False
    """This says whether it was fitted in this process: a cluster fits a copy."""

    def test(self, examples: Examples, split: Split, progress: Progress) -> np.ndarray:
        self.learner.fit(self.inputs, examples, split, progress)
        self.fitted = True
        return self.learner.predict(self.inputs, split.test)


@dataclass(frozen=True)
class _Played:
    """A played round holds a round's results, and the model that gave them, which alone can explain them."""

    results: Round
    model: SavedModel


class Evaluation:
    """An evaluation scores a learner round by round.

    Finished rounds wait in the cache, so one that is interrupted resumes.
    """

    def __init__(self, project: Project, spec: ModelSpec, learner: Learner, examples: Examples, inputs: object) -> None:
        self._spec, self._entrant, self.examples = spec, _Entrant(learner, inputs), examples
        self._splits = splits_for(learner.settings, examples)
        self.rounds = len(self._splits)
        key = digest(spec.name, sorted(learner.settings.items()), examples.fingerprint, examples.ids, examples.groups)
        self._folder = project.root / "cache" / f"rounds-{key}"
        self._baselines = {}
        if (name := spec.task.baseline_model) and name != spec.name:
            baseline = MODELS[name].build(learner.settings)
            self._baselines[name] = _Entrant(baseline, baseline.inputs(project, examples, Progress()))
        self._finished: list[int] = []
        self.epochs: list[Epoch] = []

    def run(self, progress: Progress) -> list[Round]:
        """Leave the learner as the last round fitted it, ready to be refitted."""
        *earlier, (last_number, last_split) = enumerate(self._splits)
        rounds = {number: kept for number, _ in earlier if (kept := self._kept(number))}
        progress = _Curves(progress, self.epochs)
        play = partial(_play, self._spec, self._entrant, self._baselines, self.examples, self.rounds)
        waiting = [(number, split) for number, split in earlier if number not in rounds]
        share = len(earlier) / self.rounds
        for (number, _), played in spread(play, waiting, progress.part(0, share)):
            rounds[number] = self._save_model(number, played)
            if progress.stop_requested:  # the round may have been cut short, so it is not one to resume from
                break
            with replacing(self._path(number)) as partial_path:
                partial_path.write_text(json.dumps(asdict(played.results)), encoding="utf-8")
        if not (progress.stop_requested and self._entrant.fitted):
            rounds[last_number] = self._save_model(
                last_number, play((last_number, last_split), progress.part(share, 1))
            )
        self._finished = sorted(rounds)
        return [rounds[number] for number in self._finished]

    def _save_model(self, number: int, played: _Played) -> Round:
        played.model.save(round_model_path(self._folder, number))
        return played.results

    def keep_models(self, positions: Collection[int], run_folder: Path) -> None:
        """Copy into the run's folder the models of the rounds at these positions in what `run` returned."""
        for position in positions:
            with suppress(FileNotFoundError):  # the cache may be deleted at any time, which must not lose the run
                saved = round_model_path(self._folder, self._finished[position])
                shutil.copyfile(saved, round_model_path(run_folder, position))

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.json"

    def _kept(self, number: int) -> Round | None:
        if not round_model_path(self._folder, number).exists():
            return None
        with suppress(OSError, ValueError, TypeError):
            return Round(**json.loads(self._path(number).read_text(encoding="utf-8")))
        return None

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _play(
    spec: ModelSpec,
    entrant: _Entrant,
    baselines: dict[str, _Entrant],
    examples: Examples,
    rounds: int,
    numbered: tuple[int, Split],
    progress: Progress,
) -> _Played:
    number, split = numbered
    prefix = f"Round {number + 1} of {rounds}: " if rounds > 1 else ""
    probabilities = entrant.test(examples, split, _Curves(progress, [], prefix))
    calls = {name: each.test(examples, split, Progress()) >= each.learner.threshold for name, each in baselines.items()}
    calls[COIN] = np.random.default_rng((entrant.learner.seed, number)).random(len(split.test)) < 0.5
    results = Round(
        train=split.train.tolist(),
        validation=split.validation.tolist(),
        test=split.test.tolist(),
        probabilities=probabilities.tolist(),
        threshold=entrant.learner.threshold,
        chosen=entrant.learner.chosen,
        baselines={name: each.tolist() for name, each in calls.items()},
        beats_chance=entrant.learner.beats_chance(entrant.inputs, split.test).tolist(),
        unlike=[str(each or "") for each in entrant.learner.unlike(entrant.inputs, split.test)],
    )
    # Only the final model needs to list what it was trained on.
    return _Played(results, SavedModel.of(spec, entrant.learner, examples, rows=split.seen[:0]))


class _Curves(Progress):
    """This progress passes everything on, and keeps the epochs of the last network trained."""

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
