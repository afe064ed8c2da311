"""The catch paper's comparisons (tables 2, 4, 5, 6 and 8) are run here on a project's own attempts."""

import json
import timeit
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.catalogue import MODELS
from models.catch.fused_parts import part_settings
from models.evaluation import splits_for
from models.examples import Examples
from models.learner import Learner
from models.options import Settings, complete
from models.scores import balanced_fit, score
from models.tasks import CATCH_LEARNING
from models.training import trainable, trainable_inputs
from pipeline.errors import SidelineError
from pipeline.files import digest, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project

HEADER = ("Table", "Model", "Variant", "Validation", "Test: balanced accuracy", "Test: accuracy", "Paper: accuracy")
_BEST, _ALL = "mirror+noise+histogram", "mirror+crop+noise+histogram"
_NAME = "comparison.json"
# These are rough counts of multiplications, for the estimate of how long a comparison takes.
_WORK_A_WAVEFORM = 4e8
_WORK_A_PIXEL = 4e3
_VGG16_WORK_A_PICTURE = 15.5e9
_VGG16_SIZE = 224
_LONGEST_IN_MINUTES_S = 5400


@dataclass(frozen=True)
class Variant:
    """A variant is one row of one of the paper's tables."""

    table: int
    model: str
    given: Mapping[str, object]
    paper: float
    """This is the accuracy that the paper reports on its own data, in %."""


@dataclass(frozen=True)
class Comparison:
    """A comparison holds the variants' scores as rows under HEADER, and a line for each unreadable file."""

    rows: list[list[str]]
    problems: tuple[str, ...]


def _augments(table: int, model: str, scores: dict[str, float], **given: object) -> list[Variant]:
    return [Variant(table, model, {**given, "augment": name}, paper) for name, paper in scores.items()]


VARIANTS = (
    *_augments(2, "catch-audio", {"none": 78.18, "shift": 80.52, "gain": 78.70, "noise": 80.52, "stretch": 76.88}),
    *_augments(2, "catch-audio", {"shift+noise": 81.04}),
    *_augments(4, "catch-video", {"none": 83.07, "mirror": 86.46, "crop": 83.33, "noise": 85.68}, frames=5),
    *_augments(4, "catch-video", {"histogram": 85.94, _BEST: 86.98, _ALL: 85.68}, frames=5),
    *(
        Variant(5, "catch-video", {"frames": 5, "size": n}, p)
        for n, p in ((100, 82.03), (150, 85.45), (200, 86.98), (250, 86.6))
    ),
    *(Variant(6, "catch-video", {"frames": n}, p) for n, p in ((5, 86.98), (12, 90.36), (21, 88.8))),
    *_augments(8, "catch-fused", {"none": 91.92, "mirror": 86.72, "crop": 88.8, "noise": 90.63, "histogram": 91.15}),
    *_augments(8, "catch-fused", {"noise+histogram": 91.14, "mirror+histogram": 92.19, _ALL: 90.36}),
)
TABLES = tuple(sorted({variant.table for variant in VARIANTS}))


def _plan(tables: Sequence[int], given: Mapping[str, object]) -> list[tuple[Variant, Settings]]:
    """`given` applies wherever a model has that setting and the table does not vary it."""
    return [(variant, _settings(variant, given)) for variant in VARIANTS if variant.table in tables]


def _settings(variant: Variant, given: Mapping[str, object]) -> Settings:
    options = MODELS[variant.model].options
    if unknown := set(given) - {option.name for option in MODELS["catch-fused"].options}:
        raise SidelineError(f"No model has a setting {min(unknown)}")
    own = {option.name: given[option.name] for option in options if option.name in given}
    return complete(options, {**own, **variant.given, "split": "single"})


