"""Label's view of throws, and the keys and gestures that narrow and correct them."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from pipeline.catch.attempts import Outcome
from pipeline.catch.throws import Fate
from pipeline.media.overlays import Area, Flight, Ring
from pipeline.store.project import Project
from tests.support.projects import attempts_of
from tests.support.sightings import PLACE, offer, still_recordings, throw_to
from tests.support.user import pause, wait_until

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(window, tmp_path_factory):
    """In front of the first of four suggestions in `long.mp4`. `short.mp4` has not been searched."""
    with Project(still_recordings(tmp_path_factory)) as project:
        throws = throw_to(20, 0.6), throw_to(70, 0.9, Fate.UNSURE), throw_to(120, 0.2), throw_to(170, 0.4, Fate.LOST)
        offer(project, project.recordings.named("long.mp4").id, *throws)
    user = window(project.root)
    user.ids = [attempt.id for attempt in attempts_of(user.project)]
    wait_until(lambda: user.workspace.player.painted_frame == 20)
    return user


def drawn(user, kind):
    return [overlay for overlay in user.workspace.player.overlays if isinstance(overlay, kind)]


def on_screen(user, x, y):
    """Return the widget's point for a pixel of the picture."""
    rect = user.workspace.player.picture_rect()
    return QPoint(round(rect.left() + x / 160 * rect.width()), round(rect.top() + y / 96 * rect.height()))


def drag(user, start, end):
    player = user.workspace.player
    start, end = on_screen(user, *start), on_screen(user, *end)
    QTest.mousePress(player, LEFT, pos=start)
    QTest.mouseMove(player, end)
    QTest.mouseRelease(player, LEFT, pos=end)


def test_enter_accepts_an_untrained_verdict_waits_on_an_unsure_one_and_the_path_turns_solid(user):
    assert user.workspace.inspector.prediction.text() == "Untrained · seems caught"
    assert drawn(user, Flight)[0].is_suggested
    user.press("Return", "Return")
    first, second, *_ = attempts_of(user.project)
    assert (first.key_frame, first.outcome, first.subclasses, second.key_frame) == (20, Outcome.CATCH, ("jump",), None)
    user.press("PgUp")
    assert not drawn(user, Flight)[0].is_suggested
    user.press("Shift+V")
    assert not drawn(user, Flight | Ring)


def test_the_zoom_follows_the_athlete_until_the_picture_is_fitted(user):
    player = user.workspace.player
    user.press("Z")
    before = player.picture_rect()
    user.press("Shift+Right")
    wait_until(lambda: player.painted_frame == 30)
    assert player.zoom > 1.2 and player.picture_rect().left() < before.left()
    user.press("0", "PgDown")
    assert player.zoom == 1


def test_suggestions_sort_by_strength_and_the_weak_are_rejected_in_one_step(user):
    user.workspace.list.filter.setCurrentText("Weakest first")
    assert user.workspace.list.rows.keys == [user.ids[n] for n in (2, 3, 0, 1)]

    def under_sixty(dialog):
        dialog.findChild(QSlider).setValue(60)
        dialog.accept()

    user.will_answer(under_sixty)
    user.window.commands["cut_suggestions"].trigger()
    assert list(user.project.attempts.by_id) == user.ids[:2]
    user.press("Ctrl+Z")
    assert [attempt.id for attempt in attempts_of(user.project)] == user.ids


def test_a_person_overrules_the_quadrant_that_was_seen(user):
    choice = user.workspace.inspector.quadrant
    assert choice.currentText() == "High left, as seen"
    user.press("Shift+Q")
    assert (attempts_of(user.project)[0].quadrant, choice.currentText()) == ("high right", "High right")
    choice.setFocus()
    user.press("Home")
    assert attempts_of(user.project)[0].quadrant == ""


def test_suggesting_keeps_to_the_list(user):
    user.press("Ctrl+F")
    user.type("short")
    user.press("Return", "Ctrl+G")
    user.wait_for_jobs()
    assert user.project.recordings.named("short.mp4").id in user.project.searches.by_recording
    assert user.project.searches.by_recording[user.project.recordings.named("long.mp4").id].hints == ""


def test_a_dragged_area_goes_to_the_selected_recordings_starts_a_search_and_can_be_undone(user):
    user.press("Shift+A", "Esc")
    drag(user, (40, 20), (100, 80))
    assert not user.project.receiver_areas.by_recording
    user.press("Ctrl+A", "Shift+A")
    user.will_answer("Mark")
    drag(user, (40, 20), (100, 80))
    assert list(user.project.receiver_areas.by_recording.values()) == [pytest.approx((70, 50, 60, 60), abs=0.5)] * 2
    assert drawn(user, Area) and [job.title for job in user.window.jobs.active] == ["Suggest"]
    user.press("Ctrl+Z")
    assert not any(user.project.receiver_areas.by_recording.values()) and not drawn(user, Area)


def test_confirming_three_throws_has_the_rest_searched_again_but_spares_the_one_on_screen(user):
    user.press("Return", "C", "Return")
    assert not user.window.jobs.active
    user.press("Return")
    wait_until(lambda: user.window.jobs.active)
    user.wait_for_jobs()
    assert user.project.searches.by_recording[user.project.recordings.named("long.mp4").id].confirmed == 3
    assert user.project.suggestions.by_attempt[user.ids[3]].frame == 170


def test_a_drag_a_double_click_and_a_click_out_of_a_field_mark_no_ball_and_undo_takes_back_a_waiting_click(user):
    player, clicks, ball = user.workspace.player, user.workspace.clicks, on_screen(user, *PLACE)
    pause(0.35)  # until then, a click is taken for the one that activated the window
    drag(user, (40, 20), (100, 80))
    user.press("A")
    QTest.mouseClick(player, LEFT, pos=ball)
    assert not clicks.waiting and user.workspace.list.rows.hasFocus()
    QTest.mouseClick(player, LEFT, pos=ball)
    assert clicks.waiting and len(drawn(user, Ring)) == 2
    QTest.mouseDClick(player, LEFT, pos=ball)
    assert not clicks.waiting
    user.press("F")
    QTest.mouseClick(player, LEFT, pos=ball)
    user.press("Ctrl+Z")
    assert not clicks.waiting and attempts_of(user.project)[0].flagged


def test_a_long_note_shows_whole_and_its_letters_are_no_label_keys(user):
    note, text = user.workspace.inspector.fields["note"], "came down cold, fumbled, and dropped it behind the fence"
    note.setFocus()
    user.press("C")
    user.type(text[1:])
    user.press("Return")
    attempt = attempts_of(user.project)[0]
    assert (attempt.note.lower(), attempt.outcome) == (text, None)
    wait_until(lambda: note.document().size().height() > 1 and note.verticalScrollBar().maximum() == 0, 2)
