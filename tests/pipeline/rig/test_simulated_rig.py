import numpy as np

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Outcome
from pipeline.catch.passes import Pass
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.script import write_script
from pipeline.rig.simulator.sound import throw_sounds
from pipeline.rig.simulator.takes import simulate_take
from tests.support.projects import add_clips


def test_the_athlete_catches_and_drops_in_every_style_with_bobbles_and_late_drops():
    scripts = [write_script(Pass(), np.random.default_rng(seed)) for seed in range(300)]
    expected = {(style, outcome) for style in DEFAULT_SUBCLASSES for outcome in (Outcome.CATCH, Outcome.DROP)}
    assert {(script.style, script.outcome) for script in scripts} == expected
    assert any(len(script.touches_s) > 1 and script.outcome == Outcome.CATCH for script in scripts)
    assert 1.1 < max(script.lost_s - script.touch_s for script in scripts if script.lost_s) <= 1.3


def test_the_touch_is_heard_later_by_its_distance():
    script = write_script(Pass(distance_m=34.3), np.random.default_rng(0), "clean")
    assert np.allclose([at_s for at_s, _ in throw_sounds(script, 8000)], [0, script.touch_s + 0.1])


def test_a_simulated_take_that_is_copied_out_and_imported_stays_simulated(project, tmp_path):
    simulate_take(tmp_path, 0, CameraSetup(width=160, height=128, rate=10))
    add_clips(project, tmp_path / "media")
    assert [recording.simulated for recording in project.recordings.by_id.values()] == [True]
