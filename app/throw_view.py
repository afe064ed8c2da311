"""Every player that shows an attempt draws its throw in the same way, and obeys the same two keys."""

from collections.abc import Sequence

from PySide6.QtCore import QObject

from app.actions import Handlers
from app.workspace import Shell
from pipeline.catch.attempts import Attempt
from pipeline.labelling.drawing import athlete_framing, throw_overlays
from pipeline.media.overlays import Overlay
from widgets.video_view import VideoView

SWITCHES = ("show_tracks", "follow_athlete")
SWITCH_HANDLERS: Handlers = dict.fromkeys(SWITCHES, lambda: None)
"""A workspace offers these to have the switches enabled. Its throw views follow the switches themselves."""


class ThrowView(QObject):
    """A throw view lays an attempt's ball and athlete over a video, and has the zoom follow the athlete."""

    def __init__(self, shell: Shell, video: VideoView) -> None:
        super().__init__(video)
        self._project, self._video = shell.document.project, video
        self._tracks, self._follow = (shell.actions[name] for name in SWITCHES)
        self._attempt: Attempt | None = None
        self._others: Sequence[Overlay] = ()
        self._framed: object = None
        self._tracks.toggled.connect(self._draw)
        self._follow.toggled.connect(self._draw)

    def show(self, attempt: Attempt | None, others: Sequence[Overlay]) -> None:
        """`others` are drawn whatever the switches say."""
        self._attempt, self._others = attempt, others
        self._draw()

    def _draw(self) -> None:
        project, attempt = self._project, self._attempt
        tracks = throw_overlays(project, attempt) if attempt and self._tracks.isChecked() else []
        self._video.set_overlays([*self._others, *tracks])
        framed = project.sightings.standing(attempt) if attempt and self._follow.isChecked() else None
        if framed is not self._framed:  # or each label key would undo the user's own zooming
            self._framed = framed
            self._video.follow(athlete_framing(project, attempt) if attempt and framed else None)
