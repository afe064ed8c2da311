import numpy as np
import pytest

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Outcome
from pipeline.catch.passes import Pass
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.picture import Scenery
from pipeline.rig.simulator.script import write_script
from pipeline.rig.simulator.sound import throw_sounds
from pipeline.rig.simulator.staging import Angle, Staging
from pipeline.rig.simulator.takes import simulate_take
from tests.support.projects import add_clips


def test_the_athlete_catches_and_drops_in_every_style_with_bobbles_and_late_drops():
    scripts = [write_script(Pass(), np.random.default_rng(seed)) for seed in range(300)]
    expected = {(style, outcome) for style in DEFAULT_SUBCLASSES for outcome in (Outcome.CATCH, Outcome.DROP)}
    assert {(script.style, script.outcome) for script in scripts} == expected
    assert any(len(script.touches_s) > 1 and script.outcome == Outcome.CATCH for script in scripts)
    assert 1.1 < max(script.lost_s - script.touch_s for script in scripts if script.lost_s) <= 1.3


def test_the_touch_is_heard_later_by_its_distance_unless_the_microphone_is_near():
    script = write_script(Pass(distance_m=34.3), np.random.default_rng(0), "clean")
    far, near = (throw_sounds(script, Staging(microphone_is_near=is_near), 8000)[:2] for is_near in (False, True))
    assert np.allclose([at_s for at_s, _ in far], [0, script.touch_s + 0.1])
    assert np.allclose([at_s for at_s, _ in near], [0.1, script.touch_s], atol=0.015)


def test_the_ball_falls_as_gravity_makes_it_and_some_catches_are_tossed_back():
    scripts = [write_script(Pass(), np.random.default_rng(seed), "clean") for seed in range(20)]
    tossed = [script for script in scripts if script.tossed_s]
    assert 0 < len(tossed) < len(scripts)
    for script in tossed:
        assert script.outcome == Outcome.CATCH and not script.is_in_flight(script.touch_s + 0.5)
        for start_s in (0.2, script.tossed_s):
            before, at, after = (script.ball(start_s + step_s) for step_s in (0, 0.1, 0.2))
            assert np.allclose((before - 2 * at + after) / 0.1**2, (0, -9.81, 0))


@pytest.mark.parametrize("angle", Angle)
def test_from_every_angle_the_ball_is_drawn_where_the_truth_says_and_reaches_only_the_athlete(angle):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        script = write_script(Pass(), rng)
        staging = Staging(angle=angle, shakes=True, bystanders=3, lying_balls=2)
        scenery = Scenery((320, 256), script, staging, np.random.default_rng(seed))
        athlete, *others = scenery.truth(script.touch_s).people
        assert all(other.distance_to(athlete.centre) > 0 for other in others)

        time_s = script.touch_s - 0.15
        ball = scenery.truth(time_s).ball
        changed = scenery.draw(time_s, 0) != scenery.draw(time_s + 0.1, 0)
        assert scenery.truth(time_s).is_in_flight and changed[round(ball.y), round(ball.x)].any()
        last_seen = [box for early_s in (0.06, 0.04, 0.02, 0) if (box := scenery.truth(script.touch_s - early_s).ball)]
        assert all(athlete.distance_to(box.centre) < athlete.height / 2 for box in last_seen[-1:])


def test_a_simulated_take_that_is_copied_out_and_imported_stays_simulated(project, tmp_path):
    simulate_take(tmp_path, 0, CameraSetup(width=160, height=128, rate=10))
    add_clips(project, tmp_path / "media")
    assert [recording.simulated for recording in project.recordings.by_id.values()] == [True]
