from dataclasses import replace

import pytest

from pipeline.catch.attempts import Outcome
from pipeline.catch.throws import Fate
from pipeline.rig.early_labels import early_labels
from pipeline.rig.takes import PendingTake, finish_take
from pipeline.rig.throw_log import Tally, ThrowEdit, ThrowLog
from pipeline.store.runs import Basis, Prediction
from pipeline.store.suggestions import Suggestion
from tests.support.rigs import written_take


@pytest.fixture
def log(project):
    return ThrowLog(project)


def file(project, log, throw, note=""):
    finish_take(written_take(project.root, range(9), throw.pending), throw.pending, note).store(project)
    log.file(throw.id)


def press(project, log, **changes):
    edit = ThrowEdit(project, log.watched, replace(log.label(log.watched), **changes), "Label")
    edit.store()
    return edit


def suggest(project, throw, frame):
    project.suggestions.add([Suggestion(throw.id, project.attempts.by_id[throw.id].recording, frame, frame / 60)])


def test_keys_follow_each_new_ball_but_filing_does_not_move_them(project, log):
    first = log.begin(PendingTake())
    file(project, log, first)
    second = log.begin(PendingTake())
    press(project, log, outcome=Outcome.DROP)
    log.watch(first.id)
    file(project, log, second)
    press(project, log, outcome=Outcome.CATCH)
    assert [project.attempts.by_id[throw.id].outcome for throw in (first, second)] == [Outcome.CATCH, Outcome.DROP]


def test_an_early_label_confirms_the_key_frame_and_undo_takes_back_both_but_not_the_takes_own_flag(project, log):
    throw = log.begin(PendingTake())
    edit = press(project, log, outcome=Outcome.DROP)
    file(project, log, throw, "Cut short.")
    suggest(project, throw, 4)
    log.confirm_key_frame(throw.id, "")
    labelled = project.attempts.by_id[throw.id]
    assert (labelled.outcome, labelled.key_frame, labelled.flagged) == (Outcome.DROP, 4, True)
    edit.unstore()
    assert project.attempts.by_id[throw.id] == replace(labelled, outcome=None, key_frame=None, key_time_s=None)
    edit.store()
    assert project.attempts.by_id[throw.id] == labelled


def test_a_verdict_is_never_a_label_and_the_final_one_has_the_last_word(project, log):
    throw = log.begin(PendingTake(), judging=True)
    early, final = (Prediction(throw.id, 4, chance, Basis.NEW, True) for chance in (0.55, 0.99))
    log.hear(throw.id, early, final=False)
    assert log.tally() == Tally(0, 0, model_unsure=1, caught=0, dropped=0)
    file(project, log, throw)
    suggest(project, throw, 4)
    log.hear(throw.id, final, final=True)
    log.hear(throw.id, early, final=False)
    assert (log.verdict(throw), log.confirm_key_frame(throw.id, "")) == (final, [])
    assert project.attempts.by_id[throw.id].outcome is None


def test_an_early_untrained_verdict_lasts_until_the_whole_take_is_judged(project, log):
    throw = log.begin(PendingTake())
    log.see(throw.id, Fate.LOST)
    file(project, log, throw)
    assert log.untrained_verdict(throw).outcome is Outcome.DROP
    log.hear(throw.id, None, final=True)
    assert log.untrained_verdict(throw) is None


def test_simulated_and_real_throws_are_listed_and_counted_apart(project, log):
    log.simulated = True
    log.begin(PendingTake(simulated=True))
    press(project, log, outcome=Outcome.CATCH)
    log.simulated = False
    assert (log.watched, log.tally().caught) == (None, 0)
    real = log.begin(PendingTake())
    assert (log.listed, real.number) == ([real], 1)


def test_a_ball_without_a_take_keeps_the_keys_from_the_throw_before(project, log):
    file(project, log, log.begin(PendingTake()))
    missed = log.begin(PendingTake())
    press(project, log, outcome=Outcome.DROP)
    log.lose(missed.id, "No picture")
    assert (log.watched, log.tally().dropped, early_labels(project)) == (missed, 0, {})
