"""A quick first look tells which recordings' colours are too unlike for one to be the other's copy."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from pipeline.cache import FeatureCache, Features
from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.threads import in_threads

_APART_S = 2
_MOST_PICTURES = 16
_SIZE = (32, 32)
_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
_VALUES = 3 * len(_QUANTILES)
_HUE_WEIGHT = 3
"""A camera that moves or adjusts its exposure changes a scene's brightness more than its hues."""
_ALIKE_WITHIN = 15
"""The mean difference between two looks, in levels of 255. A still camera's pictures lie within 10 of a keyframe's."""


class Looks:
    """A look says how brightness and hue are spread in a few keyframes, which decode on their own."""

    def __init__(self, project: Project, recordings: Sequence[Recording], progress: Progress) -> None:
        def compute(rows: list[int]) -> Iterator[tuple[int, Features]]:
            sources = [project.recordings.source(recordings[row].id) for row in rows]
            results = in_threads(_looks_of, sources, progress, "Looking for repeated footage,")
            for row, (_, result) in zip(rows, results, strict=True):
                yield row, {"looks": result.result()}

        ids = [recording.id for recording in recordings]
        looks = FeatureCache(project.root, "looks", _APART_S, _HUE_WEIGHT, _QUANTILES).gather(ids, compute)["looks"]
        rows, pictures = np.nonzero(np.isfinite(looks).all(axis=2))
        self._owners, self._looks = np.array(ids)[rows], looks[rows, pictures]

    def like(self, recording_id: str) -> set[str]:
        """Return the ids of the other recordings that have a picture like one of its own."""
        is_alike = np.zeros(len(self._looks), bool)
        for look in self._looks[self._owners == recording_id]:
            is_alike |= np.abs(self._looks - look).mean(axis=1) <= _ALIKE_WITHIN
        return set(self._owners[is_alike].tolist()) - {recording_id}


def _looks_of(source: Source) -> np.ndarray:
    """(_MOST_PICTURES, _VALUES), with NaN where the recording has no more pictures to give."""
    keyframes = np.union1d([0], source.index.keyframes)
    apart_s = max(_APART_S, source.index.duration_s / _MOST_PICTURES)
    _, firsts = np.unique(source.index.times_s[keyframes] // apart_s, return_index=True)
    looks = np.full((_MOST_PICTURES, _VALUES), np.nan, np.float32)
    with suppress(FileError), FrameReader(source) as reader:
        for row, frame in enumerate(keyframes[firsts[:_MOST_PICTURES]].tolist()):
            red, green, blue = reader.picture(frame, _SIZE).reshape(-1, 3).T.astype(np.float32)
            channels = (red + green + blue) / 3, _HUE_WEIGHT * (red - green), _HUE_WEIGHT * (blue - green)
            looks[row] = np.quantile(channels, _QUANTILES, axis=1).ravel()
    return looks
