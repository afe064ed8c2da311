import struct
import zlib
from fractions import Fraction

import av
import numpy as np
import pytest

from pipeline.catch.contacts import every_contact, first_touch
from pipeline.errors import FileError
from pipeline.media.container import is_video
from pipeline.media.index import FrameIndex, Source
from pipeline.media.probe import probe_video
from pipeline.media.reader import FrameReader, read_picture
from pipeline.media.sound import read_sound
from pipeline.media.writer import write_png
from pipeline.team.bare_copies import write_bare_video
from tests.support.awkward import CODECS, clicks_s, damage, joined, make_part, source_of
from tests.support.projects import add_clips
from tests.support.videos import make_video, number_in, numbered_picture, onsets_s, write_wav


def assert_whole(source, parts=1):
    """Every frame has its number and its time, and every click is on its frame, however they are reached."""
    frames = 100 * parts
    assert source.index.times_s == pytest.approx(np.arange(frames) / 25, abs=0.002)
    order = [*np.random.default_rng(0).permutation(frames)[:8].tolist(), *range(95, min(frames, 105)), frames - 1]
    with FrameReader(source) as reader:
        assert [number_in(reader.picture(number)) for number in order] == order
    expected_s = [3 + 4 * part for part in range(parts)]
    assert clicks_s(source) == pytest.approx(expected_s, abs=0.015)
    assert onsets_s(read_sound(source, 0, 4 * parts, 8000, coarsely=True), 8000) == pytest.approx(expected_s, abs=0.015)
    assert clicks_s(source, expected_s[-1] - 0.5, 1) == pytest.approx(expected_s[-1:], abs=0.015)


JOINS = {
    "restarts.ts": ({}, {}, {}),
    "restarts.mpg": ({}, {}),
    "restarts.mkv": ({}, {}, {}),
    "restarts.webm": ({}, {}, {}),
    "restarts.flv": ({}, {}, {}),
    "leaps-ahead.mkv": ({}, {"start_s": 100}),
    "recorded-live.mkv": ({"options": {"live": "1"}}, {"options": {"live": "1"}, "size": (320, 192)}),
    "larger-pictures.mkv": ({}, {"size": (320, 192)}),
    "other-settings.flv": ({}, {"size": (320, 192), "sound_rate": 16_000}),
    "steps-back.ts": ({"start_s": 10}, {"start_s": 13.6}),
    "leaps-back.mts": ({"start_s": 1000}, {"start_s": 5}),
    "steps-ahead.ts": ({}, {"start_s": 10}),
    "wraps-and-restarts.ts": ({"start_s": 95_442}, {"start_s": 50}),
    "uneven-sound.ts": ({"sound_s": 3.2}, {"sound_s": 5}, {}),
    "more-channels.mts": ({"gains": (1, 1)}, {"gains": (1,) * 6}),
    "lower-rate.ts": ({}, {"sound_rate": 16_000, "start_s": 4}),
    "larger-pictures.ts": ({}, {"size": (320, 192)}),
}


@pytest.mark.parametrize("name", JOINS)
def test_joined_parts_play_one_after_another_with_their_sound(tmp_path, name):
    source = source_of(joined(tmp_path / name, *JOINS[name]))
    assert_whole(source, len(JOINS[name]))
    assert read_picture(source, 150).shape == (96, 160, 3)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv", ".mpg", ".webm"])
def test_a_clock_that_leaps_ahead_in_both_tracks_takes_no_time(tmp_path, suffix):
    source = source_of(make_part(tmp_path / f"a{suffix}", jump_s=500))
    assert_whole(source)
    assert np.ptp(source.index.file_times_s) == pytest.approx(503.96)


