"""The kernel is the compiled part of the pass graph.

A set of players is a bit mask, and a graph is one mask of neighbours for each player.
"""

import numpy as np
from numba import njit

_DAMPING = 0.85
_TIE = 1e-9
_METRIC_COUNT = 8
_BETWEENNESS, _CLUSTERING, _ECCENTRICITY, _ENTROPY = 0, 1, 2, 3
_GLOBAL_EFFICIENCY, _LOCAL_EFFICIENCY, _PAGERANK, _VULNERABILITY = 4, 5, 6, 7
"""These are the columns of `values`, in the order of `metrics.METRICS`."""
_compiled = njit(cache=True, nogil=True, error_model="numpy")


@_compiled
def fill_graphs(xy: np.ndarray, marking_m: float, links: np.ndarray, marked: np.ndarray, metrics: np.ndarray) -> None:
    slots = xy.shape[2]
    slot_of, near, order = np.empty(slots, np.int64), np.empty(slots, np.int64), np.empty((2, slots), np.int64)
    x, y = np.empty(slots), np.empty(slots)
    values, work = np.empty((slots, _METRIC_COUNT)), np.empty((slots + 2, slots + 1))
    measured, measured_n = np.zeros(slots, np.int64), 0
    for team in range(2):
        for frame in range(len(xy)):
            n = free = 0
            for slot in range(slots):
                x[n], y[n] = xy[frame, team, slot, 0], xy[frame, team, slot, 1]
                if np.isnan(x[n] + y[n]):
                    continue
                for other in range(slots):
                    dx, dy = xy[frame, 1 - team, other, 0] - x[n], xy[frame, 1 - team, other, 1] - y[n]
                    marked[frame, team, slot] |= dx * dx + dy * dy <= marking_m * marking_m
                free |= int(not marked[frame, team, slot]) << n
                slot_of[n] = slot
                n += 1
            _triangulate(x, y, n, near)
            changed, measured_n = n != measured_n, n
            for v in range(n):
                near[v] &= free if free >> v & 1 else 0
                changed |= near[v] != measured[v]
                measured[v] = near[v]
            if changed:  # players move in every frame, but their graph seldom does
                _path_metrics(near, n, values, order, work)
                _neighbourhood_metrics(near, n, values, work)
                _pagerank(near, n, values, work)
            for v in range(n):
                for w in range(n):
                    links[frame, team, slot_of[v]] |= (near[v] >> w & 1) << slot_of[w]
                for metric in range(_METRIC_COUNT):
                    metrics[frame, team, slot_of[v], metric] = values[v, metric]


@_compiled
def _triangulate(x: np.ndarray, y: np.ndarray, n: int, near: np.ndarray) -> None:
    """An edge is Delaunay if the widest angles that it subtends on its two sides sum to under 180°.

    Collinear players form a chain, and coincident ones share their edges. Of the chords between players
    on one circle, the first ones that do not cross are kept.
    """
    for i in range(n):
        near[i] = 0
    for i in range(n):
        for j in range(i):
            left = right = np.inf  # cotangents of those angles
            for k in range(n):
                ax, ay, bx, by = x[i] - x[k], y[i] - y[k], x[j] - x[k], y[j] - y[k]
                cross, dot = ax * by - ay * bx, ax * bx + ay * by
                if cross > _TIE:
                    left = min(left, dot / cross)
                elif cross < -_TIE:
                    right = min(right, -dot / cross)
                elif dot < 0:
                    left = right = -np.inf
                if left + right < -_TIE:
                    break
            if left + right > _TIE or (left + right >= -_TIE and not _crosses(x, y, n, near, i, j)):
                near[i] |= 1 << j
                near[j] |= 1 << i


@_compiled
def _crosses(x: np.ndarray, y: np.ndarray, n: int, near: np.ndarray, i: int, j: int) -> bool:
    for a in range(n):
        for b in range(a):
            apart = _turn(x, y, i, j, a) * _turn(x, y, i, j, b) < 0 and _turn(x, y, a, b, i) * _turn(x, y, a, b, j) < 0
            if apart and near[a] >> b & 1:
                return True
    return False


@_compiled
def _turn(x: np.ndarray, y: np.ndarray, a: int, b: int, c: int) -> float:
    return (x[b] - x[a]) * (y[c] - y[a]) - (y[b] - y[a]) * (x[c] - x[a])


@_compiled
def _count(players: int) -> int:
    count = 0
    while players:
        players &= players - 1
        count += 1
    return count


