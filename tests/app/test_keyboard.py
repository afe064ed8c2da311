"""Every control can be reached and worked without the mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from pipeline.rig.setup import SIMULATED
from pipeline.store.project import Project
from tests.support.matches import add_simulated
from tests.support.user import wait_until


def keys_in(dialog, *keys):
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    for key in keys:
        if isinstance(key, str):
            QTest.keyClicks(dialog.focusWidget(), key)
        else:
            QTest.keyClick(dialog.windowHandle(), key)


def tab_to(user, widget):
    for _ in range(80):
        if QApplication.focusWidget() is widget:
            return
        user.press("Tab")
    pytest.fail("Tab never gets there")


def named(user, text):
    return next(w for w in user.workspace.findChildren(QWidget) if w.property("text") == text and w.isVisible())


def test_a_form_opens_on_its_first_field_and_enter_accepts_it(window, empty):
    user = window(empty)
    user.will_answer(lambda dialog: keys_in(dialog, "Kim", Qt.Key.Key_Return))
    user.window.commands["edit_author"].trigger()
    assert user.window.preferences.author == "Kim"


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5"])
def test_tab_reaches_every_control_once_and_shift_tab_goes_back(window, labelled, key):
    with Project(labelled) as project:
        add_simulated(project)
    user = window(labelled)
    user.press(key, "Tab")
    visited = [QApplication.focusWidget()]
    while user.press("Tab") or (focused := QApplication.focusWidget()) not in visited:
        visited.append(focused)
    assert focused is visited[0]
    controls = {
        widget.focusProxy() or widget
        for widget in user.workspace.findChildren(QWidget)
        if widget.isVisible() and widget.isEnabled() and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    }
    assert controls and controls <= set(visited)
    user.press("Shift+Tab")
    assert QApplication.focusWidget() is visited[-1]


def test_the_record_plan_is_tabbed_from_top_to_bottom_and_space_presses_its_buttons(window, empty):
    user = window(empty)
    user.press("Ctrl+1")
    user.workspace.connect_rig(SIMULATED)
    user.press("A", "Tab")
    user.will_answer(lambda dialog: keys_in(dialog, "Kim", Qt.Key.Key_Tab, Qt.Key.Key_Return))
    assert QApplication.focusWidget() is named(user, "Roster…")
    user.press("Space", "Tab")
    user.type("North field")
    assert (user.project.settings.get("roster"), user.workspace.plan.next_take(SIMULATED).location) == (
        ["Kim"],
        "North field",
    )


def test_enter_presses_the_focused_button_and_esc_returns_to_the_list(window, labelled):
    user = window(labelled)
    rows = user.workspace.list.rows
    current = rows.current
    tab_to(user, named(user, "Flag"))
    user.press("Return")
    assert (rows.current, user.project.attempts.by_id[current].flagged) == (current, True)
    user.press("Esc")
    assert rows.hasFocus()


def test_esc_and_shift_tab_leave_the_box_for_a_new_key_without_becoming_it(window, empty):
    def leave(dialog):
        keys_in(dialog)
        dialog.editor.setFocus()
        keys_in(dialog, Qt.Key.Key_Backtab)
        assert not dialog.editor.hasFocus()
        dialog.editor.setFocus()
        keys_in(dialog, Qt.Key.Key_Escape)

    user = window(empty)
    user.will_answer(leave)
    user.press("?")
    user.window.commands.remap("new_project", QKeySequence("Esc"))
    assert [user.window.commands.key_text(name) for name in ("new_project", "stop")] == ["Ctrl+N", "Esc"]


def test_a_selection_outlasts_rows_that_arrive(window, labelled):
    user = window(labelled)
    rows = user.workspace.list.rows
    user.press("Shift+Down", "Shift+Down")
    selected = rows.selected
    rows.set_keys([rows.keys[-1], *rows.keys[:-1]])
    assert (len(selected), rows.selected) == (3, selected)


def test_replays_tabs_and_tags_have_keys(window, empty):
    with Project(empty) as project:
        add_simulated(project)
    user = window(empty)
    replay = user.workspace
    wait_until(lambda: replay.stage.passage, 120)
    user.press("Ctrl+Tab", "Ctrl+Tab")
    assert replay.insights.isVisible()
    user.press("B")
    user.type("press")
    user.press("Return")
    assert replay.list.current.span.tags == ("press",)
