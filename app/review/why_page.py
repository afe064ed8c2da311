"""The Why page shows what a run's model relies on, and the examples that surprised it most."""

from PySide6.QtWidgets import QWidget

from app.dialogs.messages import tell_problems
from app.operations import learning
from app.review.subjects import subjects_of
from app.workspace import Shell
from models import findings
from models.explaining import RunExplanation, saved_explanation
from models.report import Report
from models.tasks import LEARNING_TASKS
from pipeline.store.runs import Prediction, Run
from widgets.bar_chart import BarChart
from widgets.parts import button, card, clear, column, holder, label, row, scrolling
from widgets.row_list import RowList, RowText


class WhyPage(QWidget):
    """The page shows the shares of a run's SHAP values above its most confident mistakes."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._project = shell, shell.document.project
        self._about, self._meanings = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.explain = button("Explain this run", self._start, "lightbulb-outline")
        self._charts = row(spacing=24)
        self._titles = [label(role="heading") for _ in range(2)]
        self.lists = [RowList("Surprises", self._describe, "It got none of these wrong.") for _ in range(2)]
        for rows in self.lists:
            rows.setMinimumHeight(135)
            rows.activated.connect(lambda _: self.explain_chosen())
        relies = card(
            "What it relies on", row(self._about, self.explain, grow=self._about), self._charts, self._meanings
        )
        surprises = row(
            *(card("", title, rows, grow=rows) for title, rows in zip(self._titles, self.lists, strict=True))
        )
        self.setLayout(column(scrolling(column(relies, surprises, grow=surprises))))

    def show_run(self, run: Run, report: Report) -> None:
        self._run, self._report, self._subjects = run, report, subjects_of(run, self._shell)
        self._rows = {report.ids[row]: row for row in report.held_out}
        for value, (title, rows) in enumerate(zip(self._titles[::-1], self.lists[::-1], strict=True)):
            title.setText(f"Most surprising: really {LEARNING_TASKS[run.sport].classes[value]}. Enter shows why")
            rows.set_keys([report.ids[row] for row in findings.surprises(report, value)])
        self._show_shares()

    def _prediction(self, key: str) -> Prediction:
        return self._report.prediction(self._rows[key], self._run.id)

    def _describe(self, key: str) -> RowText:
        return self._subjects.describe(self._prediction(key))

    def explain_chosen(self) -> None:
        if filled := [rows for rows in self.lists if rows.keys]:
            rows = next((rows for rows in filled if rows.hasFocus()), filled[0])
            self._subjects.explain(self._prediction(rows.current or rows.keys[0]))

    def _start(self) -> None:
        work = learning.explain_run(self._project.root, self._run)
        if not any(job.title == work.title for job in self._shell.jobs.active):
            self._shell.start(work, self._explained)

    def _explained(self, summary: RunExplanation) -> None:
        self._show_shares()
        tell_problems(self._shell.window, "The run is explained without some of its examples", summary.problems)

    def _show_shares(self) -> None:
        clear(self._charts)
        summary = saved_explanation(self._project, self._run)
        self.explain.setVisible(summary is None)
        self._meanings.setVisible(summary is not None)
        if summary is None:
            self._about.setText("SHAP shares out each prediction among the model's inputs. It takes about a minute.")
            return
        kind = LEARNING_TASKS[self._run.sport].sample_name
        self._about.setText(f"Shares of the final model's absolute SHAP values, over {summary.examples} {kind}.")
        charts: dict[str, dict[str, float]] = {}
        for group, share in summary.percent.items():
            side, _, name = group.rpartition(": ")
            charts.setdefault(side or "Inputs", {})[name] = share
        for title, shares in charts.items():
            chart = BarChart(title, "{:.1f} %", findings.meaning_of)
            chart.show_values(dict(sorted(shares.items(), key=lambda item: -item[1])), max(summary.percent.values()))
            self._charts.addWidget(holder(column(label(title, "heading"), chart, None)), 1)
        names = dict.fromkeys(name for shares in charts.values() for name in shares)
        self._meanings.setText("\n".join(f"{name}: {findings.meaning_of(name)}" for name in names))
