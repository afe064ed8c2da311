import json

import av
import networkx as nx
import polars as pl
import pytest

from pipeline.store.project import Project
from tests.support.matches import KLOPPY, add_simulated, add_table, ball_rows, joined, played_rows, player_rows

ROWS = joined(player_rows(13), ball_rows(("home", 6, 0), ("home", 6, 30), ("away", 0.5, 0)))


def listed(cli, root, what):
    return json.loads(cli("list", root, what, "--json").stdout)


@pytest.fixture
def root(tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, ROWS)
    return project.root


def test_import_reports_quality_and_lists_every_possession(cli, tmp_path):
    ROWS.write_csv(tmp_path / "final.csv")
    assert "home attack to the right" in cli("import", "match", tmp_path / "p", tmp_path / "final.csv").stdout
    first, short = listed(cli, tmp_path / "p", "possessions")
    expected = {"match": "final", "period": 1, "team": "home", "start_s": 0, "end_s": 11.9, "success": True}
    assert first.items() >= (expected | {"predicted": None, "probability": None}).items()
    assert short["success"] is None


def test_quality_flips_a_direction(cli, root):
    assert "to the left, from your correction" in cli("quality", root, "match", "--flip", 1).stdout
    assert listed(cli, root, "possessions")[0]["success"] is False


def test_metrics_and_a_replay_are_exported_without_a_display(cli, root, tmp_path, monkeypatch):
    for name in ("DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    cli("export", root, "metrics", tmp_path / "m.csv")
    assert pl.read_csv(tmp_path / "m.csv").height == 22 * 130
    cli("export", root, "replay", tmp_path / "r.mp4", "--possession", listed(cli, root, "possessions")[1]["id"])
    with av.open(tmp_path / "r.mp4") as container:
        assert container.streams.video[0].frames == 13


def test_the_passes_of_a_named_match_are_exported(cli, root, tmp_path):
    with Project(root) as project:
        name = add_simulated(project, half_s=30).name
    assert "Choose one match" in cli("export", root, "passes", tmp_path / "p.graphml", status=1).stderr
    cli("export", root, "passes", tmp_path / "p.graphml", "--match", name)
    assert nx.read_graphml(tmp_path / "p.graphml").size("passes") > 5


def test_open_matches_are_listed_with_credit(cli, tmp_path):
    text = cli("import", "open", tmp_path / "p").stdout
    assert all(word in text for word in ("sportec-J03WMX", "CC BY 4.0", "Metrica Sports", "MIT", "figshare"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["import", "match", "{}", KLOPPY / "tracab_raw.dat"], "metadata file is missing"),
        (["import", "match", "{}", "{}/none.csv"], "No such file"),
        (["import", "open", "{}", "unknown"], "no open match unknown"),
        (["quality", "{}", "other"], "no match named other"),
        (["export", "{}", "rhythms", "{}/r.csv"], "must end in .h5"),
        (["export", "{}", "replay", "{}/r.mp4", "--possession", "7"], "no possession with the id 7"),
    ],
)
def test_a_mistake_exits_1_with_one_line(cli, root, command, cause):
    [line] = cli(*(str(word).replace("{}", str(root)) for word in command), status=1).stderr.splitlines()
    assert cause in line


def test_a_table_is_refused_with_options_that_then_import_it_as_a_new_version(cli, tmp_path):
    rows, path = played_rows(seconds=60), tmp_path / "final.csv"
    rows.write_csv(path)
    cli("import", "match", tmp_path / "p", path)
    shares = {"x": pl.col("x") / 105 + 0.5, "y": pl.col("y") / 68 + 0.5, "time_s": (pl.col("time_s") * 10).round()}
    rows.filter(pl.col("time_s") < 55).with_columns(**shares).write_csv(path)
    assert "--grid 1x1 --origin corner" in cli("import", "match", tmp_path / "p", path, status=1).stderr
    options = "--grid", "1x1", "--origin", "corner", "--frame-rate", 10
    assert "new version of final" in cli("import", "match", tmp_path / "p", path, *options).stdout
    assert {row["match"] for row in listed(cli, tmp_path / "p", "possessions")} == {"final"}
