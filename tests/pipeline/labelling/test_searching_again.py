from dataclasses import replace

import pytest

from pipeline.catch.attempts import BallMark, Change, Outcome
from pipeline.catch.throws import Confirmed, Fate
from pipeline.labelling.accepting import accepted, awaits_outcome
from pipeline.labelling.searching import Search, can_learn_more
from pipeline.reports import listings
from pipeline.reports.catch_rates import Performance
from pipeline.store.bin import list_bin
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction
from pipeline.store.searches import Sought
from pipeline.vision.tracks import Box
from tests.support.projects import attempts_of
from tests.support.sightings import PIXELS_A_FRAME, PLACE, offer, still_recordings, throw_to
from tests.support.teams import edit, mark
from tests.support.throws import add_suggestions

AREA = Box(100, 50, 40, 60)


@pytest.fixture
def project(tmp_path_factory):
    with Project(still_recordings(tmp_path_factory)) as opened:
        yield opened


@pytest.fixture
def long(project):
    return project.recordings.named("long.mp4").id


@pytest.fixture
def short(project):
    return project.recordings.named("short.mp4").id


def frames(project):
    return [project.suggestions.frame(attempt) for attempt in attempts_of(project)]


def confirm(project, attempt):
    project.attempts.apply([Change(attempt, after := accepted(project, attempt, None))], "Accept", "tester")
    return after


def test_a_later_search_moves_adds_and_withdraws_suggestions_and_bins_none(project, long):
    offer(project, long, throw_to(30), throw_to(90))
    kept, withdrawn = attempts_of(project)
    offer(project, long, throw_to(34), throw_to(150))
    assert frames(project) == [34, 150] and attempts_of(project)[0] == kept
    assert not list_bin(project) and not project.tracks.of_attempt(withdrawn.id)
    offer(project, long, throw_to(90))
    assert frames(project) == [90]


def test_what_a_person_rejected_moved_or_is_looking_at_stays_as_it_is(project, long):
    throws = [throw_to(frame) for frame in (20, 60, 120, 160)]
    offer(project, long, *throws)
    rejected, moved, watched, named = attempts_of(project)
    project.attempts.apply([Change(rejected, None)], "Delete", "tester")
    edit(project, moved, key_frame=90, key_time_s=3.0)
    edit(project, named, athlete="Ann")
    offer(project, long, throw_to(22), throw_to(60), throw_to(95), throw_to(125), spared=[watched.id])
    assert frames(project) == [90, 120, 160]


def test_a_short_clip_keeps_its_attempt_only_if_a_person_has_touched_it(project, short):
    offer(project, short, throw_to(15))
    [attempt] = attempts_of(project)
    offer(project, short, throw_to(50))
    assert attempts_of(project) == [attempt] and frames(project) == [50]
    assert offer(project, short).fruitless == 1 and not attempts_of(project)
    offer(project, short, throw_to(15))
    named = edit(project, attempts_of(project)[0], athlete="Ann")
    offer(project, short)
    assert attempts_of(project) == [named] and frames(project) == [None]


@pytest.mark.slow
def test_a_recording_is_searched_again_only_if_it_is_named_or_its_hints_change(project, long):
    assert add_suggestions(project).searched_before == 0
    assert str(add_suggestions(project)) == "0 key frames suggested. 2 recordings had been searched before"
    assert add_suggestions(project, "SHORT.mp4").searched_before == 0
    project.receiver_areas.mark({long: AREA}, "tester")
    assert add_suggestions(project).searched_before == 1
    mark(project, "long.mp4", 100)
    assert add_suggestions(project).searched_before == 1
    assert add_suggestions(project).searched_before == 2


def test_contacts_replace_throws_but_stay_themselves_unless_their_recording_is_named(project, short):
    offer(project, short, throw_to(15))
    add_suggestions(project, contacts=True)
    [attempt] = [each for each in attempts_of(project) if each.recording == short]
    assert project.suggestions.pending(attempt).strength is None and not project.sightings.standing(attempt)
    assert add_suggestions(project).searched_before == 2
    add_suggestions(project, "short.mp4")
    assert project.searches.by_recording[short].sought is Sought.THROW


def test_a_marked_attempt_is_followed_once_and_its_label_stays(project):
    marked = mark(project, "short.mp4", 30)
    assert add_suggestions(project, "short.mp4").followed == 1
    assert attempts_of(project) == [marked] and project.sightings.standing(marked).frame == 30
    assert add_suggestions(project, "short.mp4").followed == 0


def test_the_area_and_the_confirmed_throws_are_the_next_searchs_hints(project, long):
    offer(project, long, *(throw_to(frame) for frame in (20, 60, 100, 140)))
    project.receiver_areas.mark({long: AREA}, "tester")
    for attempt in attempts_of(project)[:3]:
        assert not can_learn_more(project, long, attempts_of(project))
        confirm(project, attempt)
    assert can_learn_more(project, long, attempts_of(project))
    hints = Search.of(project, project.recordings.by_id[long], attempts_of(project), Sought.THROW).hints
    assert hints.receiver_area == AREA
    assert hints.confirmed == tuple(Confirmed(frame, PLACE) for frame in (20, 60, 100))


def test_the_balls_place_follows_the_key_frame_and_a_persons_mark(project, long):
    def listed():
        [row] = listings.attempts(project)
        return row["ball_x"], row["ball_y"], row["quadrant"], row["strength"]

    offer(project, long, throw_to(60))
    assert listed() == (*PLACE, "high left", 0.8)
    attempt = edit(project, attempts_of(project)[0], key_frame=58, key_time_s=58 / 30)
    assert listed() == (PLACE.x - 2 * PIXELS_A_FRAME, PLACE.y, "high left", 0.8)
    attempt = edit(project, attempt, key_frame=150, key_time_s=5.0)
    assert listed() == (None, None, None, 0.8)
    edit(project, attempt, ball=BallMark(150, 7, 9), quadrant="low right")
    assert listed() == (7, 9, "low right", 0.8)


@pytest.mark.parametrize(("fate", "outcome"), [(Fate.HELD, "catch"), (Fate.LOST, "drop"), (Fate.UNSURE, None)])
def test_an_untrained_verdict_is_listed_and_counts_only_once_it_is_accepted(project, short, fate, outcome):
    offer(project, short, throw_to(30, fate=fate))
    [attempt], [row] = attempts_of(project), listings.attempts(project)
    assert (row["outcome"], row["predicted"], row["unsure"], row["probability"]) == (None, outcome, not outcome, None)
    assert awaits_outcome(project, attempt, None) == (outcome is None)
    assert not Performance(project, simulated=False).by("all")
    after = confirm(project, attempt)
    assert (after.key_frame, after.outcome, after.subclasses) == (30, outcome, ("jump",))
    assert len(Performance(project, simulated=False).quadrants["high left"].confirmed) == bool(outcome)


def test_a_trained_model_overrules_the_untrained_verdict_even_when_it_is_unsure(project, short):
    offer(project, short, throw_to(30, fate=Fate.HELD))
    [attempt] = attempts_of(project)
    sure = Prediction(attempt.id, 30, 0.1, Basis.NEW, positive=False)
    assert accepted(project, attempt, sure).outcome is Outcome.DROP
    assert accepted(project, attempt, replace(sure, probability=0.45)).outcome is None
