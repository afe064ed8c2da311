from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QTabWidget

from app.record.rig_dialog import RigDialog
from pipeline.rig.capture import Calibrated
from pipeline.rig.setup import (
    CameraSetup,
    MachineSetup,
    MicrophoneSetup,
    RigSetup,
    TriggerSetup,
    load_setup,
    saved_rig_path,
)
from tests.support.rigs import network_camera
from tests.support.user import click_button, wait_until


def test_the_dialog_gives_back_the_rig_that_it_was_shown(qtbot):
    machine, trigger = MachineSetup("contact", active_low=True, pulse_s=0.125), TriggerSetup("serial", port="COM3")
    setup = RigSetup(CameraSetup("Field", rate=59.94), MicrophoneSetup("", late_s=-0.042), machine, trigger=trigger)
    qtbot.addWidget(dialog := RigDialog(None, setup))
    assert dialog.setup() == setup


def test_only_the_settings_of_the_chosen_kind_are_shown(qtbot):
    qtbot.addWidget(dialog := RigDialog(None, RigSetup(machine=MachineSetup("serial"))))
    shown = [name for (section, name), field in dialog.fields.items() if section == "machine" and not field.isHidden()]
    assert shown == ["kind", "port", "baud"]


def test_every_field_that_is_typed_into_takes_the_keyboard_from_a_click_on_it_or_on_its_name(qtbot):
    setup = RigSetup(machine=MachineSetup("serial"), trigger=TriggerSetup("serial"))
    qtbot.addWidget(dialog := RigDialog(None, setup))
    with qtbot.waitActive(dialog):
        dialog.show()
    tabs, clicked = dialog.findChild(QTabWidget), 0
    for page in range(tabs.count()):
        tabs.setCurrentIndex(page)
        for field in dialog.fields.values():
            if field.isVisible() and (isinstance(field, QLineEdit) or field.findChild(QLineEdit)):
                for target in (field, tabs.currentWidget().layout().labelForField(field)):
                    dialog.accept_button.setFocus()
                    place = target.mapTo(dialog, target.rect().center())
                    QTest.mouseClick(dialog.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
                    assert field.hasFocus(), field.accessibleName()
                clicked += 1
    assert clicked > 15


def test_a_rig_is_set_up_saved_used_without_a_machine_and_calibrated(window, empty):
    user = window(empty)
    user.press("Ctrl+1")

    def fill_in(dialog):
        source = dialog.fields["camera", "source"]
        source.setCurrentText("")
        click_button(dialog, "Connect")
        assert dialog.isVisible() and "needs a source" in dialog.problem.text()
        QTest.keyClicks(source, camera.url)
        dialog.fields["microphone", "source"].setCurrentText("")
        click_button(dialog, "Connect")

    with network_camera() as camera:
        user.will_answer(fill_in)
        user.click("Set up a rig…")
        saved, record = load_setup(saved_rig_path()), user.workspace
        assert saved == RigSetup(CameraSetup(camera.url), MicrophoneSetup(""))
        wait_until(lambda: record.warning.text() == "The camera was asked for 640×512 at 60 fps")
        user.press("F8")
        wait_until(lambda: record.controls.word.text() == "RECORDING")
        record.link.calibrated.emit(Calibrated(0.05))
        assert load_setup(saved_rig_path()) == replace(saved, microphone=MicrophoneSetup("", late_s=0.05))
    [recording] = user.project.recordings.by_id.values()
    assert (recording.width, recording.has_sound, recording.simulated) == (160, False, False)
