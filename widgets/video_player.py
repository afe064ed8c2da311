"""A video view that shows, and sounds, whatever a playhead is at."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from pipeline.media.frame_server import FrameServer, Place
from pipeline.media.index import Source
from pipeline.media.reader import Developer
from pipeline.media.speaker import Speaker
from widgets.playhead import Playhead
from widgets.video_view import VideoView


class VideoPlayer(VideoView):
    sound_failed = Signal(str)
    _arrived = Signal()
    _failed = Signal(str)

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.playhead = playhead
        self.source: Source | None = None
        self.upcoming: Sequence[Place] = ()
        """Where the user is likely to go next, most likely first."""
        self._muted = False
        self._awaited: int | None = None
        self._developer = Developer()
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
        """In play, what the user sees. At rest, where their keys have led, even if it is still decoding."""
        lagging = self.playhead.playing and self.painted_frame is not None
        return self.painted_frame or 0 if lagging else self.playhead.frame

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
            index, number, self._awaited = self.source.index, self._awaited, None
            self.show_picture(self._developer.picture(frame, index, pixels="bgra"), number, index.pixel_aspect)
            if number != self.playhead.frame:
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
