"""Wilson's formula gives the 95 % interval of a share, which catch rates and a model's scores both need."""

import math

Z_95 = 1.96
"""Of a normal distribution, 95 % lies within so many standard deviations."""


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Return Wilson's interval for a share that was measured on `count` independent examples."""
    centre = share + Z_95**2 / (2 * count)
    reach = Z_95 * math.sqrt(share * (1 - share) / count + Z_95**2 / (4 * count**2))
    scale = 1 + Z_95**2 / count
    return max((centre - reach) / scale, 0), min((centre + reach) / scale, 1)
