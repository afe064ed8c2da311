"""These are the views that `catch` has of a window: for training, for a live verdict, and with parts swapped.

`motion` and `sound` take in the whole picture. `flight` and `crop` follow the athlete, which takes far longer.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from functools import lru_cache

import numpy as np

from models.catch import motion_features as motion
from models.catch import surroundings
from models.catch.athlete_features import crop_features, flight_features
from models.catch.attempt_windows import window_keys
from models.catch.cached_windows import Compute, computed, readable_windows
from models.catch.masks import Shown
from models.catch.sound_features import BACKGROUND_PERCENTILE, sound_features
from models.catch.surroundings import LAYERS_SHAPE, MOVEMENTS, Surroundings, plainly_shows_someone, surroundings_of
from models.examples import Examples
from pipeline.cache import FeatureCache, Features
from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import Window
from pipeline.media import mel
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.vision.scene import Watcher, networks_version

_WHOLE_PICTURE_VERSION = 1
_ATHLETE_VERSION = 2
"""Raise it when the same weights give other features, as when a rule for flights or for their fate changes."""
_SILENT_DB = -95
_SURVEYED = 24
_SHARE_WITH_ATHLETES = 0.75
"""Nearly all clips of real catches plainly show someone. False alarms stay far below this share."""

type Swap = Callable[[Shown], Features]
"""A swap gives some views of a window whose hidden parts come from another, or are still and silent."""


class Seen(IntEnum):
    """This says how much of a throw was seen in a window."""

    NOBODY = 0
    ATHLETE = 1
    ATHLETE_AND_BALL = 2


class HeadStart:
    """A head start holds what was read of a take while it grew, so that little is left to do when its window ends."""

    def __init__(self) -> None:
        self.watcher = Watcher()
        self._greys: dict[int, np.ndarray] = {}

    def read(self, window: Window) -> np.ndarray:
        """Read what there is of a window, and return the grey pictures of the whole picture's motion."""
        [(_, pictures)] = _grey_pictures([window], self._greys)
        return pictures

    def change(self, window: Window) -> np.ndarray:
        return motion.changes(self.read(window))


def _gathered(
    cache: FeatureCache, compute: Compute[Features], project: Project, examples: Examples, progress: Progress, text: str
) -> Features:
    def compute_rows(rows: list[int]) -> Iterator[tuple[int, Features]]:
        return computed(compute, readable_windows(project, examples, rows), progress, text, threaded=True)

    return cache.gather(window_keys(project, examples.ids, examples.frames), compute_rows)


def whole_picture_cache(project: Project) -> FeatureCache:
    return FeatureCache(project.root, "catch", _WHOLE_PICTURE_VERSION)


def of_whole_pictures(project: Project, examples: Examples, progress: Progress) -> Features:
    cache = whole_picture_cache(project)
    return _gathered(cache, _of_whole_pictures, project, examples, progress, "Studying the attempts")


def of_window(window: Window, with_athlete: bool, head_start: HeadStart) -> Features:
    """Return the views of one window, without a look at any cache."""
    if not with_athlete:
        return _of_whole_picture(window, head_start.change(window))
    with ThreadPoolExecutor(1) as pool:
        athlete = pool.submit(_of_athlete, window, head_start.watcher)
        return _of_whole_picture(window, head_start.change(window)) | athlete.result()


def _of_whole_picture(window: Window, change: np.ndarray) -> Features:
    return {"motion": motion.motion_features(change), "sound": _heard(_levels_db(window))}


def _of_whole_pictures(windows: Sequence[Window]) -> Iterator[tuple[int, Features]]:
    for row, change in _changes(windows):
        yield row, _of_whole_picture(windows[row], change)


def _levels_db(window: Window) -> np.ndarray:
    return mel.band_levels_db(window.sound(mel.RATE))


def _heard(levels_db: np.ndarray) -> np.ndarray:
    features = sound_features(levels_db)
    return features if levels_db.max() > _SILENT_DB else np.full_like(features, np.nan)


