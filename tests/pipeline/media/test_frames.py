import csv

import av
import numpy as np
import pytest

from pipeline.errors import FileError
from pipeline.media.index import FrameIndex, Source
from pipeline.media.probe import probe_video
from pipeline.media.reader import FrameReader, read_picture
from tests.support.videos import make_video, number_in

FRAMES = 150
UNEVEN_S = np.cumsum(np.random.default_rng(0).choice([0.01, 0.033, 0.034, 0.2], FRAMES))
KINDS = {
    "long-gop.mp4": {"options": {"x264-params": "keyint=100:scenecut=0:bframes=0"}},
    "b-frames.mp4": {"options": {"x264-params": "keyint=40:bframes=5:b-adapt=0:scenecut=0"}},
    "open-gop.mp4": {"options": {"x264-params": "keyint=24:open-gop=1:bframes=3:b-adapt=0:scenecut=0"}},
    "open-gop.mkv": {"options": {"x264-params": "keyint=24:open-gop=1:bframes=3:b-adapt=0:scenecut=0"}},
    "hevc.mov": {"codec": "libx265", "options": {"x265-params": "keyint=24:log-level=none"}},
    "b-frames.avi": {"options": {"x264-params": "keyint=30:bframes=3:b-adapt=0"}},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2", "g": "20"}},
    "mjpeg.avi": {"codec": "mjpeg"},
    "camcorder.ts": {"options": {"x264-params": "keyint=25:bframes=3:b-adapt=0"}},
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"bf": "2", "g": "15"}},
    "dvd.mpg": {"codec": "mpeg2video", "options": {"bf": "2", "g": "15"}},
    "raw.h264": {"options": {"x264-params": "keyint=30"}},
    "raw.hevc": {"codec": "libx265", "options": {"x265-params": "keyint=24:log-level=none"}},
    "variable.mp4": {"times_s": UNEVEN_S, "options": {"g": "30"}},
}


def source_of(path):
    return Source(path, FrameIndex.from_bytes(probe_video(path).index.to_bytes()), None)


@pytest.mark.parametrize("name", KINDS)
def test_frame_n_is_the_same_picture_after_any_seeks(tmp_path, name):
    source = source_of(make_video(tmp_path / name, FRAMES, **KINDS[name]))
    assert len(source.index) == FRAMES
    order = [*np.random.default_rng(1).permutation(FRAMES).tolist(), *range(FRAMES), *range(50, 10, -1)]
    with FrameReader(source) as reader:
        assert [number_in(reader.picture(n)) for n in order] == order


def test_a_seek_that_is_dropped_half_way_does_not_spoil_the_next(tmp_path):
    source = source_of(make_video(tmp_path / "a.mp4", FRAMES, **KINDS["b-frames.mp4"]))
    rng = np.random.default_rng(2)
    with FrameReader(source) as reader:
        for dropped, wanted in rng.integers(FRAMES, size=(100, 2)).tolist():
            for _ in range(rng.integers(8)):
                reader.step_towards(dropped)
            assert number_in(reader.picture(wanted)) == wanted


def test_times_are_the_real_stamps_counted_from_the_first_frame(tmp_path):
    index = probe_video(make_video(tmp_path / "a.mp4", times_s=UNEVEN_S + 0.5)).index
    assert index.times_s == pytest.approx(UNEVEN_S - UNEVEN_S[0], abs=1e-3)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_turned_and_mirrored_clips_come_upright_at_any_size(tmp_path, turns, mirrored):
    path = make_video(tmp_path / "a.mov", 8, turns=turns, mirrored=mirrored)
    probe, source = probe_video(path), source_of(path)
    assert (probe.width, probe.height) == (160, 96)
    assert number_in(read_picture(source, 5)) == 5
    with FrameReader(source) as reader:
        small = reader.picture(6, (80, 48))
    assert (small.shape, number_in(small)) == ((48, 80, 3), 6)


def test_a_frame_past_the_end_is_refused_with_the_range(tmp_path):
    with pytest.raises(FileError, match="has frames 0 to 9, not 10"):
        read_picture(source_of(make_video(tmp_path / "a.mp4", 10)), 10)


def test_phone_clips_have_the_expected_frames_size_and_sound(shared_data):
    folder = shared_data / "phone-clips"
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        probe = probe_video(folder / row["file"])
        found = map(str, (row["file"], len(probe.index), probe.width, probe.height, probe.has_sound))
        assert list(found) == list(row.values())[:5]
        last = read_picture(Source(folder / row["file"], probe.index, None), len(probe.index) - 1)
        assert last.shape == (probe.height, probe.width, 3)


@pytest.mark.parametrize(
    "name", ["vfr_late_audio_44k_stereo.mov", "bframes_edit_list.mp4", "old_phone_h263.3gp", "vp9_no_audio.webm"]
)
def test_seeks_in_phone_clips_agree_with_plain_decoding(shared_data, name):
    source = source_of(shared_data / "phone-clips" / name)
    with av.open(str(source.video)) as container:
        expected = [hash(frame.to_ndarray().tobytes()) for frame in container.decode(video=0)]
    with FrameReader(source) as reader:
        for number in np.random.default_rng(0).permutation(len(expected))[:15].tolist():
            assert hash(reader.read(number).to_ndarray().tobytes()) == expected[number]
