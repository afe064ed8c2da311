import h5py
import networkx as nx
import numpy as np
import polars as pl
import pytest

from pipeline.errors import SidelineError
from pipeline.exchange.graph_tables import export_metrics, export_rhythms
from pipeline.progress import Progress
from pipeline.soccer.metrics import METRICS
from pipeline.soccer.networks import best_route, pass_network, write_graphml
from pipeline.soccer.rhythm import visual_rhythm
from tests.support.matches import add_simulated, add_table, ball_rows, full_rows, passage_of, possessions_of
from tests.support.reference_graphs import reference_graph, reference_metrics

PLAYER = pl.col("player")


def test_metrics_are_a_row_a_player_and_frame(project, tmp_path):
    rows = full_rows(2).with_columns(PLAYER.replace("h1", "=h1"))
    export_metrics(project.root, [add_table(project, rows).id], tmp_path / "m.csv", Progress())
    table = pl.read_csv(tmp_path / "m.csv")
    assert table.columns == ["match", "period", "time_s", "team", "player", *METRICS]
    assert table.height == 22 * 20
    assert table.row(0)[:5] == ("match", 1, 0, "home", "'=h1")
    away, home, written = (
        frame.filter(time_s=1.5, team=team).sort("player")
        for frame, team in ((rows, "away"), (rows, "home"), (table, "away"))
    )
    expected = reference_metrics(reference_graph(away["x", "y"].to_numpy(), home["x", "y"].to_numpy()))
    np.testing.assert_allclose(written.select(METRICS), expected, atol=1e-4)


def test_rhythms_are_written_with_their_outcomes_and_protocol(project, tmp_path):
    match = add_simulated(project)
    export_rhythms(project.root, [match.id], tmp_path / "r.h5", Progress())
    used = [p for p in possessions_of(project, match) if not p.why_unused]
    with h5py.File(tmp_path / "r.h5") as file:
        assert file["success"][()].tolist() == [p.success for p in used]
        assert file["simulated"][()].all()
        assert (file.attrs["protocol"], file.attrs["channels"][8]) == ("paper", "defence betweenness")
        last = visual_rhythm(passage_of(project, used[-1]), used[-1].start_s, 5)
        np.testing.assert_array_equal(file["rhythms"][-1], last.values)


@pytest.mark.parametrize(("export", "name"), [(export_metrics, "m.csv"), (export_rhythms, "r.h5")])
def test_a_match_without_players_is_not_exported_as_an_empty_file(project, tmp_path, export, name):
    with pytest.raises(SidelineError, match="no match with players"):
        export(project.root, [add_table(project, ball_rows(("home", 12, 0))).id], tmp_path / name, Progress())
    assert not (tmp_path / name).exists()


def test_the_pass_network_reads_back_from_graphml(project, tmp_path):
    file = project.matches.file((match := add_simulated(project)).id)
    write_graphml(tmp_path / "n.graphml", pass_network(file, possessions_of(project, match)))
    network = nx.read_graphml(tmp_path / "n.graphml")
    assert network.size("passes") == sum(len(file.period(n).passes) for n in (1, 2)) > 20
    assert all(network.nodes[a]["team"] == network.nodes[b]["team"] for a, b in network.edges)
    assert network.graph["simulated"] is True


def route_of(project, direction, **places):
    rows = full_rows(1, direction=direction)
    for player, (x, y) in ({"": (-48, 0)} | places).items():
        at = {"x": x * direction, "y": y * direction}
        rows = rows.with_columns(**{k: pl.when(player == PLAYER).then(v).otherwise(k) for k, v in at.items()})
    passage = passage_of(project, possessions_of(project, add_table(project, rows))[0])
    return [passage.facts.players[passage.positions.who[0, 0, slot]].id for slot in best_route(passage, 0)]


@pytest.mark.parametrize("direction", [1, -1])
def test_the_route_runs_from_the_carrier_to_the_most_advanced_open_teammate(project, direction):
    route = route_of(project, direction, h10=(2, 2), h11=(0, 20))
    assert (route[0], route[-1]) == ("h1", "h10")
    assert route_of(project, direction, h10=(2, 2), h11=(0, 20), a10=(2.3, 2))[-1] == "h11"
