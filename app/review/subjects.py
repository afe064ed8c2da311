"""All that Review needs to know of a sport: how to name its examples, and where to watch them."""

from typing import Protocol

from app.label.attempt_list import LOOKS
from app.workspace import Shell
from pipeline.store.runs import Sport
from widgets.playhead import clock_text
from widgets.row_list import RowText


class Subjects(Protocol):
    def describe(self, id_: str, verdict: str) -> RowText: ...

    def open(self, ids: list[str], title: str) -> None: ...


class _Attempts:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._project = shell, shell.document.project

    def describe(self, id_: str, verdict: str) -> RowText:
        attempt = self._project.attempts.by_id.get(id_)
        if attempt is None:
            return RowText("Deleted since this run", "", "delete-outline", aside=verdict, aside_tone="model")
        now = f"labelled {attempt.outcome.label.lower()}" if attempt.outcome else "not labelled"
        detail = " · ".join(filter(None, (clock_text(attempt.key_time_s or 0, 2), now, attempt.athlete)))
        name = self._project.recordings.by_id[attempt.recording].name
        return RowText(name, detail, *LOOKS[attempt.outcome], aside=verdict, aside_tone="model")

    def open(self, ids: list[str], title: str) -> None:
        if present := [id_ for id_ in ids if id_ in self._project.attempts.by_id]:
            self._shell.document.reveal_attempts.emit(present, title)


def subjects_of(sport: Sport, shell: Shell) -> Subjects:
    return {Sport.CATCH: _Attempts}[sport](shell)
