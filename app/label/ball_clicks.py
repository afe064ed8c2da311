"""A click on the ball is answered at once with a ring, and corrects the attempt when a worker has followed the ball."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from app.actions import Handlers
from app.label.attempt_list import AttemptList
from app.operations.suggestions import correct_ball
from app.workspace import Shell
from pipeline.catch.attempts import BallMark, Recording
from pipeline.catch.throws import Throw
from pipeline.labelling.drawing import ring_at
from pipeline.labelling.pointing import correction_for
from pipeline.labelling.searching import follow_ball
from pipeline.media.overlays import Badge, Overlay


@dataclass
class _Click:
    recording: Recording
    ball: BallMark
    key: str
    """This is the row that was current."""
    frame_then: int | None
    """Its attempt had this key frame, marked or suggested."""
    may_be_double: bool = True
    throw: Throw | None = None


class BallClicks(QObject):
    """This keeps the clicks whose balls are being followed: the last one on each row, since the user may move on."""

    changed = Signal()
    corrected = Signal(str, str)
    """It carries the row that was clicked in, and the id of the attempt that was corrected."""

    def __init__(self, shell: Shell, attempts: AttemptList, parent: QObject) -> None:
        super().__init__(parent)
        self._shell, self._project, self._list = shell, shell.document.project, attempts
        self._worker = shell.document.ball_worker
        self._clicks: dict[str, _Click] = {}

    @property
    def waiting(self) -> bool:
        return bool(self._clicks)

    def overlays(self, key: str | None) -> list[Overlay]:
        if (click := self._clicks.get(key or "")) is None:
            return []
        return [ring_at(click.recording, click.ball.frame, click.ball.place, True), Badge("Following the ball…")]

    def add(self, key: str, recording: Recording, ball: BallMark) -> None:
        source = self._project.recordings.source(recording.id)
        self._clicks[key] = click = _Click(recording, ball, key, self._frame_of(key))
        task = partial(follow_ball, source, recording.size, ball)
        self._worker.ask(key, task, partial(self._answered, click), partial(self._failed, click))
        QTimer.singleShot(QApplication.doubleClickInterval(), self, partial(self._stays_single, click))
        self.changed.emit()

    def withdraw(self, key: str) -> None:
        """Forget the click on that row, if there is one."""
        if self._clicks.pop(key, None):
            self._worker.drop(key)
            self.changed.emit()

    def handlers(self) -> Handlers:
        """While a click waits, it is the last thing that the user did, and so the thing to undo."""
        return {"undo": self._undo} if self._clicks else {}

    def _undo(self) -> None:
        self.withdraw(next(reversed(self._clicks)))
        self._shell.say("Undone: Mark the ball")

    def shut_down(self) -> None:
        for key in self._clicks:
            self._worker.drop(key)
        self._clicks.clear()

    def _frame_of(self, key: str) -> int | None:
        attempt = self._project.attempts.by_id.get(key)
        return self._project.suggestions.frame(attempt) if attempt else None

    def _stays_single(self, click: _Click) -> None:
        click.may_be_double = False
        self._settle(click)

    def _answered(self, click: _Click, throw: Throw) -> None:
        click.throw = throw
        self._settle(click)

    def _failed(self, click: _Click, cause: str) -> None:
        self.withdraw(click.key)
        self._shell.say(f"The ball could not be followed: {cause}")

    def _settle(self, click: _Click) -> None:
        if click.may_be_double or click.throw is None or self._clicks.get(click.key) is not click:
            return
        self.withdraw(click.key)
        watched = self._project.attempts.by_id.get(click.key)
        was_deleted = watched is None and click.key != click.recording.id
        if was_deleted or self._frame_of(click.key) != click.frame_then:  # the user has since said something newer
            return
        attempts, key_of = self._list.attempts_of(click.recording.id), self._shell.actions.key_text
        correction = correction_for(self._project, click.recording, attempts, watched, click.ball, click.throw)
        if correction is None:
            self._shell.say(
                "No flying ball was found there, so nothing changed. "
                f"If it is the ball, press {key_of('key_frame')} at the touch and click it in that frame."
            )
            return
        attempt = correction.change.attempt
        self._list.keep([attempt.id])
        correct_ball(self._shell.editor, correction)
        self._shell.say(f"The ball is marked, and the key frame is {attempt.key_frame}. {key_of('undo')} undoes it.")
        self.corrected.emit(click.key, attempt.id)
