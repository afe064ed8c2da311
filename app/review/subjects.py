"""All that Review needs to know of a sport: how to name its examples, and where to watch them."""

from dataclasses import replace
from typing import Protocol

from app.label.attempt_list import LOOKS
from app.replay.possession_list import describe_possession
from app.review.catch_explanation import CatchExplanationDialog
from app.workspace import Shell
from models.report import Report
from models.zone.examples import rules_for, split_id
from pipeline.store.runs import Run, Sport
from widgets.playhead import clock_text
from widgets.row_list import RowText


class Subjects(Protocol):
    def describe(self, id_: str, verdict: str) -> RowText: ...

    def open(self, ids: list[str], title: str) -> None: ...

    def explain(self, run: Run, id_: str) -> None: ...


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

    def explain(self, run: Run, id_: str) -> None:
        if id_ in self._project.attempts.by_id:
            CatchExplanationDialog(self._shell, run, id_).show()


class _Possessions:
    def __init__(self, shell: Shell, report: Report) -> None:
        self._document, self._project = shell.document, shell.document.project
        self._rules = rules_for(self._project, report.settings)
        """The run's, so that an outcome in a list is the one that was scored."""

    def _present(self, ids: list[str]) -> list[str]:
        return [
            id_ for id_ in dict.fromkeys(split_id(each)[0] for each in ids) if self._project.matches.possession(id_)
        ]

    def describe(self, id_: str, verdict: str) -> RowText:
        possession_id, offset_s = split_id(id_)
        possession = self._project.matches.possession(possession_id, self._rules)
        if possession is None:
            return RowText("Changed since this run", "", "delete-outline", aside=verdict, aside_tone="model")
        text = describe_possession(self._project, possession, verdict)
        title = text.title + f", from {offset_s:g} s in" * bool(offset_s)
        return replace(text, title=title, detail=self._project.matches.by_id[possession.span.match].name)

    def open(self, ids: list[str], title: str) -> None:
        if present := self._present(ids):
            self._document.reveal_possessions.emit(present, title)

    def explain(self, run: Run, id_: str) -> None:
        for present in self._present([id_]):
            self._document.explain_possession.emit(run, present)


def subjects_of(run: Run, report: Report, shell: Shell) -> Subjects:
    return _Attempts(shell) if run.sport is Sport.CATCH else _Possessions(shell, report)
