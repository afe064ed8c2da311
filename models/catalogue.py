"""The models on offer. Reading this loads none of them."""

from dataclasses import dataclass
from importlib import import_module

from models.catch.examples import catch_examples
from models.examples import UNLABELLED, Examples
from models.learner import Learner
from models.options import Option, Settings
from pipeline.errors import SidelineError
from pipeline.store.project import Project
from pipeline.store.runs import Sport

CLASS_NAMES = {Sport.CATCH: ("drop", "catch"), Sport.SOCCER: ("failure", "success")}
"""By label."""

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


@dataclass(frozen=True)
class ModelSpec:
    name: str
    sport: Sport
    summary: str
    learner: str
    """`module:class`, imported only by the process that trains or predicts."""
    options: tuple[Option, ...]
    needs_sound: bool = False

    def build(self, settings: Settings) -> Learner:
        module, name = self.learner.split(":")
        return getattr(import_module(module), name)(settings)

    def examples(self, project: Project, settings: Settings, simulated: bool | None = None) -> Examples:
        """Real and simulated data never mix: unless told which, real data wins."""
        if simulated is None and settings["data"] != "auto":
            simulated = settings["data"] == "simulated"
        if simulated is not None:
            return catch_examples(project, settings, simulated, self.needs_sound)
        real = self.examples(project, settings, simulated=False)
        if (real.labels != UNLABELLED).any():
            return real
        made_up = self.examples(project, settings, simulated=True)
        return made_up if len(made_up.labelled) else real


MODELS = {
    spec.name: spec
    for spec in (
        ModelSpec(
            "catch-audio",
            Sport.CATCH,
            "The catch paper's sound network: four convolution blocks on two seconds of waveform.",
            "models.catch.audio:AudioNetwork",
            (
                Option("epochs", "Most epochs", 80, range(1, 81), "It stops sooner when validation stops improving."),
                Option(
                    "augment",
                    "Augmentation",
                    "shift+noise",
                    ("none", "shift", "gain", "noise", "stretch", "shift+noise", "shift+gain+noise+stretch"),
                    "Each adds one altered copy of the training set.",
                ),
                *_CATCH,
            ),
            needs_sound=True,
        ),
    )
}


def model_named(name: str) -> ModelSpec:
    if name not in MODELS:
        raise SidelineError(f"There is no model named {name}; there are {', '.join(MODELS)}")
    return MODELS[name]
