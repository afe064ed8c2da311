"""A match's video follows the replay."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from app.dialogs.files import file_to_open
from app.operations.matches import link_video
from app.operations.possessions import edit_match
from app.replay.dialogs import ask_video_offsets
from app.workspace import Shell
from pipeline.errors import SidelineError
from pipeline.media.overlays import Badge
from pipeline.soccer.match import Match
from widgets.parts import column
from widgets.playhead import Playhead
from widgets.video_player import VideoPlayer


class MatchVideoView(QWidget):
    """The video view shows the frame of the match's video that belongs to the replay's playhead."""

    def __init__(self, shell: Shell, playhead: Playhead) -> None:
        super().__init__()
        self._shell, self._matches, self._replay = shell, shell.document.project.matches, playhead
        self._offset_s = 0.0
        self._shown: tuple[str, str] | None = None
        self.player = VideoPlayer(Playhead(self))
        self.setLayout(column(self.player))
        self.hide()
        playhead.moved.connect(self._follow)
        playhead.ticked.connect(self._follow)

    def show_period(self, match: Match, period: int) -> None:
        self.setVisible(bool(match.video))
        self._offset_s = match.video_offsets_s.get(period, 0)
        if match.video and self._shown != (match.id, match.video):
            try:
                self.player.load(self._matches.video(match), 0)
                self._shown = match.id, match.video
            except SidelineError as error:
                self.player.unload(str(error))
        self._follow()

    def _follow(self) -> None:
        self._show_time(self._replay.time_s + self._offset_s)

    def _show_time(self, time_s: float) -> None:
        if (source := self.player.source) and not self.isHidden():
            self.player.set_overlays([] if 0 <= time_s <= source.index.duration_s else [Badge("Outside the video")])
            if (frame := source.index.nearest(time_s)) != self.player.playhead.frame:
                self.player.playhead.seek(frame)

    def ask_file(self, match: Match) -> None:
        def ask_offsets(linked: Match) -> None:
            self._shown = None  # the file may be another under the same name
            self._shell.document.matches_changed.emit()
            QTimer.singleShot(0, self, lambda: self.ask_offsets(linked))  # once the job has ended

        if path := file_to_open(self, "Choose the match video", "Videos (*.mp4 *.mov *.mkv *.avi *.mts *.webm)"):
            self._shell.start(link_video(self._shell.editor, match.id, path), ask_offsets)

    def ask_offsets(self, match: Match) -> None:
        if not match.video:
            self.ask_file(match)
            return
        self._replay.pause()
        changed = ask_video_offsets(self, match, self._show_time)
        self._follow()
        if changed:
            edit_match(self._shell.editor, changed, "Change the video offsets" if changed.video else "Remove the video")
