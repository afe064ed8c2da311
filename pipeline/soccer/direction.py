"""This module works out which way the teams attack in a period."""

import numpy as np

from pipeline.soccer.match import NOBODY

_FULL_ENOUGH = 7
_CLEAR_SHARE = 0.8


def find_direction(x: np.ndarray, ball_x: np.ndarray, owner: np.ndarray, stated: int) -> tuple[int, str]:
    """Return 1 if team 0 attacks +x, else −1, and what that rests on. `x` is (frames, 2, slots); `stated` may be 0."""
    counts = (~np.isnan(x)).sum(axis=2).min(axis=1)
    if (both := x[counts > 0]).size:
        standing = 1 if np.mean(np.diff(np.nanmean(both, axis=2))) >= 0 else -1
        if stated in (0, standing):
            return standing, "where the teams stand"
        if _keepers_agree(x[counts >= _FULL_ENOUGH] * standing):
            return standing, "where the teams stand; the file says the opposite"
        return stated, "the file; where the teams stand suggests the opposite, so check it"
    if stated:
        return stated, "the file"
    sign_of_owner = np.where(owner == NOBODY, 0, np.where(owner == 0, 1, -1))
    gained = np.nansum(np.diff(ball_x) * sign_of_owner[:-1].astype(owner.dtype))
    return (1 if gained >= 0 else -1), "how the ball moves, which is weak evidence, so check it"


def _keepers_agree(x: np.ndarray) -> bool:
    """Say whether the last player at each end nearly always belongs to the team that would defend it."""
    if not len(x):
        return False
    lowest, highest = np.nanmin(x, axis=2), np.nanmax(x, axis=2)
    return bool(np.mean((lowest[:, 0] < lowest[:, 1]) & (highest[:, 0] < highest[:, 1])) > _CLEAR_SHARE)
