"""This module finds routes through the pass graph, and the network of passes that were played."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pipeline.files import replacing
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.passage import Passage
from pipeline.soccer.passes import passes_of
from pipeline.soccer.possessions import Possession
from pipeline.texts import xml_text

if TYPE_CHECKING:  # slow to load, and seldom needed
    import networkx as nx

_SAFE_LANE_M = 3.0
_COST_OF_A_BLOCKED_LANE = 4
"""A pass that a defender stands in costs so many times its length."""
_LEAST_SQUARED_LENGTH = 1e-9


def best_route(passage: Passage, frame: int) -> list[int]:
    """Return slots from the attacker nearest the ball to the most advanced teammate whom open passes reach.

    A pass costs its length, and up to four times that as a defender nears its lane.
    """
    import networkx as nx

    xy, opponents = passage.positions.xy[frame, passage.teams]
    to_ball = np.linalg.norm(xy - passage.ball_for_replay[frame, :2], axis=1)
    if np.isnan(to_ball).all():
        return []
    graph: nx.Graph = nx.Graph()
    graph.add_node(carrier := int(np.nanargmin(to_ball)))
    for a, b in passage.graphs.edges(frame, passage.team):
        lane = xy[b] - xy[a]
        along = np.clip((opponents - xy[a]) @ lane / max(lane @ lane, _LEAST_SQUARED_LENGTH), 0, 1)
        room_m = np.nanmin(np.linalg.norm(xy[a] + along[:, None] * lane - opponents, axis=1), initial=_SAFE_LANE_M)
        cost_per_m = _COST_OF_A_BLOCKED_LANE - (_COST_OF_A_BLOCKED_LANE - 1) * room_m / _SAFE_LANE_M
        graph.add_edge(a, b, weight=float(np.linalg.norm(lane) * cost_per_m))
    routes = nx.single_source_dijkstra_path(graph, carrier)
    return routes[max(routes, key=lambda slot: xy[slot, 0] * passage.possession.direction)]


def pass_network(file: MatchFile, possessions: Iterable[Possession]) -> "nx.DiGraph":
    """Nodes are indexes of players, placed where they passed and received, as if attacking +x."""
    import networkx as nx

    network: nx.DiGraph = nx.DiGraph()
    places: dict[int, list[np.ndarray]] = {}
    for possession in possessions:
        span = possession.span
        period = file.period(span.period)
        for left, arrived, passer, receiver in passes_of(file, span).tolist():
            count = network.get_edge_data(passer, receiver, {"passes": 0})["passes"]
            network.add_edge(passer, receiver, passes=count + 1)
            for player, frame in ((passer, left), (receiver, arrived)):
                places.setdefault(player, []).append(period.ball[frame, :2] * possession.direction)
    for index, seen in places.items():
        player, (x, y) = file.facts.players[index], np.mean(seen, axis=0).tolist()
        texts = {"player": player.id, "name": str(player), "team": file.facts.teams[player.team]}
        network.add_node(index, x=x, y=y, **{key: xml_text(text) for key, text in texts.items()})
    network.graph["simulated"] = file.facts.simulated
    return network


def write_graphml(path: Path, network: "nx.DiGraph") -> None:
    import networkx as nx

    with replacing(path) as partial:
        nx.write_graphml_xml(network, partial)
