"""The overview shows the balance of the data set: classes, subclasses, athletes, locations and backgrounds."""

from collections import Counter

from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from pipeline.catch.attempts import Outcome
from pipeline.reports.catch_rates import Performance, attempts_of_kind, has_real_attempts
from pipeline.store.project import Project
from widgets.bar_chart import BarChart
from widgets.parts import button, card, column, label, row, scrolling

_FACETS = ("subclass", "athlete", "location", "background")
_MOST = 20


class OverviewDialog(QDialog):
    """The dialog counts the attempts by outcome and by each facet."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        simulated = bool(project.attempts.by_id) and not has_real_attempts(project)
        self.setWindowTitle("Data set overview (simulated)" if simulated else "Data set overview")
        self.resize(900, 600)
        performance = Performance(project, simulated)
        counts = Counter(attempt.outcome for attempt in attempts_of_kind(project, simulated))
        charts = {"Outcome": {**{outcome.label: counts[outcome] for outcome in Outcome}, "Not labelled": counts[None]}}
        for facet in _FACETS:
            rates = {name: tally.confirmed for name, tally in performance.by(facet).items() if tally.confirmed}
            largest = sorted(rates, key=lambda name: -len(rates[name]))[:_MOST]
            title = facet.capitalize()
            if len(rates) > _MOST:
                title += f": the {_MOST} largest of {len(rates)}"
            charts[title] = {f"{name} ({rates[name].value:.0%} caught)": len(rates[name]) for name in largest}
        grid = QGridLayout()
        for position, (title, values) in enumerate(charts.items()):
            chart = BarChart(title, "{:,.0f}")
            chart.show_values(values)
            grid.addWidget(card(title, chart, None), *divmod(position, 2))
        advice = "A group with nearly all catches, or nearly all drops, lets a model tell the outcome from the group."
        charts_area = scrolling(column(grid, None))
        self.setLayout(
            column(
                charts_area,
                row(label(advice, "muted"), None, button("Close", self.accept)),
                grow=charts_area,
                margin=12,
            )
        )
