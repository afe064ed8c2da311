"""This video view shows, and sounds, whatever a playhead is at."""

from collections.abc import Sequence

import av
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QResizeEvent

from pipeline.errors import FileError
from pipeline.media.converter import FrameConverter, needs_tone_mapping, shown_size
from pipeline.media.frame_server import FrameAddress, FrameServer
from pipeline.media.index import Source
from pipeline.media.speaker import Speaker
from widgets.playhead import Playhead
from widgets.video_view import VideoView


class VideoPlayer(VideoView):
    """The player plays one recording at a time, decoding in the background so that the window never waits."""

    sound_failed = Signal(str)
    _arrived = Signal()
    _failed = Signal(str)

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.playhead = playhead
        self.source: Source | None = None
        self.upcoming: Sequence[FrameAddress] = ()
        """This is where the user is likely to go next, most likely first."""
        self._muted = False
        self._awaited: int | None = None
        self._converter = FrameConverter()
        self._server = FrameServer(self._arrived.emit, self._failed.emit)
        self._speaker = Speaker(self.sound_failed.emit)
        self._arrived.connect(self._show_awaited)
        self._failed.connect(self._show_failure)
        playhead.moved.connect(self._request)
        playhead.restarted.connect(self._follow_with_sound)

    def load(self, source: Source, frame: int) -> None:
        if not self.source or source.video != self.source.video:
            self.show_message("")
        self.source, self._awaited = source, None
        self.playhead.load(source.index.times_s, frame)

    def unload(self, message: str) -> None:
        self.source = None
        self.playhead.pause()
        self.show_message(message)

    @property
    def frame_to_mark(self) -> int:
        """In play, this is what the user sees.

        At rest, it is where their keys have led, even if that is still decoding.
        """
        if self.playhead.playing and self.painted_frame is not None:
            return self.painted_frame
        return self.playhead.frame

    def set_muted(self, muted: bool) -> None:
        self._muted = muted
        self._follow_with_sound()

    def shut_down(self) -> None:
        self.unload("")
        self._server.close()
        self._speaker.close()

    def _request(self) -> None:
        # In play a slow decoder skips frames; chasing every new one would show none.
        if self.source and not (self.playhead.playing and self._awaited is not None):
            self._awaited = self.playhead.frame
            if self._server.request(self.source, self._awaited, () if self.playhead.playing else self.upcoming):
                self._show_awaited()

    def _show_awaited(self) -> None:
        if self.source and self._awaited is not None and (frame := self._server.peek(self.source, self._awaited)):
            number, self._awaited = self._awaited, None
            try:
                picture = self._converter.picture(frame, self.source, self._reduced_size(frame, self.source), "bgra")
            except FileError as error:
                self._show_failure(str(error))
                return
            self.show_picture(picture, number)
            if number != self.playhead.frame:
                self._request()

    def _reduced_size(self, frame: av.VideoFrame, source: Source) -> tuple[int, int] | None:
        """Tone mapping takes time for every pixel, so HDR is converted no larger than it is drawn."""
        if not needs_tone_mapping(frame):
            return None
        width, height = shown_size(frame, source.index)
        scale = min(self.width() / width, self.height() / height) * self.zoom * self.devicePixelRatio()
        return (max(round(width * scale), 1), max(round(height * scale), 1)) if scale < 1 else None

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        super().zoom_by(factor, around)
        self._sharpen()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._sharpen()

    def _sharpen(self) -> None:
        """Convert an HDR frame again for the size at which it is now drawn."""
        if self.source and (frame := self._server.peek(self.source, self.playhead.frame)) and needs_tone_mapping(frame):
            self._request()

    def _show_failure(self, message: str) -> None:
        self.playhead.pause()
        self._awaited = None
        self.show_message(message)

    def _follow_with_sound(self) -> None:
        if self.source and self.source.sound and self.playhead.playing and not self._muted:
            self._speaker.play(self.source, self.playhead.time_s, self.playhead.speed)
        else:
            self._speaker.stop()