def estimate_s(project: Project, tables: Sequence[int], given: Mapping[str, object]) -> float:
    """The estimate comes from counts of multiplications and this computer's speed at them.

    Early stopping and caches shorten it.
    """
    counts: dict[str, int] = {}
    featured: set[tuple[int, int, str]] = set()
    work = 0.0
    for variant, settings in _plan(tables, given):
        if variant.model not in counts:
            counts[variant.model] = len(trainable(project, MODELS[variant.model], settings).labelled)
        stages = [(variant.model, settings)]
        if variant.model == "catch-fused":
            stages += part_settings(settings).items()
        work += counts[variant.model] * sum(_work_an_attempt(*stage, featured) for stage in stages)
    matrix = np.ones((1000, 1000), np.float32)
    return work * min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=3)) / len(matrix) ** 3


def _work_an_attempt(model: str, settings: Settings, featured: set[tuple[int, int, str]]) -> float:
    """`featured` gains the copies that VGG16 has to see, which it does only once."""
    copies = {"none", *str(settings["augment"]).split("+")}
    passes = len(copies) * int(settings["epochs"]) / 2
    if model == "catch-audio":
        return passes * _WORK_A_WAVEFORM
    frames, size = int(settings["frames"]), int(settings["size"])
    fresh = {(frames, size, name) for name in copies} - featured
    featured |= fresh
    learning = passes * frames * size**2 * _WORK_A_PIXEL * (2 if model == "catch-fused" else 1)
    return learning + len(fresh) * frames * _VGG16_WORK_A_PICTURE * (size / _VGG16_SIZE) ** 2


def duration_text(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > _LONGEST_IN_MINUTES_S else f"{max(seconds / 60, 2):.0f} minutes"


def compare(root: Path, tables: Sequence[int], given: Mapping[str, object], progress: Progress) -> Comparison:
    """Each variant is saved as it ends, and not run again while data and settings stay the same."""
    with Project(root, writable=False) as project:
        CATCH_LEARNING.find_copies(project, progress.part(0, 0))
        plan, scores = _plan(tables, given), _saved(root)["scores"]
        rows: list[list[str]] = []
        problems: dict[str, None] = {}
        for number, (variant, settings) in enumerate(plan):
            spec, part = MODELS[variant.model], progress.part(number / len(plan), (number + 1) / len(plan))
            examples = trainable(project, spec, settings)
            if (key := _key(variant, settings, examples)) not in scores:
                learner = spec.build(settings)
                examples, inputs = trainable_inputs(project, spec, learner, examples, part.part(0, 0.5))
                problems |= dict.fromkeys(examples.problems)
                if (key := _key(variant, settings, examples)) not in scores:  # some may have been unreadable
                    scores[key] = _scores(learner, inputs, examples, part.part(0.5, 1))
            name = ", ".join(f"{setting} {value}" for setting, value in variant.given.items())
            model = f"{variant.model} (simulated)" if examples.simulated else variant.model
            rows.append([str(variant.table), model, name, *scores[key], f"{variant.paper / 100:.2f}"])
            with replacing(root / "runs" / _NAME) as partial:
                partial.write_text(json.dumps({"scores": scores, "rows": rows}), encoding="utf-8")
    return Comparison(rows, tuple(problems))


def _key(variant: Variant, settings: Settings, examples: Examples) -> str:
    groups = [examples.groups[row] for row in examples.labelled]
    return digest(variant.model, sorted(settings.items()), examples.fingerprint, groups)


def _scores(learner: Learner, inputs: object, examples: Examples, progress: Progress) -> list[str]:
    [split] = splits_for(learner.settings, examples)
    learner.fit(inputs, examples, split, progress)
    validation = balanced_fit(examples.labels[split.validation], learner.predict(inputs, split.validation))
    called = learner.predict(inputs, split.test) >= learner.threshold
    scores = score(examples.labels[split.test], called, [examples.groups[row] for row in split.test])
    return [f"{validation.accuracy:.2f}", f"{scores.balanced_accuracy}, n = {scores.count}", str(scores.accuracy)]


def _saved(root: Path) -> dict:
    with suppress(OSError, ValueError):
        return json.loads((root / "runs" / _NAME).read_text(encoding="utf-8"))
    return {"scores": {}, "rows": []}


def saved_comparison(root: Path) -> list[list[str]]:
    return _saved(root)["rows"]
