"""`catch` sees where the ball flies after the touch, and what moves around the athlete.

Left and right count the same, and spans of time are long, since a ball can be lost to either side and at any time.
"""

import numpy as np

from models.catch.surroundings import ASIDES, HEIGHTS, OFFSETS_S, Layer

_SPANS_S = ((0.1, 0.8), (0.7, 1.5), (0.1, 1.5))
# These are in body heights.
_GROUND, _LEGS, _BELOW_THE_HANDS, _AT_THE_HANDS_OR_ABOVE = (-1, 0.25), (0.125, 0.5), (-1, 0.5), (0.5, 2)
_WITHIN_REACH, _CLEAR_OF_THE_BODY, _ANYWHERE = (0, 0.75), (0.25, 2), (0, 2)


def _zone(heights: tuple[float, float], asides: tuple[float, float]) -> np.ndarray:
    """Return (rows, columns) which cells lie at these heights, and so far to either side."""
    (low, high), (near, far) = heights, asides
    return np.outer((low <= HEIGHTS) & (high > HEIGHTS), (near <= np.abs(ASIDES)) & (far > np.abs(ASIDES)))


_LOW_ZONES = [
    _zone(_GROUND, _ANYWHERE),
    _zone(_LEGS, _ANYWHERE),
    *(_zone(_BELOW_THE_HANDS, asides) for asides in (_ANYWHERE, _WITHIN_REACH, _CLEAR_OF_THE_BODY)),
]
_HIGH_ZONE = _zone(_AT_THE_HANDS_OR_ABOVE, _CLEAR_OF_THE_BODY)
_CROP_ZONES = [*_LOW_ZONES, _zone(_LEGS, _CLEAR_OF_THE_BODY), _zone(_GROUND, _CLEAR_OF_THE_BODY), _HIGH_ZONE]
_SPANS = [(start_s <= OFFSETS_S) & (end_s >= OFFSETS_S) for start_s, end_s in _SPANS_S]


def _pooled(layer: np.ndarray, zones: list[np.ndarray]) -> np.ndarray:
    """Return the root mean square over each span, and the greatest of all, of each zone's strongest cell.

    A few plain steps so count for more than many faint ones.
    """
    series = np.stack([layer[:, zone].max(axis=1) for zone in zones])
    over_spans = [np.sqrt(np.mean(series[:, span] ** 2, axis=1)) for span in _SPANS]
    return np.concatenate([*over_spans, series[:, np.any(_SPANS, axis=0)].max(axis=1)])


def flight_features(layers: np.ndarray) -> np.ndarray:
    """Return a window's features, from the layers of its `Surroundings`."""
    low = (Layer.ANY_FLYING, Layer.ANY_FALLING, Layer.OWN_FLYING)
    return np.concatenate(
        [
            *(_pooled(layers[layer], _LOW_ZONES) for layer in low),
            _pooled(layers[Layer.ANY_RISING], [_zone(_BELOW_THE_HANDS, _ANYWHERE), _HIGH_ZONE]),  # a bounce, or a toss
            _pooled(layers[Layer.LOST], [_zone(_BELOW_THE_HANDS, _ANYWHERE)]),
        ]
    )


def crop_features(layers: np.ndarray) -> np.ndarray:
    return _pooled(layers[Layer.MOVING], _CROP_ZONES)
