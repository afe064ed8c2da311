"""A trained model as one zip of JSON and NumPy arrays. Nothing in it is ever run."""

import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.catalogue import ModelSpec, model_named
from models.learner import Learner
from models.options import Value, complete
from pipeline.errors import FileError, SidelineError
from pipeline.files import replacing

MODEL_NAME = "model.zip"
FORMAT_VERSION = 1
MAX_BYTES = 2_000_000_000
_DAMAGED = "is not a Sideline model, or is damaged"


@dataclass(frozen=True)
class SavedModel:
    spec: ModelSpec
    settings: dict[str, Value]
    simulated: bool
    trained_on: list[str]
    """Ids of its training items, so that any project can mark predictions made on them."""
    weights: dict[str, np.ndarray]
    context: str = ""
    """The rules that its inputs were made under."""

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "model": self.spec.name,
            "settings": self.settings,
            "simulated": self.simulated,
            "trained_on": self.trained_on,
            "context": self.context,
        }
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("model.json", json.dumps(header))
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
            header = json.loads(archive.read("model.json"))
            if header["format"] > FORMAT_VERSION:
                raise SidelineError("was made by a newer Sideline; update to use it")
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            weights = {name[:-4]: np.load(archive.open(name), allow_pickle=False) for name in names}
        if not all(array.dtype.kind == "U" or np.isfinite(array).all() for array in weights.values()):
            raise SidelineError(_DAMAGED)
        spec = model_named(header["model"])
        settings = complete(spec.options, header["settings"])
        return SavedModel(
            spec,
            settings,
            bool(header["simulated"]),
            list(map(str, header["trained_on"])),
            weights,
            str(header.get("context", "")),
        )
    except SidelineError as error:
        raise FileError(path, str(error)) from None
    except Exception:  # zipfile, its codecs, JSON and NumPy each fail in several ways
        raise FileError(path, _DAMAGED) from None


def read_settings(path: Path) -> dict[str, Value]:
    """Without its weights. Empty if it cannot be read."""
    with suppress(Exception), zipfile.ZipFile(path) as archive:
        return dict(json.loads(archive.open("model.json").read(MAX_BYTES // 100))["settings"])
    return {}
