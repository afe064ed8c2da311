import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from pipeline.store.project import Project
from tests.support.videos import make_video

MAIN = Path(__file__).parents[2] / "main.py"
AS_NOBODY = """
import os, sys, main, app.cli.listing, app.cli.dispatch, app.cli.importing, app.cli.parser, app.logs
app.logs.start_logging()
app.logs.start_logging = lambda: None
if os.getuid() == 0:  # whom permissions do not bind
    os.setuid(65534)
sys.exit(main.main(sys.argv[1:]))
"""


def limited(limit, value, *arguments):
    command = [sys.executable, MAIN, *map(str, arguments)]
    result = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(limit, (value, value))
    )
    assert "Traceback" not in result.stderr
    assert "unexpected" not in result.stderr.lower()
    return result


def test_a_disk_that_fills_during_an_import_names_the_cause_and_keeps_the_project(labelled, cli, tmp_path):
    large = make_video(tmp_path / "large.mp4", first_number=900)
    with large.open("ab") as file:
        file.write((3_000_000).to_bytes(4) + b"free" + bytes(3_000_000 - 8))
    before = cli("list", labelled, "attempts", "--json").stdout
    result = limited(resource.RLIMIT_FSIZE, 1_000_000, "import", "clips", labelled, large)
    assert result.returncode == 1
    assert "large.mp4" in result.stderr
    assert cli("list", labelled, "attempts", "--json").stdout == before
    assert len(list((labelled / "media").iterdir())) == 6


def test_a_read_only_project_can_be_listed_and_refuses_edits_in_one_line(labelled, practice):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(labelled, Path(folder, "project")))
        sheet = shutil.copy(practice / "labels.csv", folder)
        paths = [Path(folder), *Path(folder).rglob("*")]
        for path in paths:
            path.chmod(0o555)

        def run(*arguments):
            command = [sys.executable, "-c", AS_NOBODY, *arguments]
            return subprocess.run(command, capture_output=True, text=True, cwd=MAIN.parent)

        listed, edited = run("list", root, "attempts", "--json"), run("import", "labels", root, sheet)
        for path in paths:
            path.chmod(0o755)
    assert len(json.loads(listed.stdout)) == 24
    assert edited.returncode == 1
    assert edited.stderr.count("\n") == 1
    assert "read-only" in edited.stderr


@pytest.mark.slow
def test_deleting_the_cache_changes_no_prediction(labelled, cli):
    cli("train", labelled, "catch")
    before = cli("list", labelled, "attempts", "--json").stdout
    shutil.rmtree(labelled / "cache")
    cli("predict", labelled)
    assert cli("list", labelled, "attempts", "--json").stdout == before


def test_a_second_window_on_a_project_says_so_and_leaves_it_alone(labelled, window):
    with Project(labelled):
        user = window(labelled)
        assert user.window.view is None
        assert "open in another Sideline" in user.messages[0]


def _sparse(name, head):
    def make(folder):
        (folder / name).write_bytes(head)
        os.truncate(folder / name, 5_000_000_000)
        return folder / name

    return make


def _gzip_bomb(folder):
    rows = gzip.compress(b"1,0,ball,,0,0\n" * 2_000_000)
    (folder / "bomb.csv.gz").write_bytes(gzip.compress(b"period,time_s,team,player,x,y\n") + rows * 200)
    return folder / "bomb.csv.gz"


def _zip_bomb(name, member):
    """Its directory claims 3 GB, which is what a reader must go by."""

    def make(folder):
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.writestr(member, "{}")
            archive.getinfo(member).file_size = 3_000_000_000
        return folder / name

    return make


OVERSIZED = {
    "label sheet": (("import", "labels"), (), _sparse("labels.csv", b"file,time_s\n")),
    "Sportscode": (("import", "labels"), (), _sparse("codes.xml", b"<file>")),
    "Label Studio": (("import", "labels"), (), _sparse("tasks.json", b"[")),
    "tracking table": (("import", "match"), (), _sparse("match.csv", b"period,time_s,team,player,x,y\n")),
    "gzipped table": (("import", "match"), (), _gzip_bomb),
    "bundle": (("merge",), (), _zip_bomb("large.sideline", "bundle.json")),
    "model": (("predict",), ("--model",), _zip_bomb("model.zip", "model.json")),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_oversized_input_is_refused_with_its_limit_under_a_memory_cap(kind, empty, tmp_path):
    command, options, make = OVERSIZED[kind]
    path = make(tmp_path)
    result = limited(resource.RLIMIT_DATA, 1_000_000_000, *command, empty, *options, path)
    assert result.returncode == 1
    assert path.name in result.stderr
    assert "limit" in result.stderr
