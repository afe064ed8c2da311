import numpy as np
import pytest

from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import window_at
from tests.support.projects import add_clips
from tests.support.videos import clicks, make_video, number_in, onsets_s


@pytest.fixture
def window_of(project, tmp_path):
    options = {"x264-params": "keyint=250:bframes=3:b-adapt=0:scenecut=0"}
    add_clips(project, make_video(tmp_path / "a.mp4", 120, options=options, turns=1, sound=clicks([0.2, 3.8], 4)))
    [recording] = project.recordings.by_id.values()
    return lambda frame: window_at(recording, project.recordings.source(recording.id), frame)


def test_overlapping_windows_get_their_own_upright_frames_and_repeat_the_ends(window_of):
    pictures = window_pictures([window_of(n) for n in (110, 3, 50, 45)], np.array([-0.5, 0, 1.5]), 160, square=True)
    numbers = {row: [number_in(picture) for picture in each] for row, each in pictures}
    assert numbers == {0: [95, 110, 119], 1: [0, 3, 48], 2: [35, 50, 95], 3: [30, 45, 90]}


@pytest.mark.parametrize("frame", [6, 114])
def test_sound_is_padded_with_silence_so_that_the_touch_stays_in_place(window_of, frame):
    sound = window_of(frame).sound(24_000)
    assert len(sound) == 48_000 and onsets_s(sound, 24_000) == pytest.approx([0.5], abs=0.005)
