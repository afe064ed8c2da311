import json
import shutil

import pytest

from pipeline.store.project import Project
from tests.support.projects import add_clips
from tests.support.videos import make_video

MAPS = ("--map", "hit=catch", "--map", "scratch=drop")


def listed(cli, root, what):
    return json.loads(cli("list", root, what, "--json").stdout)


def test_import_creates_a_project_that_lists_and_exports(cli, practice, tmp_path):
    root = tmp_path / "équipe 队"
    cli("import", "clips", root, practice, "--labels", practice / "labels.csv", *MAPS)
    recording = {"name": "take0.mp4", "frames": 90, "width": 160, "height": 96, "dropped_frames": None}
    attempt = {"recording": "take0.mp4", "key_frame": 30, "key_time_s": 3, "outcome": "drop", "subclasses": []}
    unknown = dict.fromkeys(("athlete", "suggested_frame", "suggested_time_s", "predicted", "probability"))
    assert listed(cli, root, "recordings")[0].items() >= (recording | {"simulated": False}).items()
    assert listed(cli, root, "attempts")[1].items() >= (attempt | unknown).items()
    cli("export", root, "labels", tmp_path / "out.csv")
    assert "0 attempts added, 0 updated, 24 unchanged" in cli("import", "labels", root, tmp_path / "out.csv").stdout


def test_a_broken_video_lets_the_rest_in_and_exits_1(cli, tmp_path):
    make_video(tmp_path / "card" / "good.mp4", 5)
    (tmp_path / "card" / "bad.mp4").touch()
    assert cli("import", "clips", tmp_path / "p", tmp_path / "card", status=1).stderr == "sideline: bad.mp4: is empty\n"
    assert [recording["name"] for recording in listed(cli, tmp_path / "p", "recordings")] == ["good.mp4"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("list {}/nowhere attempts", "is not a Sideline project"),
        ("list {} everything", "invalid choice"),
        ("frame {} take0.mp4 90 {}/a.png", "has frames 0 to 89, not 90"),
        ("frame {} other.mp4 0 {}/a.png", "no recording named other.mp4"),
        ("import labels {} {}/none.csv", "No such file"),
        ("export {} labels {}/a.pdf", "must end in .csv, .tsv, .xlsx or .parquet"),
        ("export {} model {}/a.zip", "no model"),
        ("train {} catch-smell", "no model named catch-smell"),
        ("predict {} --model {}/project.db", "is not a Sideline model"),
    ],
)
def test_a_mistake_exits_non_zero_with_one_line(cli, labelled, command, cause):
    result = cli(*(word.replace("{}", str(labelled)) for word in command.split()), status=None)
    [line] = result.stderr.splitlines()
    assert result.returncode
    assert cause in line


def test_training_without_labels_says_what_is_missing(cli, practice, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_clips(project, practice)
    assert "needs 5 more labelled “catch”" in cli("train", project.root, "catch-audio", status=1).stderr


def test_relink_finds_moved_media(cli, practice, tmp_path):
    cli("import", "clips", tmp_path / "p", old := shutil.copytree(practice, tmp_path / "old"), "--link")
    assert "6 of 6" in cli("relink", tmp_path / "p", old.rename(tmp_path / "new")).stdout


def test_a_damaged_database_points_to_restore(cli, labelled):
    data = (labelled / "project.db").read_bytes()
    (labelled / "project.db").write_bytes(data[:8192] + bytes(len(data) - 8192))
    assert "sideline restore" in cli("list", labelled, "attempts", status=1).stderr
    cli("restore", labelled)
    assert len(listed(cli, labelled, "attempts")) == 24
