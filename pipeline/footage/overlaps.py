"""Shared landmarks suggest which recordings overlap, and their pictures then decide."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from pipeline.footage.landmarks import STEP_S, Landmarks, grey_pictures
from pipeline.media.index import Source

_NEIGHBOURS = 12
"""Each landmark is paired with this many others of its code at most, which keeps the work in step with the input."""
_MOST_USES = 200
"""A code that is commoner than this is a hum or a warning tone."""
_SHIFT_STEPS = 4
_LEAST_VOTES = 4
_MOST_PARTNERS = 8

_CHECKED_S = np.linspace(-0.6, 0.6, 9)
_SLIP_STEPS = 6
_SLIP_FRAMES = 3
_SIDE = 64
_MOVING = 10
"""A pixel that is this many grey levels from its mean is in motion."""
_LEAST_MOVING_PIXELS = 12
_LEAST_CORRELATION = 0.9
_UNLIKE = 48
"""No encoding explains this many grey levels between two pictures' pixels."""
_MOST_UNLIKE_SHARE = 0.01


@dataclass(frozen=True)
class SameMoment:
    """This is a guess that two recordings show the same moment."""

    first: str
    second: str
    first_s: float
    second_s: float


def likely_overlaps(landmarks: Mapping[str, Landmarks]) -> Iterator[SameMoment]:
    """Yield the pairs of recordings that share several codes at one shift in time, the likeliest first."""
    ids, everything = list(landmarks), Landmarks.joined(list(landmarks.values()))
    owners = np.repeat(np.arange(len(ids)), [len(each) for each in landmarks.values()])
    left, right = _same_code_pairs(everything.codes, owners)
    shifts = everything.steps[right] - everything.steps[left]
    order = np.lexsort((everything.steps[left], shifts // _SHIFT_STEPS, owners[right], owners[left]))
    left, right, shifts = left[order], right[order], shifts[order]
    ballots = np.stack([owners[left], owners[right], shifts // _SHIFT_STEPS], axis=1)
    starts = np.flatnonzero(np.diff(ballots, axis=0, prepend=-1).any(axis=1))
    votes = np.diff(starts, append=len(ballots))
    starts, votes = starts[votes >= _LEAST_VOTES], votes[votes >= _LEAST_VOTES]
    tried: set[tuple[str, str]] = set()
    partners: Counter[str] = Counter()
    for middle in (starts + votes // 2)[np.argsort(-votes, kind="stable")]:
        pair = ids[owners[left[middle]]], ids[owners[right[middle]]]
        if pair not in tried and min(partners[id_] for id_ in pair) < _MOST_PARTNERS:
            tried.add(pair)
            partners.update(pair)
            yield SameMoment(*pair, everything.steps[left[middle]] * STEP_S, everything.steps[right[middle]] * STEP_S)


def _same_code_pairs(codes: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of landmarks that have one code and two owners, with the earlier owner on the left."""
    order = np.argsort(codes, kind="stable")
    _, uses = np.unique(codes[order], return_counts=True)
    order = order[np.repeat((uses > 1) & (uses <= _MOST_USES), uses)]
    lefts, rights = [], []
    for distance in range(1, _NEIGHBOURS + 1):
        left, right = order[:-distance], order[distance:]
        kept = (codes[left] == codes[right]) & (owners[left] != owners[right])
        lefts.append(left[kept])
        rights.append(right[kept])
    return np.concatenate(lefts), np.concatenate(rights)


def shows_the_same(overlap: SameMoment, first: Source, second: Source) -> bool:
    """Say whether a second or so around the overlap looks alike and moves alike in both.

    Two throws filmed from one tripod look alike, so it is the movement that tells them apart.
    """
    if second.index.frame_s > first.index.frame_s:  # only the slower one's pictures are all in the other
        overlap = SameMoment(overlap.second, overlap.first, overlap.second_s, overlap.first_s)
        first, second = second, first
    inside = _is_inside(first, overlap.first_s + _CHECKED_S) & _is_inside(second, overlap.second_s + _CHECKED_S)
    if not inside.any():
        return False
    ours = grey_pictures(first, overlap.first_s + _CHECKED_S[inside], _SIDE)
    # A picture stays on screen for a frame, and an encoder that drops frames moves the others by about as much.
    slip_steps = max(_SLIP_STEPS, round(_SLIP_FRAMES * first.index.frame_s / STEP_S))
    slips_s = np.arange(-slip_steps, slip_steps + 1) * STEP_S
    near = grey_pictures(second, overlap.second_s + _CHECKED_S[inside, None] + slips_s, _SIDE)
    # Frame rates can differ, so each of our pictures gets the likest of those near its time.
    likest = np.abs(near - ours[:, None]).mean(axis=(2, 3)).argmin(axis=1)
    theirs = near[np.arange(len(ours)), likest]
    if np.mean(np.abs(ours - theirs) > _UNLIKE) > _MOST_UNLIKE_SHARE:
        return False
    our_motion, their_motion = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    moving = np.maximum(np.abs(our_motion), np.abs(their_motion)) > _MOVING
    if moving.sum() < _LEAST_MOVING_PIXELS:
        return True
    our_motion, their_motion = our_motion[moving], their_motion[moving]
    return bool(
        our_motion @ their_motion > _LEAST_CORRELATION * np.linalg.norm(our_motion) * np.linalg.norm(their_motion)
    )


def _is_inside(source: Source, times_s: np.ndarray) -> np.ndarray:
    return (times_s >= 0) & (times_s < source.index.duration_s)
