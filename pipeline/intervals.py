"""The 95 % interval of a share, as catch rates and a model's scores both need it."""

import math

_Z = 1.96


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Return Wilson's interval for a share that was measured on `count` independent examples."""
    centre = share + _Z**2 / (2 * count)
    reach = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return max((centre - reach) / scale, 0), min((centre + reach) / scale, 1)
