"""`import sideline`, and the two pages that describe it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import polars as pl
import pytest

import sideline
from pipeline.reports.listings import LISTS
from pipeline.store.project import Project
from tests.support.matches import add_simulated
from tests.support.projects import attempts_of
from tests.support.teams import edit
from tests.support.videos import number_in, onsets_s

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """The root of a closed project with one simulated match, and a run of `zone` on it."""
    root = tmp_path_factory.mktemp("league")
    with Project(root, create=True) as project:
        add_simulated(project, half_s=1500)
    with sideline.open(root, writable=True) as project:
        project.train("zone", rounds=2)
    return root


def test_every_example_runs_and_loads_neither_qt_nor_tensorflow(practice, league, tmp_path):
    shutil.copytree(practice, tmp_path / "practice")
    with sideline.open(league) as project:
        rows = project.tracking(project.table("matches")["name"][0])
    rows.filter(pl.col("time_s") < 120).write_csv(tmp_path / "match.csv")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    check = "import sys; assert not {'PySide6', 'tensorflow'} & set(sys.modules)"
    (tmp_path / "page.py").write_text("\n".join([f"import sys; sys.path.insert(0, {str(ROOT)!r})", *examples, check]))
    result = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (len(examples), result.returncode, result.stderr) == (5, 0, "")


def test_every_column_is_documented():
    sections = re.split(r"\n## ", (ROOT / "docs" / "columns.md").read_text("utf-8"))[1:]
    documented = {
        section.partition("\n")[0]: set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", section, re.M))))
        for section in sections
    }
    assert documented == {name: set(listing.columns) for name, listing in LISTS.items()}


@pytest.mark.parametrize("name", LISTS)
def test_a_table_holds_the_rows_of_list_json_and_keeps_its_columns_when_empty(name, empty, cli, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "formats" / "1.zip", tmp_path)
    listed = json.loads(cli("list", tmp_path / "project", name, "--json").stdout)
    with sideline.open(tmp_path / "project") as project, sideline.open(empty) as nothing:
        assert listed and project.table(name).to_dicts() == listed
        assert nothing.table(name).schema == project.table(name).schema


def test_a_reader_sees_what_a_writer_beside_it_stores(labelled):
    with sideline.open(labelled) as reader:
        assert reader.table("attempts")["athlete"][0] is None
        with Project(labelled) as writer:
            for name in ("07", "12"):
                edit(writer, attempts_of(writer)[0], athlete=name)
                assert reader.table("attempts")["athlete"][0] == name


def test_a_reader_cannot_change_the_project_and_a_closed_one_says_so(labelled):
    with sideline.open(labelled) as project, pytest.raises(sideline.SidelineError, match="writable=True"):
        project.train("catch")
    with pytest.raises(sideline.SidelineError, match="has been closed"):
        project.table("attempts")


def test_frames_in_any_order_and_sound_are_those_of_the_recording(labelled):
    with sideline.open(labelled) as project:
        wanted = [("take1.mp4", 57), ("take1.mp4", 3), ("take2.mp4", 89), ("take1.mp4", 4)]
        assert [number_in(project.frame(name, index)) for name, index in wanted] == [157, 103, 289, 104]
        assert onsets_s(project.sound("take0.mp4", 2, 6), 48_000) == pytest.approx([1, 3], abs=0.005)
        with pytest.raises(sideline.SidelineError, match="has frames 0 to 89, not 90"):
            project.frame("take0.mp4", 90)


def test_a_file_that_is_passed_over_is_a_warning_and_the_rest_import(practice, tmp_path):
    (broken := tmp_path / "broken.mp4").write_bytes(b"")
    with sideline.open(tmp_path / "new", writable=True) as project:
        with pytest.warns(sideline.SidelineWarning, match="broken.mp4: is empty"):
            summary = project.import_clips(practice / "take0.mp4", broken)
        assert (str(summary), project.table("recordings").height) == ("1 recording imported, 1 failed", 1)


def test_an_export_refuses_options_that_it_does_not_know_or_obey(labelled, tmp_path):
    with sideline.open(labelled) as project:
        for options, cause in (({"player": "07"}, "no|No"), ({"match": "a"}, "does not obey --match")):
            with pytest.raises(sideline.SidelineError, match=cause):
                project.export("labels", tmp_path / "labels.csv", **options)
        assert str(project.export("labels", tmp_path / "drops.csv", outcome="drop")).startswith("12 attempts")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda project: project.frame("take0.mp4", None), "index takes a whole number, not None"),
        (lambda project: project.frames("take0.mp4", -2, 3), "has frames 0 to 89, not -2 up to 3"),
        (lambda project: project.frames("other.mp4"), "no recording named other.mp4"),
        (lambda project: project.sound("take0.mp4", 0, float("nan")), "end_s takes a number"),
        (lambda project: project.import_labels("absent.csv"), "absent.csv: No such file"),
        (lambda project: project.import_clips(["a.mp4"]), "not a list"),
        (lambda project: project.import_match("a.csv", origin="Corner"), "origin takes centre, corner"),
        (lambda project: project.import_match("a.csv", unit="km"), "unit takes m, cm"),
        (lambda project: project.export("labels", "a.csv", athlete=7), "athlete takes text, not 7"),
        (lambda project: project.export("bundle", "a.zip", no_media="no"), "no_media takes True or False"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(empty, practice, call, cause):
    with sideline.open(empty, writable=True) as project:
        project.import_clips(practice / "take0.mp4")
        with pytest.raises(sideline.SidelineError, match=cause):
            call(project)


def test_a_tilde_is_the_home_folder_and_a_run_can_stand_for_its_id(league, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with sideline.open(league) as project:
        project.export("predictions", "~/predictions.csv", run=project.run())
        assert set(pl.read_csv(tmp_path / "predictions.csv")["run"]) == {project.run().id}


def test_a_table_with_swapped_axes_and_frame_numbers_imports_as_the_plain_one(league, tmp_path):
    with sideline.open(league) as project, sideline.open(tmp_path / "again", writable=True) as again:
        [match] = project.table("matches").to_dicts()
        rows = project.tracking(match["name"]).filter(pl.col("time_s") < 60, period=1)
        frames = (pl.col("time_s") * match["rate_hz"]).round()
        rows.with_columns(x="y", y="x", time_s=frames).write_csv(tmp_path / "odd.csv")
        read = again.tracking(again.import_match(tmp_path / "odd.csv", swap_axes=True, frame_rate=match["rate_hz"]))
        for column in ("time_s", "x"):
            assert read.filter(team="ball")[column].to_list() == pytest.approx(
                rows.filter(team="ball")[column].to_list()
            )


@pytest.mark.parametrize("name", ["out.parquet", "out.csv.gz"])
def test_exported_tracking_comes_back_as_the_same_possessions_and_still_simulated(league, tmp_path, name):
    columns = "period", "team", "start_s", "end_s", "success", "simulated"
    with sideline.open(league) as project, sideline.open(tmp_path / "again", writable=True) as again:
        project.export("tracking", tmp_path / name)
        again.import_match(tmp_path / name)
        assert again.table("possessions").select(columns).equals(project.table("possessions").select(columns))


def test_a_runs_named_features_are_what_the_tracking_says_and_join_with_its_splits_and_rhythms(league, tmp_path):
    with sideline.open(league) as project:
        run = project.run()
        features = run.features().join(project.table("possessions"), on="id")
        first = features.row(0, named=True)
        ball = project.tracking(first["match"]).filter(team="ball", period=first["period"], time_s=first["start_s"])
        assert first["ball_x_start"] == pytest.approx(ball["x"][0] * ball["direction"][0])
        assert features["attack_pagerank_mean"].to_numpy() == pytest.approx(np.full(len(features), 1 / 11), abs=1e-3)
        assert features["defence_share_ahead_late"].is_between(0, 1).all()
        assert run.splits().group_by("round", "group").agg(pl.col("part").n_unique())["part"].max() == 1
        project.export("rhythms", tmp_path / "rhythms.h5")
        with h5py.File(tmp_path / "rhythms.h5") as file:
            assert set(run.held_out()["id"]) <= set(file["id"].asstr())
