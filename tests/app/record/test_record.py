"""Record, with real keys, in front of the firmware on a pseudo-terminal."""

import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from pipeline.catch.attempts import Outcome
from pipeline.rig.presets import save_presets
from pipeline.rig.setup import SIMULATED, CameraSetup, MachineSetup, MicrophoneSetup, RigSetup
from pipeline.store.project import Project
from resources.firmware.controller import ARMED, DISARMED
from tests.support.rigs import BRIEF, LOB, Bench, network_camera
from tests.support.user import click_button, pause, wait_until
from widgets.level_view import LevelView


@pytest.fixture
def user(window, empty):
    with Project(empty) as project:
        save_presets(project, [LOB])
    user = window(empty)
    user.press("Ctrl+1")
    user.record = user.workspace
    return user


@pytest.fixture
def bench(user, tmp_path):
    with network_camera() as camera, closing(Bench(tmp_path / "port")) as plugged:
        machine, plugged.camera = MachineSetup("serial", str(plugged.port)), camera
        user.record.connect_rig(RigSetup(CameraSetup(camera.url), MicrophoneSetup(""), machine, timing=BRIEF))
        shows(user, "DISARMED")
        yield plugged


def shows(user, word):
    wait_until(lambda: user.record.controls.word.text() == word)


def arm(user):
    session = user.record.link.session
    wait_until(lambda: not (session.problem or session.machine.busy))
    user.will_answer("Arm")
    user.press("Ctrl+1", "F2")
    user.focus()
    wait_until(lambda: session.machine.state == ARMED and not session.machine.busy)
    shows(user, "ARMED")


def announce(user, bench):
    arm(user)
    user.press("F5")
    wait_until(lambda: bench.board.sounding)


def assert_called_off(bench):
    wait_until(lambda: bench.controller.state == DISARMED)
    assert bench.board.feeds == []


