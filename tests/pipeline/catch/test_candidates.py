import numpy as np
import pytest

from pipeline.catch.candidates import Weighing
from pipeline.catch.hearing import ContactSound
from pipeline.catch.passes import Pass
from pipeline.catch.throws import Confirmed, Hints
from pipeline.media.index import FrameIndex
from pipeline.vision.tracks import Box
from tests.support.scenes import GROUND, HANDS, RATE, THROW, flight, sighted

FRAMES = 200


def frames_of_throws(seen, sounds, **hints):
    """`sounds` has a strength for each frame in which one is heard."""
    first = np.zeros(1, int)
    index = FrameIndex(np.arange(FRAMES), 1 / RATE, first, first, False, 0, False, 1.0)
    heard = [ContactSound((frame + 0.5) / RATE, strength) for frame, strength in sorted(sounds.items())]
    return [candidate.frame for candidate in Weighing(index, (430, 240), Hints(**hints), seen, heard).throws()]


@pytest.mark.parametrize("heard", [28, 30, 32])
def test_a_sound_sets_the_exact_frame_of_a_seen_touch(heard):
    assert frames_of_throws(sighted(THROW), {heard: 0.9}) == [heard]


def test_a_sound_that_comes_long_after_a_sharply_seen_touch_has_travelled():
    assert frames_of_throws(sighted(THROW), {34: 0.9}) == [30]


def test_a_louder_launch_and_bounce_belong_to_a_drop_that_was_seen():
    dropped = sighted(THROW, flight(31, 45, HANDS, GROUND))
    assert frames_of_throws(dropped, {10: 0.99, 45: 0.99}) == [30]


def test_a_plain_contact_stands_in_for_an_unseen_ball_only_where_a_body_is_in_view():
    face = Box(200, 120, 200, 240)
    assert frames_of_throws(sighted(), {50: 0.9}) == [50]
    assert frames_of_throws(sighted(), {50: 0.3}) == []
    assert frames_of_throws(sighted(people=[face]), {50: 0.9}) == []
    assert frames_of_throws(sighted(people=[]), {50: 0.9}) == []


def test_the_click_of_a_cut_is_no_throw():
    assert frames_of_throws(sighted(cut=50), {50: 0.9}) == []


def test_a_travel_time_is_taken_off_only_where_the_pass_or_a_confirmed_key_frame_gives_it():
    unseen, sounds = sighted(frames=FRAMES), {53: 0.9, 153: 0.9}
    assert frames_of_throws(unseen, sounds) == [53, 153]
    assert frames_of_throws(unseen, sounds, thrown=Pass(distance_m=34)) == [50, 150]
    assert frames_of_throws(unseen, sounds, confirmed=(Confirmed(50),)) == [50, 150]


def test_a_microphone_beside_the_athlete_overrules_the_passs_distance_when_the_touch_is_seen():
    assert frames_of_throws(sighted(THROW), {30: 0.9}, thrown=Pass(distance_m=50)) == [30]
