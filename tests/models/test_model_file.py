import io
import json
import os
import zipfile

import numpy as np
import pytest

from models import model_file
from models.catalogue import model_named
from models.model_file import SavedModel, read_model
from models.options import complete
from pipeline.errors import FileError


@pytest.fixture
def path(tmp_path):
    spec = model_named("catch-audio")
    saved = SavedModel(spec, complete(spec.options, {"seed": 7}), True, ["a"], {"w": np.arange(6.0)})
    saved.save(tmp_path / "model.zip")
    return tmp_path / "model.zip"


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def swap(path, name, content):
    entries = entries_of(path) | {name: content}
    with zipfile.ZipFile(path, "w") as archive:
        for entry in entries.items():
            archive.writestr(*entry)


def npy(array):
    np.save(buffer := io.BytesIO(), array, allow_pickle=True)
    return buffer.getvalue()


def test_a_model_file_is_json_and_arrays_and_keeps_its_simulated_flag(path):
    saved = read_model(path)
    assert sorted(entries_of(path)) == ["model.json", "w.npy"]
    assert (saved.settings["seed"], saved.simulated, saved.weights["w"].tolist()) == (7, True, [0, 1, 2, 3, 4, 5])


def test_a_pickle_inside_is_refused_and_never_run(path, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    swap(path, "w.npy", npy(np.array([MakesAFolder()])))
    with pytest.raises(FileError, match="damaged"):
        read_model(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "newer Sideline"),
        ({"model": "os:getcwd"}, "no model named"),
        ({"settings": {"epochs": -1}}, "epochs"),
        ({"settings": None}, "damaged"),
    ],
)
def test_a_header_that_does_not_fit_is_refused_with_its_cause(path, change, cause):
    swap(path, "model.json", json.dumps(json.loads(entries_of(path)["model.json"]) | change))
    with pytest.raises(FileError, match=cause):
        read_model(path)


def test_weights_that_are_not_numbers_are_refused(path):
    swap(path, "w.npy", npy(np.array([np.nan])))
    with pytest.raises(FileError, match="damaged"):
        read_model(path)


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_cut_file_is_refused(path, kept):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(FileError, match="damaged"):
        read_model(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 100)
    with pytest.raises(FileError, match="unpacks to more than"):
        read_model(path)
