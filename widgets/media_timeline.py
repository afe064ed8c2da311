"""This timeline fills itself with a recording's filmstrip, waveform and spectrogram."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor

from pipeline.errors import FileError
from pipeline.latest import LatestWorker
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound
from pipeline.media.strips import SOUND_RATE, Thumbnails, spectrogram_picture, waveform_mask
from widgets.playhead import Playhead
from widgets.theme import colour
from widgets.timeline import Lane, Tile, Timeline

_Size = tuple[int, int]
_LONGEST_SPAN_S = 120
_WAIT_MS = 40
_THUMBNAIL_GAP_PX = 2


def tinted(mask: np.ndarray, ink: QColor) -> np.ndarray:
    """Return (height, width, 4) in `ink` where the mask is true, and clear elsewhere."""
    return mask[..., None] * np.array([ink.blue(), ink.green(), ink.red(), 255], np.uint8)


class MediaTimeline(Timeline):
    """The timeline draws its three lanes in the background, for the stretch of the recording that is in view."""

    _drawn = Signal(object, object, object)

    def __init__(self, playhead: Playhead, kind: type[Lane] = Lane) -> None:
        self.film, self.wave, self.spectrum = (kind("Filmstrip", 1.1), kind("Waveform"), Lane("Spectrogram", 1.1))
        super().__init__(playhead, [self.film, self.wave, self.spectrum], max_span_s=_LONGEST_SPAN_S)
        self._source: Source | None = None
        self._aspect = 1.0
        self._thumbnails = Thumbnails()
        self._worker = LatestWorker("strips", lambda _: None)  # the video view reports unreadable media
        # The wait lets the picture come first, and joins a burst of changes into one.
        self._soon = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._soon.timeout.connect(self._request)
        self.view_changed.connect(self._soon.start)
        self._drawn.connect(self._show_tiles)

    def set_source(self, source: Source | None, aspect: float = 1) -> None:
        self._source, self._aspect = source, aspect
        self._worker.cancel()
        for lane in self.lanes:
            lane.tiles = []
        self.wave.note = "No sound" if source and not source.sound else ""
        self.set_extent(0, source.index.duration_s if source else 1)
        self.redraw()

    def shut_down(self) -> None:
        self._soon.stop()
        self._worker.close()

    def _request(self) -> None:
        if self._source:
            rects = [self.lane_rect(lane).size() * self.devicePixelRatio() for lane in self.lanes]
            film, wave, spectrum = ((max(int(r.width()), 2), max(int(r.height()), 2)) for r in rects)
            self._worker.submit(self._draw(self._source, self.view_s, film, wave, spectrum, colour("accent")))

    def _draw(
        self, source: Source, view_s: tuple[float, float], film: _Size, wave: _Size, spectrum: _Size, ink: QColor
    ) -> Iterator[None]:
        start_s, end_s = view_s
        if source.sound:
            with suppress(FileError):  # the filmstrip is still worth drawing
                samples = read_sound(source, start_s, max(end_s - start_s, 0.01), SOUND_RATE)
                self._drawn.emit(source, self.wave, [Tile(*view_s, tinted(waveform_mask(samples, *wave), ink))])
                yield
                self._drawn.emit(source, self.spectrum, [Tile(*view_s, spectrogram_picture(samples, *spectrum))])
                yield
        film_width, height = film
        width = max(round(height * self._aspect), 2)
        slot_width = width + _THUMBNAIL_GAP_PX
        slot_s = slot_width / film_width * (end_s - start_s)
        tiles = []
        with FrameReader(source) as reader:
            for slot in range(int(start_s / slot_s), int(end_s / slot_s) + 1):
                from_s = slot * slot_s
                picture = yield from self._thumbnails.of_slot(reader, from_s, from_s + slot_s, (width, height))
                tiles.append(Tile(from_s, from_s + slot_s * width / slot_width, picture))
                self._drawn.emit(source, self.film, tiles.copy())
                yield

    def _show_tiles(self, source: Source, lane: Lane, tiles: list[Tile]) -> None:
        if source is self._source:
            lane.tiles = tiles
            self.redraw()
