import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pipeline.catch.attempts import Outcome
from pipeline.store.project import Project
from tests.support.projects import add_clips, attempts_of
from tests.support.user import pause, wait_until
from tests.support.videos import clicks, make_video, number_in


def on_disk(user):
    with Project(user.project.root, writable=False) as project:
        return attempts_of(project)


def on_screen(user):
    """The number in the picture, once the player has caught up."""
    player = user.workspace.player
    wait_until(lambda: player.painted_frame == player.playhead.frame)
    return number_in(player.picture)


@pytest.fixture
def fresh(window, tmp_path):
    """In front of one long recording that has no attempts."""
    options = {"x264-params": "keyint=250:bframes=3:b-adapt=0:scenecut=0"}
    with Project(tmp_path / "fresh", create=True) as project:
        add_clips(project, make_video(tmp_path / "long.mp4", 600, options=options, turns=1))
    user = window(project.root)
    assert on_screen(user) == 0
    return user


def test_every_label_key_is_on_disk_as_soon_as_it_is_pressed(fresh):
    fresh.press("Shift+Right", "Right", "K", "C", "1", "3", "F")
    [attempt] = on_disk(fresh)
    assert (attempt.key_frame, attempt.outcome, attempt.subclasses) == (11, Outcome.CATCH, ("jump", "run"))
    assert attempt.flagged
    assert attempt.author


def test_300_rapid_steps_end_on_the_right_frame(fresh):
    fresh.press("End", *["Left"] * 250, *["Shift+Left"] * 20, *["Right"] * 30)
    assert on_screen(fresh) == 599 - 250 - 200 + 30


@pytest.mark.parametrize("speed_keys", [(), ("Up", "Up"), ("Down", "Down")])
def test_marking_in_play_stores_the_frame_on_screen(fresh, speed_keys):
    player, seen = fresh.workspace.player, []
    player.painted.connect(lambda _: seen.append(number_in(player.picture)))
    fresh.press(*speed_keys, "Space")
    wait_until(lambda: seen and seen[-1] > 3)
    fresh.workspace.playhead.seek(seen[-1] + 2)  # the clock is ahead of the screen
    showing = seen[-1]
    fresh.workspace.shell.actions["new_attempt"].trigger()
    assert [attempt.key_frame for attempt in on_disk(fresh)] == [showing]
    assert fresh.workspace.playhead.playing


def test_the_exported_frame_is_the_one_in_the_viewer(fresh, cli, tmp_path):
    import cv2

    fresh.press("End", *["Shift+Left"] * 3, "Left")
    cli("frame", fresh.project.root, "long.mp4", on_screen(fresh), tmp_path / "out.png")
    assert np.array_equal(cv2.imread(str(tmp_path / "out.png")), fresh.workspace.player.picture[..., :3])


def test_a_recording_takes_several_attempts_but_not_two_on_one_frame(fresh):
    fresh.press("N", "C", "Shift+Right", "N", "N", "D")
    assert [(a.key_frame, a.outcome) for a in on_disk(fresh)] == [(0, "catch"), (10, "drop")]
    assert "already" in fresh.window.strip.message.text()


def test_undo_and_redo_go_to_the_attempt_that_they_change(window, labelled):
    user = window(labelled)
    user.press("X", *["PgDown"] * 5)
    assert on_screen(user) == 130
    user.press("Ctrl+Z")
    assert (on_disk(user)[0].outcome, on_screen(user)) == ("catch", 10)
    user.press("PgDown", "Ctrl+Shift+Z")
    assert (on_disk(user)[0].outcome, on_screen(user)) == ("bad_throw", 10)


def test_undo_brings_back_a_deleted_attempt(window, labelled):
    user = window(labelled)
    before = on_disk(user)
    user.press("Ctrl+A", "Del")
    assert on_disk(user) == []
    user.press("Ctrl+Z")
    assert on_disk(user) == before


def test_typing_a_name_sets_no_labels_and_stays_with_its_attempt(window, labelled):
    user = window(labelled)
    user.press("A")
    user.type("dux 1")
    user.press("PgDown", "Return", "U")
    first, second, *_ = on_disk(user)
    assert (first.athlete, first.outcome, first.subclasses) == ("dux 1", "catch", ())
    assert (second.athlete, second.outcome) == ("", "unclear")


