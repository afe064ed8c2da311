"""These dialogs ask about matches: quality and direction, rules, pitch, video offsets and open data."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from app.dialogs.form import FormDialog
from pipeline.importing.open_matches import PAPER_DATA_URL, OpenMatch, open_matches
from pipeline.soccer import quality
from pipeline.soccer.match import Match, MatchFacts, Pitch
from pipeline.soccer.possessions import Protocol, Rules
from pipeline.soccer.table_units import GRIDS, ORIGINS, PITCH_LIMITS_M, TIME_UNITS_S, UNITS_M, TableUnits
from widgets.fields import number_field
from widgets.parts import button, combo, label
from widgets.text_table import TextTable

_REMOVED = 2
_FRAMES = "frame numbers"
_LONGEST_OFFSET_S = 36000


def ask_directions(parent: QWidget, match: Match, facts: MatchFacts, copies: Iterable[str]) -> Match | None:
    """Show the quality report, with the sentences in `copies`."""
    dialog = FormDialog(parent, f"Quality of {match.name}", quality.summary(facts), "Save")
    dialog.setMinimumWidth(600)
    table = TextTable("Periods")
    table.show_rows(quality.PERIOD_HEADINGS, [quality.period_cells(period) for period in facts.periods])
    dialog.form.addRow(table)
    choices = {}
    for period in facts.periods:
        choices[period.number] = choice = combo("Direction", {quality.attacks(facts, way): way for way in (1, -1)})
        choice.setCurrentIndex(1 if match.directions[period.number] < 0 else 0)
        dialog.add(f"Period {period.number}", choice)
        found = "right" if period.direction > 0 else "left"
        dialog.add("", label(f"The import chose {found}, from {period.direction_basis}.", "muted"))
    dialog.form.addRow(
        label("\n".join([*(facts.notes or ["Nothing was left out."]), *copies, facts.credit]), wrap=True)
    )
    return replace(match, directions={n: c.currentData() for n, c in choices.items()}) if dialog.exec() else None


def ask_rules(parent: QWidget, rules: Rules) -> Rules | None:
    advice = "They apply to every match of the project. Corrected possessions are kept as they are."
    dialog = FormDialog(parent, "Possession rules", advice, "Apply")
    dialog.setMinimumWidth(560)
    names = {"paper: in the final quarter at the end": "paper", "forecast: enters it after the window": "forecast"}
    dialog.add("Protocol", protocol := combo("Protocol", dict(names)))
    protocol.setCurrentIndex(protocol.findData(str(rules.protocol)))
    ranges = {
        "gap_s": ("Longest gap with no owner", 0, 9999, "s"),
        "window_s": ("Feature window", 1, 30, "s"),
        "target_s": ("Target, under paper", 1, 30, "s"),
        "shortest_s": ("Shortest eligible, under paper", 0, 120, "s"),
        "marking_m": ("Marked within", 0, 10, "m"),
    }
    fields = {}
    for name, (text, low, high, unit) in ranges.items():
        fields[name] = number_field(text, getattr(rules, name), low, high, unit)
        dialog.add(text, fields[name])
    if not dialog.exec():
        return None
    return Rules(Protocol(protocol.currentData()), **{name: field.value() for name, field in fields.items()})


def ask_table_units(parent: QWidget) -> TableUnits | None:
    dialog = FormDialog(parent, "Import a tracking table", "How does the table measure the pitch and time?", "Import")
    dialog.add("Pitch length", length := number_field("Length", Pitch().length_m, *PITCH_LIMITS_M, "m"))
    dialog.add("Pitch width", width := number_field("Width", Pitch().width_m, *PITCH_LIMITS_M, "m"))
    dialog.add("Measured from", origin := combo("Origin", {name: name for name in ORIGINS}))
    scales = {name: TableUnits(unit=name) for name in UNITS_M}
    scales |= {f"a grid of {along:g} × {across:g}": TableUnits(grid=(along, across)) for along, across in GRIDS}
    dialog.add("Positions in", scale := combo("Unit", {name: name for name in scales}))
    dialog.add("From goal to goal runs", axis := combo("Axis", {"x": False, "y": True}))
    clocks: dict[str, object] = {"whatever fits the pace of play": None, **TIME_UNITS_S, _FRAMES: None}
    dialog.add("Times in", clock := combo("Time unit", clocks))
    dialog.add("Frame rate", rate := number_field("Frame rate", 25, 0.1, 1000, "Hz"))
    rate.setEnabled(False)
    frame_numbers_at = list(clocks).index(_FRAMES)
    clock.currentIndexChanged.connect(lambda index: rate.setEnabled(index == frame_numbers_at))
    if not dialog.exec():
        return None
    return replace(
        scales[scale.currentData()],
        pitch=Pitch(length.value(), width.value()),
        origin=origin.currentData(),
        swap_axes=axis.currentData(),
        tick_s=1 / rate.value() if rate.isEnabled() else clock.currentData(),
    )


def ask_video_offsets(parent: QWidget, match: Match, preview: Callable[[float], None]) -> Match | None:
    """`preview` is given each time that the user tries."""
    advice = "How many seconds into the video does each period kick off? The video shows the time that you enter."
    dialog = FormDialog(parent, "Match video", advice, "Save")
    fields = {
        number: number_field("Offset", match.video_offsets_s.get(number, 0), -_LONGEST_OFFSET_S, _LONGEST_OFFSET_S, "s")
        for number in match.directions
    }
    for number, field in fields.items():
        dialog.add(f"Period {number}", field)
        field.valueChanged.connect(preview)
    remove = dialog.buttons.addButton("Remove the video", QDialogButtonBox.ButtonRole.ResetRole)
    remove.clicked.connect(lambda: dialog.done(_REMOVED))
    if (answer := dialog.exec()) == _REMOVED:
        return replace(match, video="")
    return replace(match, video_offsets_s={n: field.value() for n, field in fields.items()}) if answer else None


def ask_open_matches(parent: QWidget) -> list[OpenMatch]:
    advice = "Public matches, downloaded from their owners. A Sportec match is about 400 MB."
    dialog, offered = FormDialog(parent, "Get open matches", advice, "Download"), open_matches()
    choices, credit = QListWidget(), label(role="muted", wrap=True)
    choices.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    choices.addItems([match.title for match in offered])
    choices.currentRowChanged.connect(lambda row: credit.setText(offered[row].credit))
    choices.setCurrentRow(0)
    choices.setFocus(Qt.FocusReason.OtherFocusReason)
    paper = button("The soccer paper's own data, on figshare", lambda: QDesktopServices.openUrl(QUrl(PAPER_DATA_URL)))
    paper.setAutoDefault(False)
    for part in (choices, credit, paper):
        dialog.form.addRow(part)
    return [offered[index.row()] for index in choices.selectedIndexes()] if dialog.exec() else []
