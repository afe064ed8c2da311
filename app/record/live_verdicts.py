"""Asking the inference worker about each throw: once while it is recorded, and once when it is filed."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from app.workspace import Shell
from pipeline.catch.suggesting import Verdict
from pipeline.rig.throw_log import Throw, ThrowLog
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import CATCHES


class LiveVerdicts(QObject):
    """It writes the answers into the log of throws, and then emits `heard`."""

    heard = Signal()

    def __init__(self, shell: Shell, log: ThrowLog, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._project, self._say, self._log = shell.document, shell.document.project, shell.say, log
        self._worker = shell.document.verdict_worker

    def run_in_use(self) -> Run | None:
        return self._project.runs.fitting(CATCHES.sport, self._log.simulated)

    def warm_up(self) -> None:
        task = "models.catch.verdicts:warm_up"
        self._worker.ask("warm up", task, self._project.root, on_answer=lambda _: None, on_error=self._say)

    def ask_early(self, throw: Throw, run: Run) -> None:
        task, heard = "models.catch.verdicts:judge_growing_take", partial(self._hear, throw.id, final=False)
        root = self._project.root
        self._worker.ask(f"early {throw.id}", task, root, run, throw.id, on_answer=heard, on_error=self._say)

    def ask_final(self, throw: Throw) -> None:
        """It finds the key frame, so it is asked even without a model."""
        judged, failed = partial(self._judged, throw.id), partial(self._failed, throw.id)
        task = "models.catch.verdicts:judge_take"
        self._worker.ask(throw.id, task, self._project.root, throw.id, on_answer=judged, on_error=failed)

    def _judged(self, attempt_id: str, verdict: Verdict) -> None:
        verdict.store(self._project)
        if changes := self._log.confirm_key_frame(attempt_id, self._document.preferences.author):
            self._document.attempts_changed.emit(changes)
        self._hear(attempt_id, verdict.prediction, final=True)
        self._document.suggestions_changed.emit([attempt_id])

    def _failed(self, attempt_id: str, cause: str) -> None:
        self._say(f"No verdict: {cause}")
        self._hear(attempt_id, None, final=True)

    def _hear(self, attempt_id: str, prediction: Prediction | None, final: bool) -> None:
        self._log.hear(attempt_id, prediction, final)
        self.heard.emit()
