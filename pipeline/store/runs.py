"""The store keeps training runs and their predictions apart from people's labels."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cache
from itertools import count
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.files import safe_name
from pipeline.store.database import Database, Record
from pipeline.store.settings import Settings
from pipeline.store.upgrades.runs import Format1Thresholds

SURE = 0.7
"""A verdict whose own chance is under this is shown as unsure."""
_USED_IDS = "used run ids"
MODEL_NAME = "model.zip"
MODEL_HEADER_NAME = "model.json"
_MOST_HEADER_BYTES = 20_000_000
FLAGGED = "It was trained on an athlete who has since been removed. Train again, and delete it."


class Sport(StrEnum):
    """A sport is the stored name of a run's task. `pipeline.tasks.TASKS` gives the task itself."""

    CATCH = "catch"
    SOCCER = "soccer"


class Basis(StrEnum):
    """The basis says what the model knew of an item when it predicted it."""

    HELD_OUT = "held out"
    TRAINING = "training data"
    NEW = "new"


_BASES = {basis.value: basis for basis in Basis}
"""Quicker than calling `Basis`, which counts at a season's size."""


class Unlike(StrEnum):
    """This says in what way an item is unlike all that a model was trained on."""

    NO_ATHLETE = "no athlete"
    NO_BALL = "no ball"
    FOOTAGE = "footage"


@dataclass(frozen=True)
class Run:
    """A run is a trained model that the project holds. Its report and weights are in its folder."""

    id: str
    model: str
    sport: Sport
    created: str
    simulated: bool
    balanced_accuracy: float | None
    """On held-out data. None for a model that came from another project."""

    @property
    def title(self) -> str:
        return f"{self.id} (simulated)" if self.simulated else self.id


@dataclass(frozen=True, slots=True)
class Prediction:
    """A prediction is what a model said of one item. Its task says whether it still stands, and words it."""

    item: str
    frame: int
    """The attempt's key frame, or the possession's first frame, when the prediction was made."""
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
    team: int | None = None
    """Of a possession: the team that had the ball."""
    direction: int | None = None
    """Of a possession: 1 if that team attacked +x, else −1."""
    unlike: Unlike | None = None
    """It is set if the model had seen nothing like this item, so that its probability means little."""
    run: str = field(default="", compare=False)
    """The id of the run that made it."""

    @property
    def confidence(self) -> float:
        """The chance of the class that is called, which can be under a half."""
        return self.probability if self.positive else 1 - self.probability

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE or not self.beats_chance or self.unlike is not None


class Runs:
    """This holds the project's runs, which of them is in use for each sport, and what each predicted."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)
        self._run_settings: dict[str, Mapping[str, str | int]] = {}
        self._format_1_thresholds = cache(lambda run_id: Format1Thresholds.read(self.folder(run_id)))

    def all(self) -> list[Run]:
        """Oldest first."""
        rows = self._database.rows(
            "SELECT id, model, sport, created, simulated, balanced_accuracy FROM runs ORDER BY rowid"
        )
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
            self._database.insert("runs", [asdict(run)])
            self._settings.set(_USED_IDS, sorted(self.used_ids()))
            self._put(run, predictions)
            if self.in_use(run.sport) is None:
                self.use(run)

    def used_ids(self) -> set[str]:
        """Return the id of every run that the project has or once had. A new run takes none of them."""
        return {*self._settings.get(_USED_IDS, []), *(run.id for run in self.all())}

    def new_id(self, model: str) -> str:
        used, candidates = self.used_ids(), (f"{model}-{number}" for number in count(1))
        return next(id_ for id_ in candidates if id_ not in used and not self.folder(id_).exists())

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
        """Return them by item, whether or not they still stand."""
        query = "SELECT * FROM predictions WHERE run = ?"
        if items is None:
            records = self._database.records(query, run_id)
        else:
            some = f"{query} AND item IN (SELECT value FROM json_each(?))"
            records = self._database.records(some, run_id, json.dumps(items))
        return {record["item"]: self._prediction(record) for record in records}

    def _prediction(self, record: Record) -> Prediction:
        basis, threshold = _BASES[record["basis"]], record["threshold"]
        if threshold is None:
            known = self._format_1_thresholds(record["run"])
            threshold = known.held_out.get(record["item"]) if basis is Basis.HELD_OUT else known.final
        return Prediction(
            item=record["item"],
            frame=record["frame"],
            probability=record["probability"],
            basis=basis,
            positive=bool(record["positive"]),
            subclasses=tuple(record["subclasses"].split("+")) if record["subclasses"] else (),
            threshold=threshold,
            beats_chance=bool(record["beats_chance"]),
            team=record["team"],
            direction=record["direction"],
            unlike=Unlike(record["unlike"]) if record["unlike"] else None,
            run=record["run"],
        )

    def _put(self, run: Run, predictions: Sequence[Prediction]) -> None:
        records = [
            {
                "run": run.id,
                "item": each.item,
                "frame": each.frame,
                "probability": each.probability,
                "basis": str(each.basis),  # SQLite takes plain text and numbers twice as fast as enums and truth values
                "positive": int(each.positive),
                "subclasses": "+".join(each.subclasses),
                "threshold": each.threshold,
                "beats_chance": int(each.beats_chance),
                "team": each.team,
                "direction": each.direction,
                "unlike": each.unlike and str(each.unlike),
            }
            for each in predictions
        ]
        self._database.insert("predictions", records)
