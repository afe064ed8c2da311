"""The catalogue lists the models on offer. Reading it loads none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from models.examples import UNLABELLED, Examples
from models.learner import Learner
from models.options import Option, Settings
from models.tasks import CATCH_LEARNING, POSSESSION_LEARNING, LearningTask
from pipeline.errors import SidelineError
from pipeline.store.project import Project

_SHARED = (
    Option("data", "Data", "auto", ("auto", "real", "simulated"), "Auto takes real data if any is labelled."),
    Option("seed", "Seed", 0, range(1_000_000), "The same seed and data give the same split."),
)
_CATCH = (
    Option(
        "hold_out",
        "Hold out whole",
        "recordings",
        ("recordings", "athletes", "locations"),
        "Hold out athletes to learn how the model does on people it has never seen.",
    ),
    Option(
        "split",
        "Scoring",
        "single",
        ("single", "5-fold"),
        "Single holds out 22.9 %. 5-fold scores every attempt, and trains five times.",
    ),
    *_SHARED,
)
_SOCCER = (
    Option("protocol", "Protocol", "paper", ("paper", "forecast"), "Only forecast holds for a match in progress."),
    Option("window_s", "Window, seconds", 5, (3, 5, 7), "Features come from the possession's first seconds alone."),
    Option("hold_out", "Hold out whole", "halves", ("halves", "matches"), "With under six, smaller parts stand in."),
    Option("rounds", "Rounds", 10, range(1, 51), "Each has a new split and starts from fresh weights."),
    *_SHARED,
)
_PICTURES = (
    Option("frames", "Frames", 12, (5, 12, 21), "Evenly spaced over the window."),
    Option("size", "Size, pixels", 200, (100, 150, 200, 250)),
)


def _epochs(most: int) -> Option:
    return Option("epochs", "Most epochs", most, range(1, most + 1), "It stops sooner when validation stops improving.")


def _augment(default: str, *names: str) -> Option:
    choices = ["+".join(some) for count in range(1, len(names) + 1) for some in combinations(names, count)]
    return Option(
        "augment", "Augmentation", default, ("none", *choices), "Each adds an altered copy of the training set."
    )


class Need(StrEnum):
    """A need is something that an example must have before a model can read it."""

    SOUND = "sound"
    PLAYERS = "players"


@dataclass(frozen=True)
class ModelSpec:
    """A spec describes one model on offer: its task, its settings and where its code is."""

    name: str
    task: LearningTask
    summary: str
    learner: Callable[[], type[Learner]]
    """It imports the model's class, which only a process that trains or predicts has to pay for."""
    options: tuple[Option, ...]
    needs: Need | None = None
    reading_share: float = 0.05
    """Roughly this share of a first training goes on making its inputs."""

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)

    def build(self, settings: Settings) -> Learner:
        return self.learner()(settings)

    def examples(self, project: Project, settings: Settings, simulated: bool | None = None) -> Examples:
        """Real and simulated data never mix: unless told which, real data wins."""
        if simulated is None and settings["data"] != "auto":
            simulated = settings["data"] == "simulated"
        if simulated is not None:
            return self.task.examples(project, settings, simulated, bool(self.needs))
        real = self.examples(project, settings, simulated=False)
        if (real.labels != UNLABELLED).any():
            return real
        made_up = self.examples(project, settings, simulated=True)
        return made_up if len(made_up.labelled) or (made_up.left_out and not real.left_out) else real


def _catch_model() -> type[Learner]:
    from models.catch.default import CatchModel

    return CatchModel


def _audio_network() -> type[Learner]:
    from models.catch.audio import AudioNetwork

    return AudioNetwork


def _video_network() -> type[Learner]:
    from models.catch.video import VideoNetwork

    return VideoNetwork


def _fused_network() -> type[Learner]:
    from models.catch.fused import FusedNetwork

    return FusedNetwork


def _zone_model() -> type[Learner]:
    from models.zone.default import ZoneModel

    return ZoneModel


def _rhythm_network() -> type[Learner]:
    from models.zone.rhythm_network import RhythmNetwork

    return RhythmNetwork


def _ball_model() -> type[Learner]:
    from models.zone.default import BallModel

    return BallModel


MODELS = {
    spec.name: spec
    for spec in (
        ModelSpec(
            "catch",
            CATCH_LEARNING,
            "The default: the shape of the contact's sound, and how things move after it. Works without sound.",
            _catch_model,
            _CATCH,
            reading_share=0.8,
        ),
        ModelSpec(
            "catch-audio",
            CATCH_LEARNING,
            "The catch paper's sound network: four convolution blocks on two seconds of waveform.",
            _audio_network,
            (_epochs(80), _augment("shift+noise", "shift", "gain", "noise", "stretch"), *_CATCH),
            Need.SOUND,
        ),
        ModelSpec(
            "catch-video",
            CATCH_LEARNING,
            "The catch paper's picture network: VGG16 on each frame, then an LSTM. Slow without a GPU.",
            _video_network,
            (
                _epochs(20),
                *_PICTURES,
                _augment("mirror+noise+histogram", "mirror", "crop", "noise", "histogram"),
                *_CATCH,
            ),
            reading_share=0.8,
        ),
        ModelSpec(
            "catch-fused",
            CATCH_LEARNING,
            "The catch paper's best: its sound and picture networks, trained and then joined. Slow without a GPU.",
            _fused_network,
            (
                _epochs(20),
                *_PICTURES,
                _augment("mirror+histogram", "mirror", "crop", "noise", "histogram"),
                Option("parts", "Its two parts", "augmented", ("augmented", "plain"), "Plain ones train sooner."),
                *_CATCH,
            ),
            Need.SOUND,
            reading_share=0.7,
        ),
        ModelSpec(
            "zone",
            POSSESSION_LEARNING,
            "The default: the pass graphs' metrics together with the ball and the teams' shape. Trains in seconds.",
            _zone_model,
            (
                Option(
                    "windows", "Windows", "first", ("first", "sliding"), "Sliding gives Replay a curve of probability."
                ),
                *_SOCCER,
            ),
            Need.PLAYERS,
            reading_share=0.2,
        ),
        ModelSpec(
            "zone-rhythm",
            POSSESSION_LEARNING,
            "The soccer paper's network: EfficientNetB0 on the visual rhythm. Its full evaluation takes hours.",
            _rhythm_network,
            (
                _epochs(100),
                Option("backbone", "Backbone", "search", ("search", "fine-tuned", "frozen"), "Search tries both."),
                Option("rate", "Learning rate", "search", ("search", "1e-3", "1e-4"), "Search tries both."),
                *_SOCCER,
            ),
            Need.PLAYERS,
        ),
        ModelSpec(
            "zone-ball",
            POSSESSION_LEARNING,
            "The baseline: the ball's position and speed alone. It needs no players.",
            _ball_model,
            _SOCCER,
        ),
    )
}


def model_named(name: str) -> ModelSpec:
    if name not in MODELS:
        raise SidelineError(f"There is no model named {name}; there are {', '.join(MODELS)}")
    return MODELS[name]
