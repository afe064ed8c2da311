"""The level view shows the last seconds of sound, scrolling, with a level meter."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from widgets.theme import colour

_FLOOR_DB = -60
_METER = 80
_CLIPS_AT = 0.99
_METER_BLOCKS = 15
"""The meter shows the loudest of so many of the newest peaks."""
_SILENCE = 1e-9  # keeps a logarithm finite


class LevelView(QWidget):
    """The view scrolls the sound's peaks past a meter, which warns of clipping."""

    def __init__(self, blocks: int) -> None:
        super().__init__()
        self.setAccessibleName("Sound level")
        self.setMinimumHeight(56)
        self._blocks, self._peaks, self._note = blocks, np.zeros(0), ""

    def show_peaks(self, peaks: np.ndarray, note: str = "") -> None:
        self._peaks, self._note = peaks, note
        self.update()

    @property
    def clipping(self) -> bool:
        """This says whether it clipped in the last two fifths of what is shown, so that a warning can be seen."""
        return bool((self._peaks[-self._blocks * 2 // 5 :] >= _CLIPS_AT).any())

    def paintEvent(self, _: QPaintEvent) -> None:
        wave, middle = QRectF(0, 0, self.width() - _METER - 8, self.height()), self.height() / 2
        meter = QRectF(self.width() - _METER, 0, _METER, self.height())
        with QPainter(self) as painter:
            for box in (wave, meter):
                painter.fillRect(box, colour("window"))
            if self._note or not len(self._peaks):
                painter.setPen(colour("muted"))
                painter.drawText(wave, Qt.AlignmentFlag.AlignCenter, self._note)
                return
            xs = wave.right() - np.arange(len(self._peaks))[::-1] * wave.width() / self._blocks
            heights = np.sqrt(self._peaks.clip(0, 1)) * middle
            painter.setPen(colour("accent"))
            painter.drawLines(
                [QLineF(x, middle - h, x, middle + h) for x, h in zip(xs.tolist(), heights.tolist(), strict=True)]
            )
            level_db = max(20 * np.log10(self._peaks[-_METER_BLOCKS:].max() + _SILENCE), _FLOOR_DB)
            tone = colour("negative" if self.clipping else "positive", 0.55)
            painter.fillRect(meter.adjusted(0, meter.height() * level_db / _FLOOR_DB, 0, 0), tone)
            painter.setPen(colour("text"))
            painter.drawText(meter, Qt.AlignmentFlag.AlignCenter, "CLIPPING" if self.clipping else f"{level_db:.0f} dB")
