"""A model file is one zip of JSON and NumPy arrays. Nothing in it is ever run."""

import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from models.catalogue import ModelSpec, model_named
from models.examples import Examples
from models.learner import Learner
from models.options import Value, complete
from pipeline.errors import FileError, SidelineError
from pipeline.files import replacing
from pipeline.store.runs import MODEL_HEADER_NAME, MODEL_NAME

FORMAT_VERSION = 2
MAX_BYTES = 2_000_000_000
_DAMAGED = "is not a Sideline model, or is damaged"


@dataclass(frozen=True)
class SavedModel:
    """A saved model is all that a model file holds."""

    spec: ModelSpec
    settings: dict[str, Value]
    simulated: bool
    trained_on: list[str]
    """These are the ids of its training items, so that any project can mark predictions made on them."""
    weights: dict[str, np.ndarray]
    context: str = ""
    """Its inputs were made under these rules."""
    trained_sources: list[str] = field(default_factory=list)
    """Those items are from these recordings or matches, which are kept so that copies of them are marked too."""

    @classmethod
    def of(cls, spec: ModelSpec, learner: Learner, examples: Examples, rows: np.ndarray) -> "SavedModel":
        """Take the learner as it stands, having learnt from these rows."""
        return cls(
            spec=spec,
            settings=dict(learner.settings),
            simulated=examples.simulated,
            trained_on=[examples.ids[row] for row in rows],
            weights=learner.weights(),
            context=examples.context,
            trained_sources=sorted({examples.sources[row] for row in rows}),
        )

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "model": self.spec.name,
            "settings": self.settings,
            "simulated": self.simulated,
            "trained_on": self.trained_on,
            "context": self.context,
            "trained_sources": self.trained_sources,
        }
        with (
            replacing(path) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(MODEL_HEADER_NAME, json.dumps(header))
            for name, array in self.weights.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                    np.save(file, array, allow_pickle=False)


def load_model(path: Path) -> tuple[SavedModel, Learner]:
    saved = read_model(path)
    learner = saved.spec.build(saved.settings)
    try:
        learner.restore(saved.weights)
    except (KeyError, ValueError, IndexError, TypeError):
        raise FileError(path, f"holds weights that do not fit {saved.spec.name}") from None
    return saved, learner


def read_model(path: Path) -> SavedModel:
    file = path.open("rb")  # outside the `try`: a file that is not there is not a damaged one
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise SidelineError(f"unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
            header = json.loads(archive.read(MODEL_HEADER_NAME))
            if header["format"] > FORMAT_VERSION:
                raise SidelineError("was made by a newer Sideline; update to use it")
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            weights = {name.removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False) for name in names}
        if not all(array.dtype.kind == "U" or np.isfinite(array).all() for array in weights.values()):
            raise SidelineError(_DAMAGED)
        if header["format"] == 1:
            weights["skilled"] = _skill_in_format_1(weights)
        spec = model_named(header["model"])
        settings = complete(spec.options, header["settings"])
        return SavedModel(
            spec,
            settings,
            bool(header["simulated"]),
            list(map(str, header["trained_on"])),
            weights,
            str(header.get("context", "")),
            list(map(str, header.get("trained_sources", []))),
        )
    except SidelineError as error:
        raise FileError(path, str(error)) from None
    except Exception:  # zipfile, its codecs, JSON and NumPy each fail in several ways
        raise FileError(path, _DAMAGED) from None


def _skill_in_format_1(weights: dict[str, np.ndarray]) -> np.ndarray:
    """Format 1 did not measure whether a model beats a coin. One that learnt with sound was never scored without."""
    if "blends" not in weights:
        return np.array(True)
    learnt_with_sound = any(name.startswith("sound ") for name in weights)
    return np.array([True, not learnt_with_sound])


def read_context(run_folder: Path) -> str | None:
    """Return the rules that a run's inputs were made under, or None if its model file cannot be read."""
    with (
        suppress(OSError, ValueError, KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(run_folder / MODEL_NAME) as archive,
    ):
        return str(json.loads(archive.read(MODEL_HEADER_NAME)).get("context", ""))
    return None
