"""Learning curves show whether a training is still improving."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from models.catalogue import ModelSpec
from models.learner import Epoch
from widgets.empty_view import EmptyView
from widgets.parts import column, holder, label, row
from widgets.plot import LinePlot
from widgets.theme import Tone

_LINES: dict[str, Tone] = {"Training": "muted", "Validation": "accent"}
_READING = "Validation is on examples kept aside: a wide gap between the lines means learning by heart."
_EXPERTS = "This model blends a few small classifiers, its experts, and each point adds one."


class Curves(QStackedWidget):
    """The curves plot loss and balanced accuracy, on training and on validation data."""

    def __init__(self) -> None:
        super().__init__()
        self.loss, self._accuracy = LinePlot("", "Loss", _LINES), LinePlot("", "Balanced accuracy", _LINES, (0, 1))
        self._caption, plots = label(role="muted", wrap=True), row(self.loss, self._accuracy)
        advice = "They grow here as a model trains, and show whether it is still improving."
        self.addWidget(EmptyView("chart-bell-curve-cumulative", "No learning curves yet", advice))
        self.addWidget(holder(column(plots, self._caption, grow=plots)))

    def show_epochs(self, whose: str, spec: ModelSpec, epochs: Sequence[Epoch]) -> None:
        self.setCurrentIndex(1 if epochs else 0)
        numbers, is_network = [epoch.number for epoch in epochs], any(each.name == "epochs" for each in spec.options)
        self.loss.show_line("Training", numbers, [epoch.loss for epoch in epochs])
        self.loss.show_line("Validation", numbers, [epoch.validation_loss for epoch in epochs])
        self._accuracy.show_line("Training", numbers, [epoch.accuracy for epoch in epochs])
        self._accuracy.show_line("Validation", numbers, [epoch.validation_accuracy for epoch in epochs])
        for plot in (self.loss, self._accuracy):
            plot.name_x("Epoch" if is_network else "Experts in the blend")
            plot.count_along_x(len(epochs))
        self._caption.setText(
            f"Curves of {whose}. {_READING}" if is_network else f"Curves of {whose}. {_EXPERTS} {_READING}"
        )
