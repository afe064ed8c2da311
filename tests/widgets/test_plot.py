from PySide6.QtWidgets import QApplication

from widgets.plot import LinePlot
from widgets.theme import apply_theme


def test_a_change_of_theme_leaves_the_axis_numbers_as_they_are(qtbot):
    apply_theme("dark")
    qtbot.addWidget(plot := LinePlot("Epoch", "Loss", {"Validation": "accent"}))
    plot.show_line("Validation", [1, 2], [0.64, 0.59])
    plot.show()
    QApplication.processEvents()
    apply_theme("light")
    assert plot.getPlotItem().getAxis("left").autoSIPrefixScale == 1