def test_a_simulated_drill_is_filed_replayed_and_labelled_by_one_key(user):
    user.record.connect_rig(replace(SIMULATED, camera=CameraSetup("", 160, 128, 30), timing=BRIEF))

    def type_roster(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("<b>A</b>\n\nB & C\n<b>A</b>")
        click_button(dialog, "Save")

    user.will_answer(type_roster)
    user.click("Roster…")
    plan = user.record.plan
    plan.throws.setValue(2)
    plan.turn.setValue(1)
    plan.who.setCurrentText("Roster in turn")
    plan.target.setCurrentText("Low left")
    plan.reach.setValue(2)
    arm(user)
    user.press("F6")
    wait_until(lambda: "The elevation" in user.record.controls.detail.text())  # too low, from so near
    plan.reach.setValue(0.2)
    plan.target.setCurrentText("Four quadrants")
    user.press("F6")
    shows(user, "READY?")
    assert user.record.controls.detail.text() == "Press Ready when B & C is in place."
    wait_until(lambda: user.record.throws.player.painted_frame is not None)
    user.press("C", "F6")
    wait_until(lambda: len(user.project.attempts.by_id) == 2)
    shows(user, "DISARMED")
    attempts = list(user.project.attempts.by_id.values())
    assert [(each.athlete, each.outcome) for each in attempts] == [("<b>A</b>", Outcome.CATCH), ("B & C", None)]
    assert all(each.thrown.quadrant for each in attempts)
    assert "160×128" in user.record.health.text() and user.record.live.picture.shape == (128, 160, 3)
    assert not user.window.commands["calibrate"].isEnabled()


def test_esc_stops_from_another_workspace_a_text_field_a_menu_and_a_dialog(user, bench):
    user.press("Ctrl+2")  # built now, so that building it cannot be what stops the machine
    session, menu = user.record.link.session, user.window.commands.menus["&File"]

    def escape(widget):
        assert session.armed
        QTest.keyClick(widget, Qt.Key.Key_Escape)
        assert not session.armed

    for in_tone, press_esc in [
        (False, lambda: (user.press("Ctrl+2"), escape(user.window.windowHandle()))),
        (False, lambda: (user.will_answer(escape), user.press("?"))),
        (True, lambda: (user.record.plan.athlete.setFocus(), escape(user.window.windowHandle()))),
        (True, lambda: (menu.popup(QPoint()), escape(menu), menu.close())),
    ]:
        announce(user, bench) if in_tone else arm(user)
        press_esc()
        assert_called_off(bench)
        assert session.alarm == ""


def offer_names(user, typed):
    user.project.settings.set("roster", ["Alex", "Billie"])
    user.will_answer("Save")
    user.click("Roster…")
    user.press("A")
    user.type(typed)
    names = user.record.plan.athlete.completer().popup()
    wait_until(names.isVisible)
    pause(0.05)  # this platform activates the list of names, and only once events have been handled
    return names


@pytest.mark.parametrize(
    ("typed", "keys", "name"),
    [("Bil", ("Return", "F8"), "Bil"), ("b", ("Down", "Return", "F8"), "Billie"), ("billie", ("F8",), "Billie")],
)
def test_the_roster_is_offered_as_a_name_is_typed_and_the_next_key_still_labels(user, bench, typed, keys, name):
    names = offer_names(user, typed)
    user.press(*keys)
    assert not names.isVisible()
    attempt_id = wait_until(lambda: next(iter(user.project.attempts.by_id), None))
    user.press("C")
    attempt = user.project.attempts.by_id[attempt_id]
    assert (attempt.athlete, attempt.outcome) == (name, Outcome.CATCH)


def test_esc_stops_the_machine_while_names_are_on_offer(user, bench):
    names = offer_names(user, "b")
    user.press("Return")
    arm(user)
    user.press("A")
    user.type("a")
    wait_until(names.isVisible)
    QTest.keyClick(names, Qt.Key.Key_Escape)
    assert not (user.record.link.session.armed or names.isVisible())
    assert user.record.link.session.alarm == ""
    assert_called_off(bench)


def test_a_key_labels_the_ball_that_left_last_and_undo_stays_in_record(user, bench):
    session, throws = user.record.link.session, user.record.throws
    user.press("F8")
    first = wait_until(lambda: next(iter(user.project.attempts.by_id), None))
    user.press("C")
    user.record.plan.pass_fields["distance_m"].setValue(80)  # so that the next take lasts
    wait_until(lambda: not session.recording)
    user.press("F8")
    second = wait_until(lambda: throws.rows.current != first and throws.rows.current)
    user.press("X", "D", "F8")
    assert throws.verdict.text() == "Throw 2 · recording…"
    wait_until(lambda: user.record.controls.detail.text() == "A take is already being recorded.")
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.workspace is user.record and throws.rows.current == first
    assert throws.tally.text().endswith("Labelled: 0 caught, 0 dropped")
    for _ in range(3):
        user.window.commands["redo"].trigger()
    user.record.connect_rig(None)
    outcomes = {attempt.id: attempt.outcome for attempt in user.project.attempts.by_id.values()}
    assert outcomes == {first: Outcome.CATCH, second: Outcome.DROP}


def test_a_drill_is_paused_whenever_stop_goes_out_of_sight(user, bench):
    session, commands = user.record.link.session, user.window.commands
    user.press("Ctrl+2", "Ctrl+1")

    def close_once_paused(dialog):
        wait_until(lambda: session.drill.paused)
        dialog.reject()

    for leave in [
        lambda: user.press("Ctrl+2"),
        lambda: user.record.document.reveal_attempts.emit(["none"], ""),
        lambda: (user.will_answer(close_once_paused), user.press("?")),
    ]:
        arm(user)
        user.press("F6")
        assert not (commands["roster"].isEnabled() or commands["save_pass"].isEnabled())
        wait_until(lambda: bench.board.sounding)
        leave()
        assert session.drill.paused and not session.armed and session.alarm == ""
        assert_called_off(bench)
    user.press("F7")
    wait_until(commands["roster"].isEnabled)


def test_space_and_enter_never_arm_or_throw(user, bench):
    actions, keys = user.window.commands, ("Space", "Return", "Enter", "Shift+Space")
    user.will_answer(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    user.press("F2")
    assert not user.record.link.session.armed
    arm(user)
    for _ in range(25):
        user.record.focusNextChild()
        assert QApplication.focusWidget() not in user.record.controls.buttons.values()
    user.record.take_keyboard()
    for name in ("throw", "drill", "arm"):
        (menu := actions.menus["&Rig"]).popup(QPoint())
        menu.setActiveAction(actions[name])
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu.close()
        for key in keys:
            actions.remap(name, QKeySequence(key))
            user.press(*keys)
            assert actions.key(name) != QKeySequence(key)
    pause(0.2)
    assert user.record.link.session.armed and bench.board.aims == []


def test_a_window_that_is_unfocused_frozen_or_closed_calls_off_the_throw(user, bench, monkeypatch):
    session = user.record.link.session
    announce(user, bench)
    with monkeypatch.context() as patch:
        patch.setattr(QApplication, "activeWindow", lambda: None)  # no other program can have this display
        assert_called_off(bench)
    assert "lost focus" in session.alarm
    announce(user, bench)
    time.sleep(1.2)
    assert (bench.controller.state, bench.board.feeds) == (DISARMED, [])
    shows(user, "STOPPED")
    announce(user, bench)
    user.window.close()
    assert_called_off(bench)
    assert not session.capture.process.is_alive()


def test_a_failed_camera_sounds_an_alarm_even_while_disarmed(user, bench, monkeypatch):
    monkeypatch.setattr(QApplication, "beep", lambda: beeps.append(True))
    beeps, bench.camera.state = [], "unplugged"
    shows(user, "FAULT")
    assert beeps and "The camera" in user.record.controls.detail.text()
    assert not user.record.controls.buttons["arm"].isEnabled()


def test_the_wheel_never_changes_the_pass(user):
    plan = user.record.plan
    user.record.setCurrentIndex(1)
    field = plan.pass_fields["azimuth_deg"]
    QTest.wheelEvent(user.window.windowHandle(), field.mapTo(user.window, field.rect().center()), QPoint(0, 120))
    assert plan.aimed == LOB


def test_clipping_stays_in_sight_for_a_while(qtbot):
    qtbot.addWidget(view := LevelView(100))
    for blocks_ago, shown in ((30, True), (60, False)):
        view.show_peaks(np.r_[1, np.full(blocks_ago, 0.2)])
        assert not view.grab().isNull() and view.clipping == shown