@_compiled
def _first(players: int) -> int:
    return _count((players & -players) - 1)


@_compiled
def _path_metrics(near: np.ndarray, n: int, values: np.ndarray, order: np.ndarray, work: np.ndarray) -> None:
    """Fill in betweenness (Brandes), eccentricity and global efficiency, from one search a player."""
    queue, hops, paths, credit = order[0], order[1], work[0], work[1]
    for v in range(n):
        values[v, _BETWEENNESS] = 0
    for source in range(n):
        for v in range(n):
            hops[v], paths[v], credit[v] = -1, 0, 0
        queue[0], hops[source], paths[source] = source, 0, 1
        head, tail, closeness = 0, 1, 0.0
        while head < tail:
            v, rest = queue[head], near[queue[head]]
            head += 1
            while rest:
                w = _first(rest)
                rest &= rest - 1
                if hops[w] < 0:
                    hops[w], queue[tail] = hops[v] + 1, w
                    tail += 1
                    closeness += 1 / hops[w]
                paths[w] += paths[v] if hops[w] == hops[v] + 1 else 0.0
        for position in range(tail - 1, 0, -1):
            w, rest = queue[position], near[queue[position]]
            share = (1 + credit[w]) / paths[w]
            while rest:
                v = _first(rest)
                rest &= rest - 1
                credit[v] += paths[v] * share if hops[v] == hops[w] - 1 else 0.0
            values[w, _BETWEENNESS] += credit[w] / max((n - 1) * (n - 2), 1)
        values[source, _ECCENTRICITY] = hops[queue[tail - 1]]
        values[source, _GLOBAL_EFFICIENCY] = closeness / max(n - 1, 1)


@_compiled
def _neighbourhood_metrics(near: np.ndarray, n: int, values: np.ndarray, work: np.ndarray) -> None:
    """Fill in clustering, entropy, local efficiency and vulnerability."""
    ends = work[0]
    for v in range(n):
        for w in range(n):
            ends[w] = 0
        degree, triangles, closeness, rest = _count(near[v]), 0, 0.0, near[v]
        while rest:
            u = _first(rest)
            rest &= rest - 1
            triangles += _count(near[u] & near[v])
            closeness += _closeness_within(near, near[v], u)
            share = 1 / (degree * _count(near[u]))
            for w in range(n):
                ends[w] += share * (near[u] >> w & 1)
        pairs = max(degree * (degree - 1), 1)
        values[v, _CLUSTERING] = triangles / pairs
        values[v, _LOCAL_EFFICIENCY] = closeness / pairs
        values[v, _ENTROPY] = 0
        for w in range(n):
            if ends[w] > 0:
                values[v, _ENTROPY] -= ends[w] * np.log(ends[w])
        values[v, _VULNERABILITY] = 1 - values[v, _GLOBAL_EFFICIENCY] / values[v, _LOCAL_EFFICIENCY] if closeness else 0


@_compiled
def _closeness_within(near: np.ndarray, players: int, source: int) -> float:
    """Return the sum of 1/d from `source`, by paths among `players` alone."""
    seen = front = 1 << source
    hops, total = 0, 0.0
    while front:
        reached = 0
        while front:
            reached |= near[_first(front)]
            front &= front - 1
        front = reached & players & ~seen
        seen |= front
        hops += 1
        total += _count(front) / hops
    return total


@_compiled
def _pagerank(near: np.ndarray, n: int, values: np.ndarray, system: np.ndarray) -> None:
    """Solve for it exactly. Rank that isolated players spread evenly only scales the solution, which is normalised."""
    for w in range(n):
        share = _DAMPING / max(_count(near[w]), 1)
        for v in range(n):
            system[v, w] = (1.0 if v == w else 0.0) - share * (near[w] >> v & 1)
        system[w, n] = 1
    for pivot in range(n):  # diagonally dominant, so no rows need swapping
        for v in range(pivot + 1, n):
            factor = system[v, pivot] / system[pivot, pivot]
            for w in range(pivot, n + 1):
                system[v, w] -= factor * system[pivot, w]
    total = 0.0
    for v in range(n - 1, -1, -1):
        rank = system[v, n]
        for w in range(v + 1, n):
            rank -= system[v, w] * values[w, _PAGERANK]
        values[v, _PAGERANK] = rank / system[v, v]
        total += values[v, _PAGERANK]
    for v in range(n):
        values[v, _PAGERANK] /= total
