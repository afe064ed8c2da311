"""The Data card shows what data a model would train on. It is counted on a thread, since a season's takes seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.workspace import Shell
from models.catalogue import ModelSpec
from models.examples import Examples
from models.options import Settings
from models.training import what_is_missing
from pipeline.latest import LatestWorker
from pipeline.reports.catch_rates import why_not_counted
from pipeline.store.project import Project
from pipeline.store.runs import Sport
from widgets.parts import button, card, column, label, row
from widgets.text_table import TextTable


@dataclass(frozen=True)
class _Count:
    request: int
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    notes: list[str]
    missing: str


class DataCard(QWidget):
    """The card counts each class's examples and groups, and says what is left out."""

    counted = Signal(str)
    """The signal carries what is missing before training can start, if anything is."""
    _arrived = Signal(object)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._root = shell.document.project.root
        self._request = self._answered = 0
        self.counts, self._notes = TextTable("Training data"), label(role="muted", wrap=True)
        self._overview = button("Data set overview…", shell.actions["overview"].trigger, "chart-bar")
        self.setLayout(column(card("Data", self.counts, self._notes, None, row(self._overview, None))))
        self._worker = LatestWorker(
            "counts", lambda cause: self._arrived.emit(_Count(self._request, (), [], [], cause))
        )
        self._arrived.connect(self._show)

    @property
    def counting(self) -> bool:
        return self._answered != self._request

    def count(self, spec: ModelSpec, settings: Settings) -> None:
        self._request += 1
        self._overview.setVisible(spec.task.has_overview)
        self.counts.setEnabled(False)
        self._worker.submit(self._count(self._request, spec, settings))

    def shut_down(self) -> None:
        self._worker.close()

    def _count(self, request: int, spec: ModelSpec, settings: Settings) -> Iterator[None]:
        with Project(self._root, writable=False) as project:
            examples = spec.examples(project, settings)
            not_counted = why_not_counted(project, examples.simulated) if spec.task.sport is Sport.CATCH else ""
        yield
        header = "Class", "Count", "Share", examples.group_name.capitalize()
        rows = [(spec.task.classes[value].capitalize(), *_cells(examples, value)) for value in (1, 0)]
        notes = [*(note.text for note in examples.notes), *examples.problems]
        if examples.simulated:
            notes.insert(0, "Simulated data: scores will show only that the code works.")
        missing = what_is_missing(spec, settings, examples) or ""
        notes = [] if missing else notes  # what is missing repeats them
        self._arrived.emit(_Count(request, header, rows, [*notes, not_counted] if not_counted else notes, missing))

    def _show(self, count: _Count) -> None:
        if count.request == self._request:
            self._answered = count.request
            self.counts.show_rows(count.header, count.rows)
            self.counts.setEnabled(True)
            self._notes.setText("\n".join(count.notes))
            self._notes.setVisible(bool(count.notes))
            self.counted.emit(count.missing)


def _cells(examples: Examples, value: int) -> tuple[str, str, str]:
    groups = [group for group, of in zip(examples.groups, examples.labels.tolist(), strict=True) if of == value]
    return f"{len(groups):,}", f"{len(groups) / max(len(examples.labelled), 1):.0%}", f"{len(set(groups)):,}"
