"""The project's training runs and their predictions, kept apart from people's labels."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.files import safe_name
from pipeline.store.database import Database
from pipeline.store.settings import Settings

SURE = 0.7
"""A verdict whose own chance is under this is shown as unsure."""
MODEL_NAME = "model.zip"
MODEL_HEADER_NAME = "model.json"
_MOST_HEADER_BYTES = 20_000_000
FLAGGED = "It was trained on an athlete who has since been removed. Train again, and delete it."


class Sport(StrEnum):
    CATCH = "catch"
    SOCCER = "soccer"


class Basis(StrEnum):
    """What the model knew of an item when it predicted it."""

    HELD_OUT = "held out"
    TRAINING = "training data"
    NEW = "new"


@dataclass(frozen=True)
class Run:
    id: str
    model: str
    sport: Sport
    created: str
    simulated: bool
    balanced_accuracy: float | None
    """On held-out data. None for a model that came from another project."""


@dataclass(frozen=True, slots=True)
class Prediction:
    item: str
    frame: int
    """Where the item's window was. The prediction lapses when that moves."""
    probability: float
    """Of a catch, or of a successful possession."""
    basis: Basis
    positive: bool
    """By the model's threshold, which gives the rarer class an equal chance and so need not be 0.5."""
    subclasses: tuple[str, ...] = ()
    threshold: float | None = None
    """The probability from which the model that made it calls the positive class."""
    beats_chance: bool = True
    """Whether that model did better than a coin on data like this item's, such as video without sound."""
    run: str = field(default="", compare=False)
    """The run that made it, once it has been stored."""

    @property
    def confidence(self) -> float:
        return self.probability if self.positive else 1 - self.probability

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE or not self.beats_chance


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)
        self._run_settings: dict[str, Mapping[str, str | int]] = {}

    def all(self) -> list[Run]:
        """Oldest first."""
        rows = self._database.rows("SELECT * FROM runs ORDER BY rowid")
        return [Run(id_, model, Sport(sport), at, bool(sim), score) for id_, model, sport, at, sim, score in rows]

    def folder(self, run_id: str) -> Path:
        return self._database.path.parent / "runs" / safe_name(run_id)

    def settings(self, run_id: str) -> Mapping[str, str | int]:
        """Return the settings that the run was trained with, or none if its model file cannot be read."""
        if run_id and run_id not in self._run_settings:
            with suppress(Exception), zipfile.ZipFile(self.folder(run_id) / MODEL_NAME) as archive:
                header = json.loads(archive.open(MODEL_HEADER_NAME).read(_MOST_HEADER_BYTES))
                self._run_settings[run_id] = dict(header["settings"])
        return self._run_settings.get(run_id, {})

    def add(self, run: Run, predictions: Sequence[Prediction]) -> None:
        """The first run of a sport becomes its model in use."""
        with self._database.transaction():
            self._database.put("runs", [astuple(run)])
            self._put(run, predictions)
            if self.in_use(run.sport) is None:
                self.use(run)

    def in_use(self, sport: Sport) -> Run | None:
        chosen = self._settings.get(f"{sport} model")
        return next((run for run in self.all() if run.id == chosen), None)

    def fitting(self, sport: Sport, simulated: bool) -> Run | None:
        """The model in use, unless that would mix real and simulated data: then the newest that does not."""
        runs = [self.in_use(sport), *reversed(self.all())]
        return next((run for run in runs if run and run.sport is sport and run.simulated == simulated), None)

    def use(self, run: Run) -> None:
        with self._database.transaction():
            self._settings.set(f"{run.sport} model", run.id)
            self._settings.set(f"{run.sport} predictions", run.id)

    def flagged(self) -> list[str]:
        """The runs that were trained on an athlete who has since been removed."""
        return self._settings.get("flagged runs", [])

    def flag(self, run_ids: Sequence[str]) -> None:
        self._settings.set("flagged runs", sorted({*self.flagged(), *run_ids}))

    def choose(self, run_id: str | None) -> Run:
        """The named run or, without a name, the one model in use."""
        if run_id:
            if run := next((run for run in self.all() if run.id == run_id), None):
                return run
            raise SidelineError(f"The project has no run named {run_id}")
        match [run for sport in Sport if (run := self.in_use(sport))]:
            case []:
                raise SidelineError("The project has no model yet; train one first")
            case [run]:
                return run
            case runs:
                raise SidelineError(f"Choose a model with --run: {' or '.join(run.id for run in runs)}")

    def show_predictions(self, run: Run, predictions: Sequence[Prediction]) -> None:
        """Store a run's fresh predictions, and make them the ones that lists show."""
        with self._database.transaction():
            self._put(run, predictions)
            self._settings.set(f"{run.sport} predictions", run.id)

    def shown(self, sport: Sport) -> str:
        """The run whose predictions the lists show."""
        return self._settings.get(f"{sport} predictions", "")

    def shown_predictions(self, sport: Sport) -> dict[str, Prediction]:
        return self.predictions(self.shown(sport))

    def predictions(self, run_id: str, items: Sequence[str] | None = None) -> dict[str, Prediction]:
        query = "SELECT * FROM predictions WHERE run = ?"
        if items is None:
            rows = self._database.rows(query, run_id)
        else:
            rows = self._database.rows(
                f"{query} AND item IN (SELECT value FROM json_each(?))", run_id, json.dumps(items)
            )
        bases = {basis.value: basis for basis in Basis}
        return {
            item: Prediction(
                item, frame, p, bases[basis], bool(positive), tuple(names.split("+")) if names else (), run=run_id
            )
            for _, item, frame, p, basis, positive, names in rows
        }

    def _put(self, run: Run, predictions: Sequence[Prediction]) -> None:
        self._database.put(
            "predictions",
            [
                (run.id, p.item, p.frame, p.probability, p.basis, p.positive, "+".join(p.subclasses))
                for p in predictions
            ],
        )
