from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLabel, QPushButton

from tests.support.throws import trained_throws
from tests.support.user import click_button


def state_of(dialog):
    [start] = [each for each in dialog.findChildren(QPushButton) if each.text() == "Start"]
    return " ".join(each.text() for each in dialog.findChildren(QLabel)), start.isEnabled()


def test_the_time_is_estimated_for_the_chosen_tables_before_anything_starts(window, tmp_path_factory):
    user, seen = window(trained_throws(tmp_path_factory)), []

    def untick_all(dialog):
        for box in dialog.findChildren(QCheckBox):
            seen.append(state_of(dialog))
            QTest.keyClick(box, Qt.Key.Key_Space)
        seen.append(state_of(dialog))
        click_button(dialog, "Cancel")

    user.will_answer(untick_all)
    user.window.commands["compare"].trigger()
    assert [("Roughly" in text, can_start) for text, can_start in seen] == [(True, True)] * 5 + [(False, False)]
    assert not user.window.jobs.active


def test_without_labels_it_says_what_is_missing_and_cannot_start(window, empty):
    user, seen = window(empty), []
    user.will_answer(lambda dialog: (seen.extend(state_of(dialog)), dialog.reject()))
    user.window.commands["compare"].trigger()
    assert "Training needs" in seen[0] and not seen[1]