@pytest.mark.parametrize("suffix", [".ts", ".mpg"])
def test_a_clock_that_wraps_at_33_bits_runs_on(tmp_path, suffix):
    assert_whole(source_of(make_part(tmp_path / f"a{suffix}", start_s=2**33 // 90_000 - 2)))


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_a_gap_that_the_sound_plays_through_is_real_time(tmp_path, name):
    times_s = np.r_[np.arange(30), np.arange(390, 420)] / 30
    video = make_video(tmp_path / name, times_s=times_s, options={"g": "30"}, sound=np.zeros(48_000 * 14, np.float32))
    assert probe_video(video).index.times_s == pytest.approx(times_s, abs=0.001)


@pytest.mark.parametrize("suffix", CODECS)
def test_a_damaged_packet_anywhere_costs_one_frame_at_most_and_is_reported(tmp_path, suffix):
    path = make_part(tmp_path / f"a{suffix}")
    whole = path.read_bytes()
    assert probe_video(path).notes == ()
    for packet in (0, 3, 50, -1):
        path.write_bytes(whole)
        source = source_of(damage(path, "video", packet))
        index = source.index
        assert len(index) in (99, 100)
        if index.duration_s > 3.99:  # an MPEG file that loses its very last frame just ends sooner
            assert "damaged" in probe_video(path).notes[0]
        with FrameReader(source) as reader:
            in_order = [reader.picture(number) for number in range(len(index))]
            for number in (len(index) - 1, 60, 2):
                assert np.array_equal(reader.picture(number), in_order[number])
        assert [number_in(in_order[index.nearest(time_s)]) for time_s in (1.2, 3)] == [30, 75]
        assert clicks_s(source) == pytest.approx([3], abs=0.015)


@pytest.mark.parametrize("suffix", [".mp4", ".mts", ".mpg", ".webm"])
@pytest.mark.parametrize("filler", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_damaged_sound_leaves_the_rest_in_place(tmp_path, suffix, filler):
    path = damage(damage(make_part(tmp_path / f"a{suffix}"), "audio", 40, filler), "audio", 0, filler)
    assert clicks_s(source_of(path), 2) == pytest.approx([3], abs=0.015)


def test_a_video_whose_only_keyframe_is_lost_keeps_its_frames(tmp_path):
    source = source_of(damage(make_video(tmp_path / "a.mp4", 40, options={"sc_threshold": "0"}), "video", 0))
    assert (len(source.index), read_picture(source, 39).shape) == (40, (96, 160, 3))


def test_a_file_that_is_spoiled_after_import_is_named(tmp_path):
    source = source_of(make_part(tmp_path / "a.mp4"))
    for packet in range(99, 49, -1):
        damage(source.video, "video", packet)
    with pytest.raises(FileError, match=r"a\.mp4: is damaged at frame 80"):
        read_picture(source, 80)


def test_random_damage_gives_pictures_and_sound_or_names_the_file(tmp_path):
    rng = np.random.default_rng(0)
    for suffix in CODECS:
        source = source_of(make_part(tmp_path / f"a{suffix}"))
        whole = source.video.read_bytes()
        for reach in (1000, len(whole)):
            data = np.frombuffer(whole, np.uint8).copy()
            data[rng.integers(reach, size=12)] = rng.integers(256, size=12)
            source.video.write_bytes(data)
            for read in (lambda given: given, lambda given: source_of(given.video)):
                try:
                    used = read(source)
                    assert read_picture(used, len(used.index) - 1).ndim == 3
                    assert np.isfinite(read_sound(used, 2, 2, 8000)).all()
                except FileError as error:
                    assert error.path == source.video


def stating(path, seconds):
    """Changes the duration in a file's header, and nothing else."""
    marker, offset, value = {
        ".mp4": (b"mdhd", 20, round(seconds * 12_800).to_bytes(4)),
        ".mkv": (b"\x44\x89\x88", 3, struct.pack(">d", seconds * 1000)),
        ".flv": (b"duration\0", 9, struct.pack(">d", seconds)),
        ".avi": (b"vids", 32, round(seconds * 25).to_bytes(4, "little")),
    }[path.suffix]
    data = bytearray(path.read_bytes())
    at = data.index(marker) + offset
    data[at : at + len(value)] = value
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".flv", ".avi"])
def test_a_false_duration_is_ignored_but_a_file_that_is_cut_short_is_refused(tmp_path, suffix):
    path = make_part(tmp_path / f"a{suffix}", options={"movflags": "faststart"} if suffix == ".mp4" else {})
    whole = path.read_bytes()
    for seconds in (1, 3600):
        assert_whole(source_of(stating(path, seconds)))
    path.write_bytes(whole[: len(whole) * 7 // 10])
    with pytest.raises(FileError, match="is cut short"):
        probe_video(path)


def test_a_rate_that_makes_a_video_last_for_days_is_refused(tmp_path):
    with pytest.raises(FileError, match="lasts 50 hours by its stamps; the limit is 24"):
        probe_video(make_video(tmp_path / "a.mkv", times_s=np.arange(50) * 3600))


@pytest.mark.parametrize(("name", "codec"), [("a.flv", "flv"), ("a.mkv", "mpeg4")])
def test_a_joined_part_of_another_codec_is_left_out_and_reported(tmp_path, name, codec):
    assert_whole(source_of(path := joined(tmp_path / name, {}, {"codec": codec})))
    assert probe_video(path).notes == ("joins files with different tracks or codecs, so 1 part cannot be read",)


def test_joined_files_that_begin_alike_are_two_recordings(project, tmp_path):
    first, second = (joined(tmp_path / f"{click_s}.flv", {}, {"click_s": click_s}) for click_s in (1, 2))
    assert len(add_clips(project, first, second).added) == 2


@pytest.mark.parametrize("name", ["a.flv", "a.mkv"])
def test_a_joined_file_keeps_all_its_parts_in_a_bundle(project, tmp_path, name):
    add_clips(project, path := joined(tmp_path / name, {}, {}))
    write_bare_video(project.recordings.named(name), source_of(path), tmp_path / "bundled")
    assert_whole(source_of(tmp_path / "bundled"), parts=2)


@pytest.mark.parametrize("filler", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_an_h264_avi_file_that_lacks_its_first_packet_loses_only_that_frame(project, tmp_path, filler):
    path = damage(make_part(tmp_path / "a.avi", codec="libx264"), "video", 0, filler)
    report = add_clips(project, path)
    assert "1 frame is damaged" in report.notes[0]
    write_bare_video(project.recordings.named("a.avi"), source_of(path), tmp_path / "bundled")
    for source in (project.recordings.source(*report.added), source_of(tmp_path / "bundled")):
        [click_s] = clicks_s(source)
        assert (len(source.index), number_in(read_picture(source, source.index.nearest(click_s)))) == (99, 75)


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_a_thumbnail_before_the_video_is_passed_over(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        tracks = {container.add_stream("mjpeg", 25): [999], container.add_stream("libx264", 25): range(20)}
        for track, pixels in zip(tracks, ("yuvj420p", "yuv420p"), strict=True):
            track.cctx.width, track.cctx.height, track.cctx.pix_fmt = 160, 96, pixels
        for track, numbers in tracks.items():
            for number in numbers:
                container.mux(track.encode(av.VideoFrame.from_ndarray(numbered_picture(number), "rgb24")))
            container.mux(track.encode())
    source = source_of(tmp_path / name)
    assert (len(source.index), number_in(read_picture(source, 17))) == (20, 17)


@pytest.mark.parametrize(("name", "width"), [("wide.mp4", 120), ("narrow.ts", 200), ("wide.avi", 80)])
def test_pixels_come_out_square(tmp_path, name, width):
    path = make_part(tmp_path / name, size=(width, 96), pixel_aspect=Fraction(160, width))
    probe, picture = probe_video(path), read_picture(source_of(path), 37)
    assert (probe.width, probe.height, picture.shape, number_in(picture)) == (160, 96, (96, 160, 3), 37)


def test_an_index_of_format_1_gives_the_same_frames_with_square_pixels(tmp_path):
    path = make_part(tmp_path / "a.mp4", size=(120, 96), pixel_aspect=Fraction(4, 3))
    header = (
        b'{"frames": 100, "tick_s": 7.8125e-05, "counted": false, "quarter_turns": 0, "flipped": false, '
        b'"pixel_aspect": 1.3333333333333333}\n'
    )
    numbers = np.array([0, *[512] * 99, 0, 25, 50, 75, 0, 12_800, 25_600, 38_400], "<i8")
    source = Source(path, FrameIndex.from_bytes(header + zlib.compress(numbers.tobytes())), path)
    assert_whole(source)
    assert read_picture(source, 0).shape == (96, 160, 3)


def test_the_sound_of_an_avi_file_with_reordered_frames_is_in_step(tmp_path):
    assert_whole(source_of(make_part(tmp_path / "a.avi", codec="libx264")))


@pytest.mark.parametrize(("name", "codec"), [("a.h264", "libx264"), ("a.h265", "libx265")])
def test_a_raw_stream_has_the_rate_that_it_states_and_can_be_sought(tmp_path, name, codec):
    options = {"g": "20"} | ({"x265-params": "log-level=none"} if codec == "libx265" else {})
    source = source_of(make_video(tmp_path / name, 60, rate=120, codec=codec, options=options))
    assert source.index.duration_s == pytest.approx(0.5) and len(source.index.keyframes) >= 3
    assert number_in(read_picture(source, 55)) == 55


def test_a_video_is_known_by_its_content(tmp_path):
    make_part(tmp_path / "a.ts").rename(tmp_path / "camera.dat")
    make_video(tmp_path / "a.h264", 10).rename(tmp_path / "raw.bin")
    write_wav(tmp_path / "sound.dat", np.zeros(4800))
    write_png(tmp_path / "photo.png", numbered_picture(1))
    (tmp_path / "notes.txt").write_text("Drill 1\n" * 100)
    (tmp_path / "empty").touch()
    assert {path.name for path in tmp_path.iterdir() if is_video(path)} == {"camera.dat", "raw.bin"}


SHARED = {
    "joined.ts": 2,
    "channels_change.ts": 2,
    "one_bad_packet.mp4": 1,
    "cover_first.mp4": 1,
    "piped.avi": 1,
    "wide.mp4": 1,
    "opposed.mov": 1,
}


@pytest.mark.parametrize("name", SHARED)
def test_the_shared_awkward_files_give_their_stated_results(shared_data, name):
    path, parts = shared_data / "awkward" / name, SHARED[name]
    source, notes = source_of(path), probe_video(path).notes
    assert source.index.times_s == pytest.approx(np.arange(100 * parts) / 25)
    assert any("1 frame is damaged" in note for note in notes) == (name == "one_bad_packet.mp4")
    assert read_picture(source, 100 * parts - 25).shape == (96, 160, 3)
    for click_s in (3, 7)[:parts]:
        loudness = np.abs(read_sound(source, click_s - 0.5, 1, 24_000))
        assert loudness.max() > 0.1 and (loudness > loudness.max() / 2).argmax() == pytest.approx(12_000, abs=240)
    found = every_contact(source, (160, 96)) if parts > 1 else [first_touch(source, (160, 96), None)]
    assert found == [75, 175][:parts]
