import numpy as np
import pytest

from pipeline.catch.rallies import PLAIN
from pipeline.catch.throws import Confirmed, Fate
from pipeline.vision.tracks import Box, Point
from tests.support.scenes import ATHLETE, BYSTANDER, COACH, COACHS_HANDS, GROUND, HANDS, RATE, THROW, flight, sighted


def plain(seen):
    return [throw for throw in seen.throws if throw.strength >= PLAIN]


@pytest.mark.parametrize("seed", range(8))
def test_a_flight_to_someone_is_one_held_throw_at_its_touch_however_the_camera_pans(seed):
    rng = np.random.default_rng(seed)
    touch, pan = int(rng.integers(25, 40)), rng.uniform(-3, 3)
    path = {frame: at + rng.normal(0, 0.4, 3) for frame, at in flight(10, touch, COACHS_HANDS, HANDS).items()}
    for hidden in rng.integers(12, touch - 5, 2):
        path.pop(hidden, None)
    [throw] = plain(sighted(path, pan=pan, scale=2))
    assert (throw.frame, throw.fate, throw.movements) == (touch, Fate.HELD, ("stand",))
    assert throw.place == pytest.approx((2 * (HANDS[0] - pan * touch), 2 * HANDS[1]), abs=4)
    assert throw.athlete.box_at(touch).x == pytest.approx(2 * (ATHLETE.x - pan * touch), abs=4)


@pytest.mark.parametrize(
    ("afterwards", "fate"),
    [
        ([flight(31, 45, HANDS, GROUND), flight(46, 60, GROUND, (270, 196))], Fate.LOST),
        ([flight(60, 74, HANDS, GROUND)], Fate.LOST),
        ([flight(31, 44, HANDS, (318, 122))], Fate.HELD),
        ([flight(31, 44, HANDS, (318, 122)), flight(45, 59, (318, 122), GROUND)], Fate.LOST),
        ([flight(60, 88, HANDS, COACHS_HANDS)], Fate.HELD),
        ([flight(31, 38, (312, 110), (330, 40))], Fate.UNSURE),
    ],
    ids=["drop and bounce", "late drop", "bobble", "bobble and drop", "toss back", "tipped out of sight"],
)
def test_whatever_follows_a_touch_is_the_same_throw_and_gives_its_fate(afterwards, fate):
    [throw] = plain(sighted(THROW, *afterwards))
    assert (throw.frame, throw.fate) == (pytest.approx(30, abs=1), fate)


def test_the_throw_after_a_toss_back_counts_again():
    tossed, again = flight(60, 88, HANDS, COACHS_HANDS), flight(120, 140, COACHS_HANDS, HANDS)
    assert [throw.frame for throw in plain(sighted(THROW, tossed, again, frames=170))] == [30, 140]


def test_an_untouched_ball_has_its_key_frame_at_its_closest_approach():
    past = flight(10, 34, (60, 110), (430, 140))
    [throw] = plain(sighted(past, people=[ATHLETE]))
    nearest = min(past, key=lambda frame: np.hypot(*(past[frame][:2] - (330, 130))))
    assert (throw.frame, throw.fate) == (nearest, Fate.UNSURE)


def test_passing_a_bystander_on_the_way_is_no_throw():
    assert [throw.frame for throw in plain(sighted(THROW, people=[ATHLETE, COACH, BYSTANDER]))] == [30]


@pytest.mark.parametrize("scene", [{"frames": 28}, {"cut": 28}, {"people": []}], ids=["ends", "cuts", "nobody"])
def test_a_ball_that_is_not_seen_to_reach_anyone_is_no_throw(scene):
    path = {frame: at for frame, at in THROW.items() if frame < 28 or "people" in scene}
    assert plain(sighted(path, **scene)) == []


def test_a_lying_ball_a_carried_one_and_a_rolling_one_are_no_throws():
    lying = {frame: np.array([312.0, 150, 12]) for frame in range(40)}
    carried = {frame: np.array([280.0 + frame, 125, 12]) for frame in range(40)}
    rolling = {frame: np.array([80.0 + 6 * frame, 195, 12]) for frame in range(40)}
    assert [plain(sighted(each)) for each in (lying, carried, rolling)] == [[], [], []]


def test_the_receivers_area_or_one_confirmed_key_frame_tells_a_toss_back_from_a_throw():
    tossed, thrown = flight(10, 30, HANDS, COACHS_HANDS), flight(60, 80, COACHS_HANDS, HANDS)

    def frames(**hints):
        return [throw.frame for throw in plain(sighted(tossed, thrown, **hints))]

    assert frames() == [30]
    assert frames(receiver_area=Box(330, 140, 120, 160)) == [80]
    assert 80 in frames(confirmed=(Confirmed(80),))


def test_confirmed_key_frames_weaken_what_arrives_elsewhere():
    throws = [flight(start, start + 20, (150, 20), HANDS) for start in (10, 110, 210)]
    elsewhere = flight(310, 330, (200, 20), COACHS_HANDS)
    confirmed = tuple(Confirmed(frame) for frame in (30, 130, 230))
    before, after = (sighted(*throws, elsewhere, frames=350, confirmed=each).throws[-1] for each in ((), confirmed))
    assert after.frame == before.frame == 330
    assert after.strength < before.strength / 2


@pytest.mark.parametrize(
    ("start", "end", "sizes", "quadrant"),
    [
        ((345, 30), (352, 112), (20, 12), "high left"),
        ((315, 50), (310, 150), (20, 12), "low right"),
        ((345, 30), (352, 112), (7, 12), "high right"),
        (COACHS_HANDS, (310, 110), (12, 12), "high"),
    ],
    ids=["from the camera", "low", "from behind", "side on"],
)
def test_the_quadrant_goes_by_the_athletes_own_left_and_right(start, end, sizes, quadrant):
    [throw] = plain(sighted(flight(10, 30, start, end, sizes), people=[ATHLETE]))
    assert throw.quadrant == quadrant


def test_a_jump_and_a_run_are_told_from_raised_arms():
    def movements(athlete):
        [throw] = plain(sighted(THROW, people=lambda frame: [athlete((frame - 30) / RATE)]))
        return throw.movements

    assert movements(lambda since_s: ATHLETE._replace(y=150 - max(25 - 270 * since_s**2, 0))) == ("jump",)
    assert movements(lambda since_s: ATHLETE._replace(x=330 + 120 * since_s)) == ("run",)
    assert movements(lambda since_s: Box(330, 138, 36, 124) if abs(since_s) < 0.25 else ATHLETE) == ("stand",)


def test_a_click_chooses_between_two_balls_and_finds_the_touch_of_that_one():
    other = flight(12, 40, (250, 60), COACHS_HANDS)
    throw = sighted(THROW, other).throw_through(20, Point(*other[20][:2] + 3))
    assert (throw.frame, throw.strength) == (40, 1)
    assert throw.athlete.box_at(40).x == COACH.x


def test_a_click_beyond_where_the_ball_was_lost_carries_its_track_on_to_the_touch():
    lost = {frame: at for frame, at in THROW.items() if frame <= 25}
    throw = sighted(lost).throw_through(30, Point(*HANDS))
    assert (throw.frame, throw.place, throw.flights[0].span) == (30, HANDS, range(10, 31))
