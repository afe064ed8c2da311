"""A key acts on the throw that the user is watching, and a bulk edit on the rows that match."""

import pytest

from pipeline.store.project import Project
from pipeline.store.suggestions import Suggestion
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import mark, said
from tests.support.user import pause, wait_until
from tests.support.videos import make_video


@pytest.fixture
def drill(window, tmp_path):
    """In front of 20 s of video, with unlabelled throws at 1, 4 and 7 s."""
    with Project(tmp_path / "drill", create=True) as project:
        add_clips(project, make_video(tmp_path / "drill.mp4", 600))
        for frame, athlete in ((30, "Alex"), (120, "Billie"), (210, "Alex")):
            mark(project, "drill.mp4", frame, None, athlete=athlete)
    user = window(project.root)
    wait_until(lambda: user.workspace.player.painted_frame == 30)
    return user


def step_to(user, frame):
    tens, ones = divmod(frame - user.workspace.playhead.frame, 10)
    user.press(*["Shift+Right"] * tens, *["Right"] * ones)


def search(user, text):
    user.press("Ctrl+F")
    user.type(text)
    user.press("Return")


def test_playing_on_to_the_next_throw_makes_it_the_one_that_is_labelled(drill):
    drill.press("C", "Space")
    wait_until(lambda: drill.workspace.playhead.frame > 110)
    drill.press("D")
    assert said(drill.project, "outcome") == [("catch",), ("drop",), (None,)]
    assert drill.workspace.playhead.playing


def test_k_corrects_the_key_frame_of_the_throw_on_screen(drill):
    step_to(drill, 118)
    drill.press("K")
    assert said(drill.project, "key_frame") == [(30,), (118,), (210,)]


def test_a_loop_goes_to_the_throw_that_the_playhead_is_taken_to(drill):
    drill.press("C", "L", "Space")
    drill.workspace.playhead.seek(120)  # as a click on the timeline does
    drill.press("D")
    assert said(drill.project, "outcome") == [("catch",), ("drop",), (None,)]
    start_s, end_s = drill.workspace.playhead.loop_s
    assert start_s < 4 < end_s


def test_a_name_goes_to_the_throw_that_it_was_begun_on_and_the_next_key_to_the_one_on_screen(drill):
    drill.press("C", "A")
    drill.type("Cy")
    drill.workspace.playhead.seek(120)
    drill.press("Return", "D")
    assert said(drill.project, "athlete", "outcome")[:2] == [("Cy", "catch"), ("Billie", "drop")]


def test_a_throw_that_the_search_hides_is_listed_while_it_is_watched_but_joins_no_bulk_edit(drill):
    search(drill, "alex")
    step_to(drill, 125)
    drill.press("D", "Ctrl+A", "F")
    assert said(drill.project, "outcome", "flagged") == [(None, True), ("drop", False), (None, True)]


def test_a_labelled_throw_that_is_long_past_is_not_changed_from_afar(drill):
    step_to(drill, 210)
    drill.press("C")
    step_to(drill, 500)
    drill.press("D")
    assert "not on screen" in drill.window.strip.message.text()
    drill.press("K", "D")
    assert said(drill.project, "key_frame", "outcome")[2:] == [(210, "catch"), (500, "drop")]


def test_no_subclass_flag_delete_or_enter_changes_a_throw_that_is_off_screen(drill):
    step_to(drill, 210)
    drill.press("C")
    before = attempts_of(drill.project)
    step_to(drill, 500)
    drill.press("1", "F", "Backspace", "Delete")
    assert (attempts_of(drill.project), "not on screen" in drill.window.strip.message.text()) == (before, True)
    drill.press("Return")  # it has nothing to accept, so it goes on to the first throw
    drill.press("1", "F")
    assert said(drill.project, "subclasses", "flagged") == [(("jump",), True), ((), False), ((), False)]


def test_enter_accepts_no_suggestion_that_is_off_screen(window, tmp_path):
    with Project(tmp_path / "suggested", create=True) as project:
        add_clips(project, make_video(tmp_path / "drill.mp4", 600))
        attempt = mark(project, "drill.mp4", 30, None, key_frame=None, key_time_s=None)
        project.suggestions.add([Suggestion(attempt.id, attempt.recording, 30, 1.0)])
    user = window(project.root)
    wait_until(lambda: user.workspace.player.painted_frame == 30)
    step_to(user, 400)
    user.press("Return")
    assert said(user.project, "key_frame") == [(None,)]
    user.window.commands["to_key_frame"].trigger()
    user.press("Return")
    assert said(user.project, "key_frame") == [(30,)]


@pytest.mark.parametrize(
    ("typed", "keys", "name"), [("Billie", (), "Billie"), ("Bil", (), "Bil"), ("b", ("Down",), "Billie")]
)
def test_enter_leaves_the_athlete_field_while_names_are_on_offer(drill, typed, keys, name):
    drill.press("A")
    drill.type(typed)
    wait_until(drill.workspace.inspector.fields["athlete"].completer().popup().isVisible)
    pause(0.05)  # this platform activates the list of names, and only once events have been handled
    drill.press(*keys, "Return", "C")
    assert said(drill.project, "athlete", "outcome")[0] == (name, "catch")


def test_rows_that_are_imported_during_a_search_have_to_match_it(drill, tmp_path):
    search(drill, "alex")
    (sheet := tmp_path / "more.csv").write_text("file,key_frame,athlete\ndrill,300,Alex\ndrill,400,Cy\ndrill,210,Cy")
    drill.will_answer("Import", "Import")
    drill.window.view.import_paths([sheet])
    drill.wait_for_jobs()
    drill.window.view.import_paths([make_video(tmp_path / "other.mp4", 5, first_number=900)])
    drill.wait_for_jobs()
    pause(0.2)
    drill.press("Ctrl+A", "F")
    assert [attempt.key_frame for attempt in attempts_of(drill.project) if attempt.flagged] == [30, 300]
