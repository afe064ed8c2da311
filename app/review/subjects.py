"""Subjects tell Review all that it needs to know of a sport: how to name its examples, and where to watch them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from app.label.attempt_list import LOOKS
from app.replay.possession_list import describe_possession
from app.review.catch_explanation import CatchExplanationDialog
from app.workspace import Shell
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.tasks import CATCHES, POSSESSIONS
from pipeline.tasks.possessions import split_id
from widgets.playhead import clock_text
from widgets.row_list import RowText


class Subjects(Protocol):
    """Subjects are one run's examples, as the window lists, plays and explains them."""

    def describe(self, prediction: Prediction) -> RowText: ...

    def open(self, ids: list[str], title: str) -> None: ...

    def explain(self, prediction: Prediction) -> None: ...


class _Attempts:
    def __init__(self, shell: Shell, run: Run) -> None:
        self._shell, self._project, self._run = shell, shell.document.project, run

    def describe(self, prediction: Prediction) -> RowText:
        attempt, verdict = self._project.attempts.by_id.get(prediction.item), CATCHES.verdict(prediction)
        if attempt is None:
            return RowText("Deleted since this run", "", "delete-outline", aside=verdict, aside_tone="model")
        now = f"labelled {attempt.outcome.label.lower()}" if attempt.outcome else "not labelled"
        moved = "" if CATCHES.stands(self._project, attempt, prediction) else "moved since"
        detail = " · ".join(filter(None, (clock_text(attempt.key_time_s or 0, 2), moved, now, attempt.athlete)))
        name = self._project.recordings.by_id[attempt.recording].name
        return RowText(name, detail, *LOOKS[attempt.outcome], aside=verdict, aside_tone="model")

    def open(self, ids: list[str], title: str) -> None:
        if present := [id_ for id_ in ids if id_ in self._project.attempts.by_id]:
            self._shell.document.reveal_attempts.emit(present, title)

    def explain(self, prediction: Prediction) -> None:
        if prediction.item in self._project.attempts.by_id:
            CatchExplanationDialog(self._shell, self._run, prediction).show()
        else:
            self._shell.say("That attempt has been deleted since this run.")


class _Possessions:
    def __init__(self, shell: Shell, run: Run) -> None:
        self._shell, self._project, self._run = shell, shell.document.project, run

    def describe(self, prediction: Prediction) -> RowText:
        """The outcome that it shows is under the run's rules, so it is the one that was scored."""
        possession = POSSESSIONS.find(self._project, self._run.id, prediction.item)
        verdict = POSSESSIONS.verdict(prediction)
        if possession is None:
            return RowText("Changed since this run", "", "delete-outline", aside=verdict, aside_tone="model")
        text = describe_possession(self._project, possession, verdict)
        _, offset_s = split_id(prediction.item)
        title = f"{text.title}, from {offset_s:g} s in" if offset_s else text.title
        return replace(text, title=title, detail=self._project.matches.by_id[possession.span.match].name)

    def open(self, ids: list[str], title: str) -> None:
        possession_ids = dict.fromkeys(map(POSSESSIONS.item_id, ids))
        if present := [id_ for id_ in possession_ids if self._project.matches.possession(id_)]:
            self._shell.document.open_scored_possessions.emit(present, title, self._run.id)

    def explain(self, prediction: Prediction) -> None:
        if POSSESSIONS.still_stands(self._project, prediction):
            self._shell.document.explain_possession.emit(prediction, POSSESSIONS.item_id(prediction.item))
        else:
            self._shell.say("That possession has changed since this run. Train again to explain it.")


_SUBJECTS: dict[Sport, Callable[[Shell, Run], Subjects]] = {CATCHES.sport: _Attempts, POSSESSIONS.sport: _Possessions}


def subjects_of(run: Run, shell: Shell) -> Subjects:
    return _SUBJECTS[run.sport](shell, run)
