"""The Athletes page shows athletes' catch rates. Every number opens its clips."""

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTableWidget

from app.actions import Handlers
from app.operations.export_options import ExportOptions
from app.review.athlete_pdf import headline
from app.workspace import Shell
from pipeline.files import safe_name
from pipeline.reports.catch_rates import (
    FACETS,
    FEW,
    HEADER,
    Performance,
    Tally,
    athlete_names,
    attempts_of_kind,
    cells,
    weakest,
)
from widgets.empty_view import EmptyView
from widgets.parts import ElidedLabel, button, card, column, combo, holder, label, refill, row, scrolling
from widgets.quadrant_figure import QuadrantFigure
from widgets.text_table import TextTable
from widgets.trend import Trend


class AthletesPage(QStackedWidget):
    """The page shows each athlete's catch rates, and leads to the attempts behind them."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._document, self._project = shell, shell.document, shell.document.project
        self._rows: dict[str, Tally] = {}
        self.athlete, self.data = combo("Athlete", {}, self._choose_athlete), combo("Data", {}, self._reload)
        self.facet = combo("Split by", {f"By {name}": name for name in FACETS}, self._show_table)
        for choice in (self.athlete, self.data, self.facet):
            choice.setMinimumWidth(150)
        self.headline = ElidedLabel("title")
        self.figure, self.trend, self.table = QuadrantFigure(), Trend(), TextTable("Catch rates", 500)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectItems)
        self.drill = button("", self._drill, "target")
        exports = [
            button(text, handler) for text, handler in (("PDF…", self._pdf), ("CSV…", self._csv), ("Reel…", self._reel))
        ]
        exports[-1].setToolTip("The clips of the chosen cell, or all of them, as one video")
        quadrants = card(
            "Confirmed rates around the chest, seen from the machine", self.figure, self.drill, grow=self.figure
        )
        trend = card("By session: ● confirmed, with its 95 % interval; □ model", self.trend, grow=self.trend)
        trend.setFixedHeight(200)
        left = holder(column(quadrants, trend, grow=quadrants))
        left.setFixedWidth(420)
        hint = label(
            f"Enter or a double-click on a cell plays it. “Few” is under {FEW} attempts: too few to trust. "
            "The model counts only attempts that nobody has labelled.",
            "muted",
            wrap=True,
        )
        listed = scrolling(column(self.table, None))
        right = card("", row(self.facet, hint, grow=hint), listed, grow=listed)
        body = row(left, right, grow=right)
        self._content = holder(
            column(row(self.athlete, self.data, self.headline, *exports, grow=self.headline), body, grow=body)
        )
        self.addWidget(
            EmptyView(
                "account-group-outline",
                "No attempts yet",
                "Label catches and drops, and each athlete's rates appear here.",
            )
        )
        self.addWidget(self._content)
        self.table.activated.connect(self._open_cell)
        self.figure.chosen.connect(lambda name: self._open(self._performance.quadrants[name], name.capitalize()))
        self.trend.chosen.connect(lambda name: self._open(self._performance.by("session")[name], name))
        for changed in (self._document.attempts_changed, self._document.runs_changed):
            changed.connect(self._reload)

    def handlers(self) -> Handlers:
        return {"export_report": self._pdf, "export_reel": self._reel} if self._project.attempts.by_id else {}

    def showEvent(self, _: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if not self.isVisible():
            return
        kinds = [kind for kind in (False, True) if attempts_of_kind(self._project, kind)]
        self.setCurrentIndex(1 if kinds else 0)
        refill(self.data, {"Simulated" if kind else "Real": kind for kind in kinds})
        self.data.setVisible(len(kinds) > 1)
        names = athlete_names(attempts_of_kind(self._project, bool(self.data.currentData()))).values()
        refill(self.athlete, {"All athletes": "", **{name: name for name in sorted(names, key=str.casefold)}})
        self._show()

    def _choose_athlete(self) -> None:
        if self.athlete.currentData() and self.facet.currentData() == "athlete":
            self.facet.setCurrentIndex(self.facet.findData("session"))
        self._show()

    def _show(self) -> None:
        self._performance = performance = Performance(
            self._project, bool(self.data.currentData()), self.athlete.currentData()
        )
        self.headline.setText(headline(performance))
        self.figure.show_quadrants(quadrants := performance.quadrants)
        self.trend.show_sessions(performance.by("session"))
        self._weakest = weakest(quadrants)
        self.drill.setText(
            f"Drill the weakest: {self._weakest}" if self._weakest else "Quadrants come from a drill in Record"
        )
        self.drill.setEnabled(self._weakest is not None)
        self._show_table()

    def _show_table(self) -> None:
        facet = self.facet.currentData()
        self._rows = self._performance.by(facet)
        rows = [(name, *(text for text, _ in cells(tally))) for name, tally in self._rows.items()]
        self.table.show_rows((facet.capitalize(), *HEADER), rows)

    def _behind(self, index: QModelIndex) -> tuple[list[str], str]:
        name, tally = list(self._rows.items())[index.row()]
        if index.column() == 0:
            return _everything(tally), name
        _text, ids = cells(tally)[index.column() - 1]
        heading, _, _remark = HEADER[index.column() - 1].partition(" (")
        return ids, f"{name}: {heading.lower()}"

    def _open_cell(self, index: QModelIndex) -> None:
        ids, title = self._behind(index)
        if ids:
            self._document.reveal_attempts.emit(ids, title)

    def _open(self, tally: Tally, title: str) -> None:
        if ids := _everything(tally):
            self._document.reveal_attempts.emit(ids, title)

    def _drill(self) -> None:
        self._document.plan_drill.emit(self.athlete.currentData(), self._weakest)

    def _pdf(self) -> None:
        self._export_report(safe_name(f"{self._performance.athlete or 'report'}.pdf"))

    def _csv(self) -> None:
        self._export_report("rates.csv")

    def _export_report(self, file_name: str) -> None:
        options = ExportOptions(athlete=self._performance.athlete or None, simulated=self._performance.simulated)
        self._shell.export("athletes", options, file_name)

    def _reel(self) -> None:
        chosen = self.table.selectedIndexes()
        if chosen:
            ids, _title = self._behind(chosen[0])
        else:
            ids = _everything(self._performance.total)
        self._shell.export("reel", ExportOptions(keys=ids))


def _everything(tally: Tally) -> list[str]:
    return [id_ for ids in tally.lists for id_ in ids]
