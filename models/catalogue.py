"""The models on offer. Reading this loads none of them."""

from dataclasses import dataclass
from itertools import combinations
from pkgutil import resolve_name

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


@dataclass(frozen=True)
class ModelSpec:
    """One model on offer: its task, its settings and where its code is."""

    name: str
    task: LearningTask
    summary: str
    learner: str
    """`module:class`, imported only by the process that trains or predicts."""
    options: tuple[Option, ...]
    needs: str = ""
    """Sound, or players in view."""

    @property
    def reading_share(self) -> float:
        """Roughly how much of a first training goes on making its inputs."""
        return {"catch": 0.8, "catch-video": 0.8, "catch-fused": 0.7, "zone": 0.2}.get(self.name, 0.05)

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)

    def build(self, settings: Settings) -> Learner:
        return resolve_name(self.learner)(settings)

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


MODELS = {
    spec.name: spec
    for spec in (
        ModelSpec(
            "catch",
            CATCH_LEARNING,
            "The default: the shape of the contact's sound, and how things move after it. Works without sound.",
            "models.catch.default:CatchModel",
            _CATCH,
        ),
        ModelSpec(
            "catch-audio",
            CATCH_LEARNING,
            "The catch paper's sound network: four convolution blocks on two seconds of waveform.",
            "models.catch.audio:AudioNetwork",
            (_epochs(80), _augment("shift+noise", "shift", "gain", "noise", "stretch"), *_CATCH),
            "sound",
        ),
        ModelSpec(
            "catch-video",
            CATCH_LEARNING,
            "The catch paper's picture network: VGG16 on each frame, then an LSTM. Slow without a GPU.",
            "models.catch.video:VideoNetwork",
            (
                _epochs(20),
                *_PICTURES,
                _augment("mirror+noise+histogram", "mirror", "crop", "noise", "histogram"),
                *_CATCH,
            ),
        ),
        ModelSpec(
            "catch-fused",
            CATCH_LEARNING,
            "The catch paper's best: its sound and picture networks, trained and then joined. Slow without a GPU.",
            "models.catch.fused:FusedNetwork",
            (
                _epochs(20),
                *_PICTURES,
                _augment("mirror+histogram", "mirror", "crop", "noise", "histogram"),
                Option("parts", "Its two parts", "augmented", ("augmented", "plain"), "Plain ones train sooner."),
                *_CATCH,
            ),
            "sound",
        ),
        ModelSpec(
            "zone",
            POSSESSION_LEARNING,
            "The default: the pass graphs' metrics together with the ball and the teams' shape. Trains in seconds.",
            "models.zone.default:ZoneModel",
            (
                Option(
                    "windows", "Windows", "first", ("first", "sliding"), "Sliding gives Replay a curve of probability."
                ),
                *_SOCCER,
            ),
            "players",
        ),
        ModelSpec(
            "zone-rhythm",
            POSSESSION_LEARNING,
            "The soccer paper's network: EfficientNetB0 on the visual rhythm. Its full evaluation takes hours.",
            "models.zone.rhythm_network:RhythmNetwork",
            (
                _epochs(100),
                Option("backbone", "Backbone", "search", ("search", "fine-tuned", "frozen"), "Search tries both."),
                Option("rate", "Learning rate", "search", ("search", "1e-3", "1e-4"), "Search tries both."),
                *_SOCCER,
            ),
            "players",
        ),
        ModelSpec(
            "zone-ball",
            POSSESSION_LEARNING,
            "The baseline: the ball's position and speed alone. It needs no players.",
            "models.zone.default:BallModel",
            _SOCCER,
        ),
    )
}


def model_named(name: str) -> ModelSpec:
    if name not in MODELS:
        raise SidelineError(f"There is no model named {name}; there are {', '.join(MODELS)}")
    return MODELS[name]
