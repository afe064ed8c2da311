import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.soccer.graph import pass_graphs
from pipeline.soccer.metrics import METRICS
from tests.support.matches import add_match
from tests.support.reference_graphs import reference_graph, reference_metrics

ON_A_GRID = st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=11)
ANYWHERE = st.lists(st.tuples(st.floats(-52, 52, width=32), st.floats(-34, 34, width=32)), max_size=11)
ON_ONE_CIRCLE = [(5, 0), (4, 3), (3, 4), (0, 5), (-3, 4), (-4, 3), (-5, 0), (-4, -3), (-3, -4), (0, -5), (3, -4)]


def graphs_of(team, opponents=()):
    xy = np.full((1, 2, 11, 2), np.nan, np.float32)
    for side, points in enumerate((team, opponents)):
        xy[0, side, : len(points)] = np.reshape(points, (-1, 2))
    graphs = pass_graphs(xy, 0.5)
    graph = nx.empty_graph(len(team))
    graph.add_edges_from(graphs.edges(0, 0))
    return graphs, graph


def test_real_frames_agree_with_scipy_and_networkx(project, shared_data):
    match = add_match(project, shared_data / "soccer" / "koeln-bayern-12min.csv.gz")
    xy = project.matches.file(match.id).positions(1, slice(None)).xy
    graphs = pass_graphs(xy, 0.5)
    with_marking = np.flatnonzero(graphs.marked.any(axis=(1, 2)))
    assert len(with_marking) > 100
    for frame in (*range(0, len(xy), 300), *with_marking[:: len(with_marking) // 30]):
        for team in (0, 1):
            expected = reference_graph(xy[frame, team].astype(float), xy[frame, 1 - team])
            assert nx.utils.edges_equal(graphs.edges(frame, team), expected.edges)
            values = graphs.metrics[frame, team, list(expected)]
            np.testing.assert_allclose(values, reference_metrics(expected, 1e-10), atol=1e-5)


@given(ON_A_GRID | ANYWHERE, ON_A_GRID)
def test_any_players_get_the_metrics_that_networkx_gives_their_graph(team, opponents):
    graphs, graph = graphs_of(team, opponents)
    np.testing.assert_allclose(graphs.metrics[0, 0, : len(team)], reference_metrics(graph, 1e-10), atol=1e-5)
    assert not graphs.metrics[0, 0, len(team) :].any()


@given(ON_A_GRID.filter(len))
def test_an_unmarked_team_is_connected_and_planar_unless_players_coincide(team):
    assert nx.is_connected(graphs_of(team)[1])
    assert nx.is_planar(graphs_of(sorted(set(team)))[1])


@given(st.integers(0, 2**32), st.integers(3, 11))
def test_scattered_players_get_scipys_triangulation(seed, count):
    team = np.random.default_rng(seed).uniform(-34, 34, (count, 2)).astype(np.float32)
    assert nx.utils.edges_equal(graphs_of(team)[1].edges, reference_graph(team, np.zeros((0, 2))).edges)


@given(st.lists(st.integers(-10, 10), min_size=2, max_size=11, unique=True), st.sampled_from([(1, 0), (0, 1), (2, 3)]))
def test_collinear_players_form_a_chain(steps, way):
    assert nx.utils.edges_equal(graphs_of(np.outer(steps, way))[1].edges, nx.path_graph(np.argsort(steps)).edges)


@given(st.lists(st.sampled_from(ON_ONE_CIRCLE), min_size=3, unique=True))
def test_players_on_one_circle_are_fully_triangulated(team):
    graph = graphs_of(team)[1]
    assert graph.number_of_edges() == 2 * len(team) - 3
    assert nx.is_planar(graph)


@given(st.lists(ON_A_GRID, min_size=2, max_size=4))
def test_a_frame_gives_the_same_values_whatever_came_before_it(teams):
    teams = [*teams, teams[-1], teams[-1][:-1]]
    xy = np.full((len(teams), 2, 11, 2), np.nan)
    for frame, team in enumerate(teams):
        xy[frame, 0, : len(team)] = np.reshape(team, (-1, 2))
    np.testing.assert_array_equal(pass_graphs(xy, 0.5).metrics, [graphs_of(team)[0].metrics[0] for team in teams])


def test_coincident_players_share_their_options():
    graph = graphs_of([(0, 0), (0, 0), (10, 0), (3, 9), (20, 20)])[1]
    assert (set(graph[0]), set(graph[1])) == ({1, 2, 3}, {0, 2, 3})


@pytest.mark.parametrize(("opponent", "marked"), [((50.3, 30.4), True), ((50.5, 30), True), ((50.51, 30), False)])
def test_an_opponent_at_exactly_half_a_metre_marks(opponent, marked):
    graphs, graph = graphs_of([(50, 30), (0, 0), (10, -20)], [opponent])
    assert graphs.marked[0, :, 0].tolist() == [marked, marked]
    assert graph.degree[0] == (0 if marked else 2)


def test_a_triangle_has_the_values_worked_out_by_hand():
    values = dict(zip(METRICS, graphs_of([(0, 0), (10, 0), (0, 10)])[0].metrics[0, 0, 0], strict=True))
    ones = dict.fromkeys(("clustering", "eccentricity", "global_efficiency", "local_efficiency"), 1)
    others = {"betweenness": 0, "entropy": 1.5 * np.log(2), "pagerank": 1 / 3, "vulnerability": 0}
    assert values == pytest.approx(ones | others)