def test_a_held_label_key_acts_once(window, labelled):
    user = window(labelled)
    assert not any(user.window.commands[name].autoRepeat() for name in ("catch", "flag", "confirm", "subclass_1"))


def test_an_edit_to_a_search_reaches_all_that_it_shows_and_undoes_as_one(window, labelled):
    user = window(labelled)
    user.press("Ctrl+F")
    user.type("take2")
    user.press("Return", "Ctrl+A", "2")
    assert [n for n, a in enumerate(on_disk(user)) if a.subclasses] == [8, 9, 10, 11]
    user.press("Ctrl+Z")
    assert not any(attempt.subclasses for attempt in on_disk(user))


def test_enter_goes_to_the_next_unlabelled_and_progress_follows(window, labelled):
    user = window(labelled)
    user.press(*["PgDown"] * 6, "Backspace", *["PgUp"] * 6, "Return")
    assert (on_screen(user), user.workspace.list.progress_text.text()) == (150, "23 of 24 labelled")
    user.press("D")
    assert user.workspace.list.progress_text.text() == "24 of 24 labelled"


def test_a_search_that_finds_nothing_shows_and_edits_nothing(window, labelled):
    user = window(labelled)
    before = on_disk(user)
    user.press("Ctrl+F")
    user.type("nobody")
    user.press("Return", "D", "K", "N", "Del")
    assert (user.workspace.inspector.title.text(), user.workspace.timeline.marks) == ("No attempt", [])
    assert on_disk(user) == before


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_keys_keeps_list_and_disk_in_step_and_undoes_to_the_start(window, labelled, seed):
    user = window(labelled)
    before, attempts = on_disk(user), user.workspace.list
    keys = [*"CDXUKKNNFGL12", "Space", "Return", "Backspace", "Del", "Del", "PgUp", "PgDown", "Shift+Right", "End"]
    keys += ["Ctrl+A", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]
    for key in np.random.default_rng(seed).choice(keys, 150):
        user.press(str(key))
        stored = on_disk(user)
        assert [row for row in attempts.rows.keys if attempts.recording_of(row) != row] == [a.id for a in stored]
        assert attempts.progress_text.text().startswith(f"{sum(a.labelled for a in stored)} of ")
    user.press(*["Ctrl+Z"] * 150)
    assert on_disk(user) == before


def test_a_click_on_the_timeline_shows_that_moment(fresh):
    timeline = fresh.workspace.timeline
    point = timeline.rect().center()
    point.setX(round(timeline.to_x(3.02)))
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=point)
    assert on_screen(fresh) == 90


def test_the_loop_stays_inside_the_window(fresh):
    frames = []
    fresh.press(*["Shift+Right"] * 10, "K", "Up", "Up", "L")
    fresh.workspace.playhead.moved.connect(lambda: frames.append(fresh.workspace.playhead.frame))
    wait_until(lambda: (np.diff(frames) < 0).any())
    assert min(frames) == 85
    assert max(frames) <= 145


def test_space_plays_the_sound_and_m_mutes_it(window, tmp_path, loopback):
    with Project(tmp_path / "tone", create=True) as project:
        add_clips(project, make_video(tmp_path / "a.mp4", 1800, sound=clicks([0], 60, 440, length_s=60)))
    user = window(project.root)
    with loopback.listening() as heard:
        user.press("Space")
        wait_until(lambda: np.abs(heard()).max() > 0.5)
        user.press("M")
        wait_until(lambda: not heard()[-12_000:].any())
        pause(0.05)
    assert user.workspace.playhead.playing


def test_a_remapped_key_labels_after_a_restart(window, labelled):
    def remap(dialog):
        QTest.keyClicks(dialog.search, "label drop")
        QTest.keyClick(dialog.editor, Qt.Key.Key_J)
        dialog.accept()

    user = window(labelled)
    user.will_answer(remap)
    user.press("?")
    user.window.close()
    user = window()
    user.press("J")
    assert on_disk(user)[0].outcome == "drop"
