"""Ordinary files, damaged at random. A reader may take them or refuse them, but only ever in plain words."""

import shutil

import numpy as np
import pytest

from pipeline.errors import SidelineError, describe
from pipeline.exchange.reading import Translation, preview
from pipeline.exchange.writing import export_label_studio, export_sportscode
from pipeline.importing.matches import import_match
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup, RigSetup, load_setup, save_setup
from pipeline.soccer.table_units import TableUnits
from pipeline.store.project import Project
from pipeline.team.bundles import export_bundle
from pipeline.team.receiving import receive
from tests.support.matches import KLOPPY, ball_rows

TRIES = 80
TOKENS = [
    b"",
    b"-",
    b'"',
    b",",
    b"\n",
    b"\x00",
    b"\xff",
    b"nan",
    b"inf",
    b"1e999",
    b"9" * 20,
    b"null",
    b"[",
    b"<",
    b"&",
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 4)):
        at = rng.integers(len(data))
        data[at : at + rng.choice([0, 1, 3, 40])] = TOKENS[rng.integers(len(TOKENS))]
    return bytes(data[: rng.integers(len(data))] if rng.random() < 0.1 else data)


def refusals(path, read):
    original, rng, refused = path.read_bytes(), np.random.default_rng(0), []
    read()
    for _ in range(TRIES):
        path.write_bytes(damaged(original, rng))
        try:
            read()
        except (SidelineError, OSError) as error:
            refused.append(describe(error))
    return refused


def check_plain(refused):
    assert refused
    assert all(0 < len(text) < 600 and "\n" not in text for text in refused)


@pytest.mark.parametrize("name", ["labels.csv", "codes/take0.xml", "tasks.json"])
def test_damaged_labels(name, labelled, practice, tmp_path):
    shutil.copy(practice / "labels.csv", tmp_path)
    export_sportscode(labelled, tmp_path / "codes", Progress())
    export_label_studio(labelled, tmp_path / "tasks.json", Progress())
    with Project(labelled, writable=False) as project:
        check_plain(refusals(tmp_path / name, lambda: preview(project, [tmp_path / name], Translation(), {})))


def _table(folder):
    ball_rows(("home", 2, 0), (None, 1, None), ("away", 2, 30)).write_csv(folder / "match.csv")
    return [folder / "match.csv"]


def _dvideo(folder):
    rng = np.random.default_rng(0)
    np.savetxt(folder / "half.2d", np.c_[np.arange(6), rng.uniform(5, 60, (6, 56))], "%.1f")
    (folder / "half.ant").write_text("1 3 50.0 30.0 0 1\n2 4 55.0 31.0 1 1\n4 17 40.0 20.0 5 1\n")
    return [folder / "half.ant", folder / "half.2d"]


def _sample(*names):
    return lambda folder: [shutil.copyfile(KLOPPY / name, folder / name) for name in names]


MATCHES = {
    "table": _table,
    "DVideo events": _dvideo,
    "DVideo positions": lambda folder: _dvideo(folder)[::-1],
    "Sportec": _sample("sportec_positional.xml", "sportec_meta.xml"),
    "SkillCorner": _sample("skillcorner_v3_raw_data.jsonl", "skillcorner_meta_data.json"),
}


@pytest.mark.parametrize("kind", MATCHES)
def test_damaged_tracking(kind, empty, tmp_path):
    paths = MATCHES[kind](tmp_path)
    check_plain(refusals(paths[0], lambda: import_match(empty, paths, TableUnits(), "", Progress())))


def test_damaged_rig_files(tmp_path):
    save_setup(path := tmp_path / "rig.toml", RigSetup(CameraSetup("Camera")))
    check_plain(refusals(path, lambda: load_setup(path)))


def test_damaged_bundles(labelled, tmp_path):
    export_bundle(labelled, None, True, False, path := tmp_path / "labels.sideline", Progress())
    check_plain(refusals(path, lambda: receive(labelled, path, Progress())))
