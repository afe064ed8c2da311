"""`./run`, with small shell scripts in place of Pythons and of uv, so that nothing is downloaded."""

import shutil
import subprocess
import sys

import pytest

from resources import RESOURCES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="./run is for Linux")

PYTHON = r"""#!/bin/bash
case "$*" in
*version_info*) echo VERSION ;;
"-m venv --clear "*) rm -rf "$4"; mkdir -p "$4/bin"; ln -s "$0" "$4/bin/python" ;;
"-m pip "*) printf '#!/bin/bash\necho "$@" >>"$0.log"\n' >"${0%/*}/uv"
    printf '#!/bin/bash\necho ran with VERSION\n' >"${0%/*}/sideline"; chmod +x "${0%/*}"/{uv,sideline} ;;
esac
"""
FETCHING_UV = r"""#!/bin/bash
folder="$6/cpython-$7.0-linux-aarch64-gnu/bin"
mkdir -p "$folder" && ln -s "${0%/*}/download" "$folder/python3"
"""
TOOLS = ("bash", "dirname", "cat", "cmp", "ls", "sort", "rm", "mkdir", "ln", "chmod", "mktemp", "head")


class Clone:
    def __init__(self, folder):
        self.root, self.bin = folder / "a clone", folder / "bin"
        self.root.mkdir()
        self.bin.mkdir()
        for name in ("run", ".python-version", "pyproject.toml", "requirements.lock", "requirements-recorder.lock"):
            shutil.copy(RESOURCES.parent / name, self.root)
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))

    def add_python(self, name, version):
        (self.bin / name).write_text(PYTHON.replace("VERSION", version))
        (self.bin / name).chmod(0o755)

    def run(self, *arguments):
        environment = {"PATH": str(self.bin), "HOME": str(self.bin)}
        return subprocess.run([self.root / "run", *arguments], env=environment, capture_output=True, text=True)


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path)


def test_when_python3_becomes_too_new_the_environment_is_made_again_with_another(clone):
    clone.add_python("python3", "3.13")
    assert clone.run().stdout == "ran with 3.13\n"
    clone.add_python("python3", "3.15")
    clone.add_python("python3.13", "3.13")
    result = clone.run()
    assert result.stdout == "ran with 3.13\n" and "Making .venv" in result.stderr
    assert clone.run().stderr == ""


def test_without_a_python_that_works_it_says_which_to_install_and_leaves_no_environment(clone):
    clone.add_python("python3", "3.15")
    result = clone.run()
    assert result.returncode == 1 and "Python 3.13 could not be fetched. Install it" in result.stderr
    assert not (clone.root / ".venv").exists()


def test_a_recorder_set_up_with_an_older_python_fetches_a_new_one_and_stays_a_recorder(clone):
    (clone.root / ".python-version").write_text("3.11\n")
    clone.add_python("python3", "3.11")
    assert clone.run("--recorder").stdout == "ran with 3.11\n"
    shutil.copy(RESOURCES.parent / ".python-version", clone.root)
    clone.add_python("download", "3.13")
    (clone.bin / "uv").write_text(FETCHING_UV)
    (clone.bin / "uv").chmod(0o755)
    assert clone.run().stdout == "ran with 3.13\n"
    assert "requirements-recorder.lock" in (clone.root / ".venv/bin/uv.log").read_text()
    assert clone.run().stderr == ""


def test_the_recorder_install_is_remembered_until_the_full_one_is_asked_for(clone):
    clone.add_python("python3", "3.13")
    for arguments, is_full in [(["--recorder"], False), ([], False), (["--full"], True)]:
        assert clone.run(*arguments).returncode == 0
        assert ("requirements.lock" in (clone.root / ".venv/bin/uv.log").read_text()) == is_full


def test_both_locks_pin_the_same_versions():
    full, recorder = ((RESOURCES.parent / f"requirements{end}.lock").read_text() for end in ("", "-recorder"))
    assert set(recorder.splitlines()) < set(full.splitlines())
