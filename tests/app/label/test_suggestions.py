import pytest

from pipeline.catch.attempts import Outcome
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from pipeline.store.suggestions import Suggestion
from tests.support.projects import attempts_of
from tests.support.throws import add_throw, trained_throws
from tests.support.user import wait_until


def choose_filter(user, name):
    user.workspace.list.filter.setCurrentText(name)
    return user.workspace.list.rows.keys


@pytest.fixture
def waiting(window, empty):
    """In front of three suggestions, with two labelled attempts after them that the model disputes."""
    with Project(empty) as project:
        truths = [add_throw(project, seed, "clean", labelled=seed > 2) for seed in range(5)]
        project.suggestions.add([Suggestion(a.id, a.recording, a.key_frame, a.key_time_s) for a in truths[:3]])
        calls = (0.95, Basis.NEW), (0.2, Basis.NEW), (0.55, Basis.NEW), (0.1, Basis.HELD_OUT), (0.1, Basis.TRAINING)
        predictions = [
            Prediction(a.id, a.key_frame, chance, basis, chance > 0.5, ("run",))
            for a, (chance, basis) in zip(truths, calls, strict=True)
        ]
        project.runs.add(Run("catch-1", "catch", Sport.CATCH, "", True, 0.9), predictions)
    user = window(empty)
    user.ids, user.frames = [a.id for a in truths], [a.key_frame for a in truths]
    wait_until(lambda: user.workspace.player.painted_frame == truths[0].key_frame)
    return user


def labels(user, number):
    attempt = user.project.attempts.by_id[user.ids[number]]
    return attempt.key_frame, attempt.outcome, attempt.subclasses


def test_enter_accepts_what_is_marked_as_suggested_and_moves_on_and_undo_takes_it_back(waiting):
    catch = waiting.workspace.inspector.outcomes[Outcome.CATCH]
    assert catch.property("suggested") and not catch.isChecked() and labels(waiting, 0) == (None, None, ())
    waiting.press("Return")
    assert labels(waiting, 0) == (waiting.frames[0], Outcome.CATCH, ("run",))
    assert waiting.workspace.list.rows.current == waiting.ids[1]
    waiting.press("Ctrl+Z")
    assert labels(waiting, 0) == (None, None, ()) and catch.property("suggested")


def test_enter_on_an_unsure_verdict_stores_nothing_and_waits_for_the_outcome(waiting):
    waiting.press("PgDown", "PgDown", "Return")
    assert labels(waiting, 2) == (None, None, ())
    waiting.press("D")
    assert labels(waiting, 2) == (waiting.frames[2], Outcome.DROP, ())


def test_enter_on_a_selection_accepts_only_the_sure_verdicts(waiting):
    waiting.press("Ctrl+A", "Return")
    assert [labels(waiting, number)[1] for number in range(3)] == [Outcome.CATCH, Outcome.DROP, None]


def test_another_outcome_overrules_the_model_and_keeps_the_suggested_frame(waiting):
    waiting.press("D", "Return")
    assert labels(waiting, 0) == (waiting.frames[0], Outcome.DROP, ())


def test_enter_after_correcting_the_key_frame_accepts_the_outcome_that_is_still_shown(waiting):
    waiting.press("Right", "Right")
    wait_until(lambda: waiting.workspace.player.painted_frame == waiting.frames[0] + 2)
    waiting.press("K", "Return")
    assert labels(waiting, 0) == (waiting.frames[0] + 2, Outcome.CATCH, ("run",))


def test_a_key_frame_moved_far_away_takes_no_outcome_with_it(waiting):
    waiting.press("Home")
    wait_until(lambda: waiting.workspace.player.painted_frame == 0)
    waiting.press("K", "Return")
    assert labels(waiting, 0) == (0, None, ())


def test_the_least_sure_come_first_and_only_unseen_predictions_dispute_a_label(waiting):
    assert choose_filter(waiting, "Least sure first") == [waiting.ids[n] for n in (2, 1, 0)]
    assert waiting.workspace.list.rows.current == waiting.ids[2]
    assert choose_filter(waiting, "Model disagrees") == [waiting.ids[3]]


def test_one_key_finds_key_frames_and_fills_in_labels(window, tmp_path_factory):
    with Project(trained_throws(tmp_path_factory)) as project:
        truths = [add_throw(project, 100, "clean"), add_throw(project, 101, "drop")]
    user = window(project.root)
    choose_filter(user, "Not labelled")
    user.press("Ctrl+G")
    wait_until(lambda: user.workspace.list.prediction(user.project.attempts.by_id[truths[1].id]), 120)
    user.press("Return", "Return")
    for attempt, truth in zip(attempts_of(user.project)[-2:], truths, strict=True):
        assert (attempt.key_frame, attempt.outcome) == (pytest.approx(truth.key_frame, abs=1), truth.outcome)
