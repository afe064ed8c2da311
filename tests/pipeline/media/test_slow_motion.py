import av
import numpy as np
import pytest

from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import runs_past_ends, window_at
from pipeline.exchange.reel import export_reel
from pipeline.media.slow_motion import slowdown_of
from pipeline.progress import Progress
from tests.support.awkward import clicks_s, make_part
from tests.support.projects import add_clips
from tests.support.teams import mark
from tests.support.videos import SOUND_RATE, number_in, onsets_s
from widgets.overlay_painting import with_overlays

SOUNDS = {"slowed with the picture": {}, "left at real speed": {"sound_s": 1.0, "click_s": 0.75}}


@pytest.fixture(params=SOUNDS)
def recording(request, project, tmp_path):
    """One real second, filmed at 100 frames a second and played in four. The click is on frame 75."""
    tags = {"com.android.capture.fps": "100.000000"}
    add_clips(project, make_part(tmp_path / "slow.mp4", tags=tags, **SOUNDS[request.param]))
    return project.recordings.named("slow.mp4")


@pytest.mark.parametrize(
    ("tags", "playing_rate", "slowdown"),
    [
        ({"com.android.capture.fps": "240.000000"}, 30.045, 8),
        ({"COM.APPLE.QUICKTIME.CAPTURE.FPS": "120"}, 29.97, 4),
        ({"com.android.capture.fps": "120"}, 25, 4.8),
        ({"com.android.capture.fps": "240"}, 239.5, 1),
        ({"com.android.capture.fps": "60"}, 24, 1),
        ({"com.android.capture.fps": "2"}, 30, 1),
        ({"com.android.capture.fps": "inf"}, 30, 1),
        ({"com.android.capture.fps": "fast"}, 30, 1),
        ({}, 30, 1),
    ],
)
def test_only_a_high_capture_rate_played_slowly_is_slow_motion(tags, playing_rate, slowdown):
    assert slowdown_of(tags, 1 / playing_rate) == pytest.approx(slowdown)


def test_the_viewer_and_sheets_keep_the_playing_clock(project, recording):
    source = project.recordings.source(recording.id)
    assert (recording.duration_s, source.index.times_s[75]) == pytest.approx((4, 3))
    assert clicks_s(source) == pytest.approx([3], abs=0.01)
    assert recording.window_s(3) == (1, 9) and runs_past_ends(recording, 1)


def test_a_models_window_is_in_real_time(project, recording):
    window = window_at(recording, project.recordings.source(recording.id), 55)
    [(_, pictures)] = window_pictures([window], np.array([-0.5, 0, 0.3]), 160, square=False)
    assert [number_in(picture) for picture in pictures] == [5, 55, 85]
    assert onsets_s(window.sound(24_000), 24_000) == pytest.approx([0.7], abs=0.005)


def test_a_reel_plays_it_in_real_time(project, recording, tmp_path):
    export_reel(project.root, [mark(project, "slow.mp4", 75).id], with_overlays, tmp_path / "reel.mp4", Progress())
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        shown = {number_in(each.to_ndarray(format="rgb24")[:, 40:-40]): each.time for each in reel.decode(video=0)}
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in reel.decode(audio=0)])
    assert shown == pytest.approx({number: number / 100 for number in range(0, 100, 2)}, abs=0.001)
    assert onsets_s(sound, SOUND_RATE) == pytest.approx([0.75], abs=0.01)
