"""The pass graph and its metrics, written plainly with SciPy and networkx."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay


def reference_graph(team, opponents, marking_m=0.5):
    """Nodes are the slots present. Needs three players who are not in line."""
    slots = np.flatnonzero(~np.isnan(team[:, 0]))
    graph = nx.empty_graph(slots.tolist())
    free = ~(np.linalg.norm(team[:, None] - opponents, axis=2) <= marking_m).any(axis=1)
    for triangle in slots[Delaunay(team[slots]).simplices].tolist():
        graph.add_edges_from((a, b) for a, b in combinations(triangle, 2) if free[a] and free[b])
    return graph


def reference_metrics(graph, tolerance=1e-6):
    """(nodes, 8). `tolerance` is PageRank's, and networkx's own by default."""
    betweenness, clustering = nx.betweenness_centrality(graph), nx.clustering(graph)
    pagerank = nx.pagerank(graph, 0.85, max_iter=1000, tol=tolerance)
    rows = []
    for v in graph:
        hops = nx.single_source_shortest_path_length(graph, v).values()
        ends = Counter()
        for u in graph[v]:
            ends.update(dict.fromkeys(graph[u], 1 / (graph.degree[u] * graph.degree[v])))
        spread = -sum(p * np.log(p) for p in ends.values())
        reach = sum(1 / d for d in hops if d) / max(len(graph) - 1, 1)
        local = nx.global_efficiency(graph.subgraph(graph[v]))
        vulnerability = 1 - reach / local if local else 0
        rows.append((betweenness[v], clustering[v], max(hops), spread, reach, local, pagerank[v], vulnerability))
    return np.array(rows).reshape(-1, 8)
