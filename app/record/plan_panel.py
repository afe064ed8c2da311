"""The plan says who is catching, which pass they get, and what the drill is."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QCompleter, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from app.dialogs.form import FormDialog
from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.rig.drill import MAX_THROWS, Drill, DrillPlan
from pipeline.rig.presets import presets, save_presets
from pipeline.rig.setup import INTERVALS_S, Limits, RigSetup
from pipeline.rig.takes import PendingTake
from pipeline.store.project import Project
from pipeline.texts import distinct, folded
from widgets.fields import number_field
from widgets.parts import FieldLabel, button, card, column, combo, editable_combo, refill, row, scrolling

_PASS_FIELDS = {
    "distance_m": ("Distance", "m"),
    "speed_m_s": ("Speed", "m/s"),
    "elevation_deg": ("Elevation", "°"),
    "azimuth_deg": ("Azimuth", "°"),
    "spin_rpm": ("Spin", "rpm"),
}


def _form(fields: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setVerticalSpacing(4)
    for name, field in fields.items():
        form.addRow(FieldLabel(name, field, "muted"), field)
    return form


class PlanPanel(QWidget):
    """The panel holds the fields from which the next take's details and the next drill's plan are read."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._spellings: dict[str, str] = {}
        self.athlete = editable_combo("Athlete")
        # Names are offered in a list, so “Al” stays “Al” unless “Alex” is chosen.
        roster_names = QCompleter(self.athlete.model(), self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self.athlete.setCompleter(roster_names)
        self._places = {
            name: QLineEdit(project.settings.get(f"last {name}", "")) for name in ("location", "background")
        }
        self.preset = combo("Preset", {}, self._show_preset)
        ranges = Limits().ranges
        self.pass_fields = {n: number_field(text, 0, *ranges[n], unit, 1) for n, (text, unit) in _PASS_FIELDS.items()}
        self.throws, self.turn = (
            number_field("Throws", 20, 1, MAX_THROWS, "", 0),
            number_field("Turn", 5, 1, 999, "throws", 0),
        )
        self.interval = number_field("Interval", 8, *INTERVALS_S, "s", 1)
        self.reach = number_field("Reach", 0.6, 0.1, 2, "m", 1)
        self.who = combo("Athletes", {"This athlete": False, "Roster in turn": True})
        targets: dict[str, object] = {"Chest": "", "Four quadrants": "+".join(QUADRANTS)}
        self.target = combo("Target", targets | {name.capitalize(): name for name in QUADRANTS})
        who = _form({name.capitalize(): field for name, field in self._places.items()})
        roster = button("Roster…", self.edit_roster)
        who.insertRow(0, row(self.athlete, roster, grow=self.athlete))
        passes = _form({text: self.pass_fields[name] for name, (text, _) in _PASS_FIELDS.items()})
        passes.insertRow(0, row(self.preset, button("Save…", self.save_preset), grow=self.preset))
        drill = {"Throws": self.throws, "Every": self.interval, "For": self.who, "A turn is": self.turn}
        drill |= {"Aim at": self.target, "Reach": self.reach}
        pass_card, drill_card = card("Pass", passes), card("Drill", _form(drill))
        self.setLayout(column(scrolling(column(card("Athlete", who), pass_card, drill_card, None, spacing=6))))
        self.setFixedWidth(270)
        self._fixed_in_drill = self.athlete, roster, pass_card, drill_card
        numbers = *self.pass_fields.values(), self.throws, self.turn, self.interval, self.reach
        for field in (*numbers, self.athlete, self.preset, self.who, self.target):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.installEventFilter(self)
        self._offer()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """The wheel scrolls the panel. It never turns the machine because the pointer passed over a field."""
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True

    def show_drill(self, drill: Drill | None) -> None:
        """A drill keeps the settings that it started with."""
        for part in self._fixed_in_drill:
            part.setEnabled(drill is None)
        if drill and self.athlete.currentText() != drill.coming.athlete:
            self.athlete.setCurrentText(drill.coming.athlete)

    @property
    def _roster(self) -> list[str]:
        return self._project.settings.get("roster", [])

    def _offer_roster(self) -> None:
        self._spellings = {folded(name): name for name in self._roster}
        refill(self.athlete, {name: name for name in self._roster})

    @property
    def _athlete_name(self) -> str:
        """Return the name as typed or, for someone on the roster, as it is spelt there."""
        typed = self.athlete.currentText().strip()
        return typed if self.athlete.findText(typed) >= 0 else self._spellings.get(folded(typed), typed)

    def _offer(self) -> None:
        self._offer_roster()
        refill(self.preset, {each.name: each.name for each in presets(self._project)})
        self._show_preset()

    def use_rig(self, setup: RigSetup) -> None:
        for name, field in self.pass_fields.items():
            field.setRange(*setup.limits.ranges[name])
        self.interval.setValue(setup.timing.interval_s)
        self._show_preset()

    def _show_preset(self) -> None:
        chosen = presets(self._project)[self.preset.currentIndex()]
        for name, field in self.pass_fields.items():
            field.setValue(getattr(chosen, name))

    @property
    def aimed(self) -> Pass:
        values: dict[str, Any] = {name: field.value() for name, field in self.pass_fields.items()}
        return Pass(self.preset.currentText(), **values)

    def next_take(self, setup: RigSetup) -> PendingTake:
        location = self._places["location"].text().strip()
        background = self._places["background"].text().strip()
        area = setup.receiver.region
        return PendingTake(self.aimed, self._athlete_name, location, background, setup.simulated, receiver_area=area)

    def drill(self) -> DrillPlan:
        takes_turns = self.who.currentData() and self._roster
        athletes = self._roster if takes_turns else [self._athlete_name]
        quadrants = list(filter(None, self.target.currentData().split("+")))
        throws, turn = round(self.throws.value()), round(self.turn.value())
        return DrillPlan(self.aimed, throws, self.interval.value(), athletes, turn, quadrants, self.reach.value())

    def aim_at(self, athlete: str, quadrant: str) -> None:
        self.athlete.setCurrentText(athlete)
        self.who.setCurrentIndex(0)
        self.target.setCurrentIndex(self.target.findData(quadrant))

    def remember(self) -> None:
        for name, field in self._places.items():
            if field.text().strip() != self._project.settings.get(f"last {name}", ""):
                self._project.settings.set(f"last {name}", field.text().strip())

    def edit_roster(self) -> None:
        dialog = FormDialog(self, "Roster", "One athlete a line, in the order of their turns.", "Save")
        dialog.form.addRow(names := QPlainTextEdit(tabChangesFocus=True))
        names.setPlainText("\n".join(self._roster))
        if dialog.exec():
            self._project.settings.set("roster", distinct(names.toPlainText().splitlines()))
            self._offer_roster()

    def save_preset(self) -> None:
        dialog = FormDialog(self, "Save the pass", "Aim it at the chest. A name that exists is replaced.", "Save")
        dialog.add("Name", name := QLineEdit(self.preset.currentText()))
        if dialog.exec() and (text := name.text().strip()):
            saved = {each.name: each for each in presets(self._project)} | {text: replace(self.aimed, name=text)}
            save_presets(self._project, list(saved.values()))
            refill(self.preset, {each: each for each in saved})
            self.preset.setCurrentText(text)
