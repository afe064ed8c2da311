import time

import numpy as np
import pytest

from pipeline.media.sound import read_sound
from pipeline.media.speaker import Speaker
from tests.support.loopback import RATE
from tests.support.projects import add_clips
from tests.support.videos import clicks, make_video, onsets_s, write_wav


def imported(project, video):
    assert not add_clips(project, video).problems
    return project.recordings.source(project.recordings.named(video.name).id)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "libopus"), ("a.ts", "aac")]
)
@pytest.mark.parametrize(("video_start_s", "sound_start_s"), [(0, 0), (0.4, 0), (0, 0.4)])
def test_a_click_stays_on_its_frame_whichever_track_starts_late(
    project, tmp_path, name, codec, video_start_s, sound_start_s
):
    sound = clicks([2 + video_start_s - sound_start_s], 4)
    times_s = video_start_s + np.arange(120) / 30
    video = make_video(tmp_path / name, times_s=times_s, sound=sound, sound_start_s=sound_start_s, sound_codec=codec)
    source = imported(project, video)
    for start_s in (-0.5, 0, 1.5, 1.95):
        assert onsets_s(read_sound(source, start_s, 3, 25_000), 25_000) + start_s == pytest.approx([2], abs=0.004)


def test_a_wav_with_the_videos_stem_is_its_sound(project, tmp_path):
    video = make_video(tmp_path / "pass.avi", 90)
    write_wav(tmp_path / "pass.WAV", clicks([1.5], 3))
    assert onsets_s(read_sound(imported(project, video), 1, 2, 8000), 8000) == pytest.approx([0.5], abs=0.002)


def test_a_window_past_the_end_is_silence_of_full_length(project, tmp_path):
    source = imported(project, make_video(tmp_path / "a.mp4", 90, sound=clicks([0.2], 1)))
    assert read_sound(source, 2.5, 2, 8000).tolist() == [0] * 16_000


@pytest.mark.parametrize("speed", [1, 0.5])
def test_playback_reaches_the_speaker_at_the_pitch_of_its_speed(project, tmp_path, loopback, speed):
    source = imported(project, make_video(tmp_path / "a.mp4", 600, sound=clicks([0], 20, 1000, length_s=20)))
    errors = []
    speaker = Speaker(errors.append)
    with loopback.listening() as heard:
        speaker.play(source, 0, speed)
        while np.count_nonzero(heard()) < RATE / 2 and not errors:
            time.sleep(0.05)
        speaker.close()
        samples = heard()
    assert not errors
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) == pytest.approx(1000 * speed, rel=0.03)


def test_a_video_whose_sound_has_no_decoder_is_a_silent_recording(project, tmp_path):
    video = make_video(tmp_path / "a.mov", 30, sound=clicks([0.3], 1))
    video.write_bytes(video.read_bytes().replace(b"mp4a", b"zzzz").replace(b"esds", b"free"))
    assert imported(project, video).sound is None