def _changes(windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    for row, pictures in _grey_pictures(windows):
        yield row, motion.changes(pictures)


def _grey_pictures(
    windows: Sequence[Window], kept: dict[int, np.ndarray] | None = None
) -> Iterator[tuple[int, np.ndarray]]:
    return window_pictures(windows, motion.OFFSETS_S, motion.SIDE, square=False, pixels="gray", kept=kept)


def shows_athletes(project: Project, examples: Examples) -> bool:
    """Say from a sample whether this is footage of people. The sample stays much the same as attempts are added."""
    keys = window_keys(project, examples.ids, examples.frames)
    sample = sorted(examples.labelled.tolist() or range(len(examples)), key=keys.__getitem__)[:_SURVEYED]

    def survey(positions: list[int]) -> Iterator[tuple[int, Features]]:
        windows = readable_windows(project, examples, [sample[position] for position in positions])
        for row, features in computed(_show_someone, windows, Progress(), ""):
            yield sample.index(row), features

    cache = FeatureCache(project.root, "someone", _ATHLETE_VERSION, networks_version())
    return bool(cache.gather([keys[row] for row in sample], survey)["someone"].mean() >= _SHARE_WITH_ATHLETES)


def _show_someone(windows: Sequence[Window]) -> Iterator[tuple[int, Features]]:
    return enumerate({"someone": np.array(plainly_shows_someone(window))} for window in windows)


def athlete_cache(project: Project) -> FeatureCache:
    return FeatureCache(project.root, "athlete", _ATHLETE_VERSION, networks_version())


def of_athletes(project: Project, examples: Examples, progress: Progress) -> Features:
    return _gathered(athlete_cache(project), _of_athletes, project, examples, progress, "Following the athletes")


def _of_athletes(windows: Sequence[Window]) -> Iterator[tuple[int, Features]]:
    return enumerate(_of_athlete(window, Watcher()) for window in windows)


def _of_athlete(window: Window, watcher: Watcher) -> Features:
    """Beside the two views, `seen` says how much of the throw was seen, and `movements` how the athlete moved."""
    if (around := surroundings_of(window, watcher)) is None:
        return _of_nobody() | {"seen": np.array(Seen.NOBODY), "movements": np.zeros(len(MOVEMENTS), np.float32)}
    seen = Seen.ATHLETE_AND_BALL if around.ball_arrives else Seen.ATHLETE
    movements = np.isin(MOVEMENTS, around.movements).astype(np.float32)
    return _of_layers(around.layers) | {"seen": np.array(seen), "movements": movements}


def _of_layers(layers: np.ndarray) -> Features:
    return {"flight": flight_features(layers), "crop": crop_features(layers)}


def _of_nobody() -> Features:
    return {view: features * np.nan for view, features in _of_layers(np.zeros(LAYERS_SHAPE, np.float32)).items()}


def sound_swap(window: Window, other: Window | None) -> Swap:
    levels = _levels_db(window)
    hidden = _levels_db(other) if other else np.percentile(levels, BACKGROUND_PERCENTILE, axis=0)
    return lambda shown: {"sound": _heard(np.where(shown.sound_steps(len(levels))[:, None], levels, hidden))}


def motion_swap(window: Window, other: Window | None) -> Swap:
    change = HeadStart().change(window)
    hidden = motion.laid_over(HeadStart().change(other), change) if other else np.float32(0)

    def swap(shown: Shown) -> Features:
        kept = shown.pixels(motion.OFFSETS_S[1:], *change.shape[1:])
        return {"motion": motion.motion_features(np.where(kept, change, hidden))}

    return _once_for_each_picture(swap)


def athlete_swap(window: Window, other: Window | None) -> Swap:
    """The networks watch each window once. Parts are swapped in what they saw around the two athletes."""
    if (around := _watched_lately(window)) is None:
        return _once_for_each_picture(lambda _: _of_nobody())
    around_other = _watched_lately(other) if other else None
    hidden = around_other.layers if around_other else np.float32(0)

    def swap(shown: Shown) -> Features:
        return _of_layers(np.where(shown.cells(surroundings.OFFSETS_S, around.places), around.layers, hidden))

    return _once_for_each_picture(swap)


@lru_cache(maxsize=2)
def _watched_lately(window: Window) -> Surroundings | None:
    """An explanation judges its window alone, before it chooses the other."""
    return surroundings_of(window, Watcher())


def _once_for_each_picture(swap: Swap) -> Swap:
    """Many variants differ only in their sound."""
    known: dict[bytes, Features] = {}

    def remembering(shown: Shown) -> Features:
        if (key := shown.picture.tobytes() + shown.regions.tobytes()) not in known:
            known[key] = swap(shown)
        return known[key]

    return remembering
