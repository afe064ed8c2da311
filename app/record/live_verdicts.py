"""The inference worker is asked about each throw: once while it is recorded, and once when it is filed."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from app.operations import model_tasks
from app.operations.recording import file_verdict
from app.operations.work import as_it_is
from app.workspace import Shell
from pipeline.catch.throws import Fate
from pipeline.labelling.suggesting import JudgedTake
from pipeline.rig.throw_log import Throw, ThrowLog
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import CATCHES


class LiveVerdicts(QObject):
    """Live verdicts are written into the log of throws, and then `heard` is emitted."""

    heard = Signal()

    def __init__(self, shell: Shell, log: ThrowLog, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._project, self._say, self._log = shell.document, shell.document.project, shell.say, log
        self._worker = shell.document.verdict_worker

    def run_in_use(self) -> Run | None:
        return self._project.runs.fitting(CATCHES.sport, self._log.simulated)

    def warm_up(self) -> None:
        self._worker.ask("warm up", partial(model_tasks.warm_up_verdicts, self._project.root), as_it_is, self._say)

    def ask_early(self, throw: Throw, run: Run | None) -> None:
        task = partial(model_tasks.judge_growing_take, self._project.root, run, throw.id)
        self._worker.ask(f"early {throw.id}", task, partial(self._hear_early, throw.id), self._say)

    def ask_final(self, throw: Throw) -> None:
        """It finds the key frame, so it is asked even without a model."""
        task = partial(model_tasks.judge_take, self._project.root, throw.id)
        self._worker.ask(throw.id, task, partial(self._judged, throw.id), partial(self._failed, throw.id))

    def _hear_early(self, attempt_id: str, verdict: Prediction | Fate | None) -> None:
        if isinstance(verdict, Fate):
            self._log.see(attempt_id, verdict)
            self.heard.emit()
        else:
            self._hear(attempt_id, verdict, final=False)

    def _judged(self, attempt_id: str, judged: JudgedTake) -> None:
        file_verdict(self._document.editor, self._log, attempt_id, judged)
        self._hear(attempt_id, judged.prediction, final=True)

    def _failed(self, attempt_id: str, cause: str) -> None:
        self._say(f"No verdict: {cause}")
        self._hear(attempt_id, None, final=True)

    def _hear(self, attempt_id: str, prediction: Prediction | None, final: bool) -> None:
        self._log.hear(attempt_id, prediction, final)
        self.heard.emit()
