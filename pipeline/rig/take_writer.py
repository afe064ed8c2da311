"""A take is written from the feeds as it happens."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from pipeline.errors import SidelineError, describe
from pipeline.rig.feed import Feed, Stamped
from pipeline.rig.setup import RigSetup
from pipeline.rig.take_files import SoundFile, VideoFile
from pipeline.rig.takes import PENDING_SUFFIX, PendingTake, Take, finish_take, new_take_path

_STRAGGLERS_S = 0.3
_EARLY_SOUND_S = 0.2  # a block of sound that begins before the take can reach into it
_POLL_S = 0.05
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TakeOrder:
    """An order says what to record, and from when until when."""

    pending: PendingTake
    start_s: float
    release_s: float
    end_s: float
    """All three times are on the monotonic clock."""


@dataclass(frozen=True)
class TakeFailed:
    """A take could not be written to its end."""

    attempt_id: str
    cause: str
    kept: Take | None
    """This is what could be kept of it."""


class TakeWriter(threading.Thread):
    """This thread writes one take and then hands it, or its failure, to `done`."""

    def __init__(
        self,
        root: Path,
        setup: RigSetup,
        order: TakeOrder,
        feeds: list[Feed],
        done: Callable[[Take | TakeFailed], None],
    ) -> None:
        """The camera's feed comes first."""
        super().__init__(name="take")
        self._root, self._setup, self._order, self._feeds, self._done = root, setup, order, feeds, done
        self._items: queue.SimpleQueue[Stamped] = queue.SimpleQueue()
        self._pending, self._end_s = order.pending, order.end_s
        self._first_s = self._last_s = order.start_s
        for feed in feeds:
            feed.listen(self._items.put, order.start_s - _EARLY_SOUND_S)

    def end_by(self, time_s: float) -> None:
        self._end_s = min(self._end_s, time_s)

    def run(self) -> None:
        cause, path, take = "", None, None
        try:
            self._write(path := new_take_path(self._root, self._pending.simulated))
        except Exception as error:  # whatever it is, the session must hear of it and stop
            log.exception("A take could not be written")
            cause = f"The take could not be written: {getattr(error, 'strerror', None) or error}"
        finally:
            for feed in self._feeds:
                feed.forget(self._items.put)
        try:
            if path is None or not path.exists():
                raise SidelineError(self._feeds[0].problem or "The camera sent no picture")
            take = finish_take(path, self._pending, self._note(cause))
        except (SidelineError, OSError) as error:
            cause = cause or f"A take was lost: {describe(error)}"
            if path and not path.exists():
                path.with_suffix(PENDING_SUFFIX).unlink(missing_ok=True)
        self._done(TakeFailed(self._pending.attempt_id, cause, take) if cause or take is None else take)

    def _note(self, cause: str) -> str:
        """Return what is missing from the take, if anything is."""
        notes = []
        if self._first_s - self._order.release_s > _STRAGGLERS_S:
            notes.append("It starts after the ball had left.")
        if self._order.end_s - self._last_s > _STRAGGLERS_S:
            notes.append(f"Cut short. {cause or self._feeds[0].problem or 'Recording was ended'}.")
        return " ".join(notes)

    def _arrivals(self) -> Iterator[Stamped]:
        """Yield what the feeds give until every one has passed the end, or has had time to."""
        going = {"pictures", "sound"} if len(self._feeds) > 1 else {"pictures"}
        while going and not (self._items.empty() and time.monotonic() > self._end_s + _STRAGGLERS_S):
            with suppress(queue.Empty):
                if (item := self._items.get(timeout=_POLL_S)).time_s <= self._end_s:
                    yield item
                else:
                    going.discard("sound" if item.is_sound else "pictures")

    def _write(self, path: Path) -> None:
        arrivals, early_sound = self._arrivals(), []
        for first in arrivals:
            if first.is_sound:
                early_sound.append(first)
            elif first.time_s >= self._order.start_s:
                break
        else:
            return
        with ExitStack() as files:
            video, sound = self._begin(path, first, files)
            for item in chain(early_sound, arrivals):
                if item.is_sound:
                    sound.add(item.data, item.time_s - first.time_s)
                else:
                    video.add(item.data, item.time_s - first.time_s)
                    self._last_s = item.time_s

    def _begin(self, path: Path, first: Stamped, files: ExitStack) -> tuple[VideoFile, SoundFile]:
        self._first_s = first.time_s
        thrown = replace(self._pending.thrown, release_s=round(self._order.release_s - first.time_s, 4))
        self._pending = replace(self._pending, thrown=thrown)
        self._pending.write(path)
        height, width = first.data.shape[:2]
        video = files.enter_context(
            closing(VideoFile(path, (width, height), self._setup.camera.rate, self._pending.simulated))
        )
        video.add(first.data, 0)
        return video, files.enter_context(closing(SoundFile(path.with_suffix(".wav"), self._setup.microphone.rate)))
