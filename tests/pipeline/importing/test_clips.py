import os
import shutil
import time
import unicodedata

import pytest

from pipeline.errors import FileError
from pipeline.importing.relink import find_missing
from pipeline.media.reader import read_picture
from pipeline.media.writer import write_png
from pipeline.progress import Progress
from tests.support.projects import add_clips, add_sheet
from tests.support.videos import clicks, make_video, number_in, numbered_picture, write_wav


def names(project):
    return [recording.name for recording in project.recordings.by_id.values()]


def first_number(project, name):
    return number_in(read_picture(project.recordings.source(project.recordings.named(name).id), 0))


def relink(project, folder):
    result = find_missing(project.root, folder, Progress())
    result.store(project)
    return result


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def test_broken_files_are_named_with_their_cause_and_the_rest_import(project, tmp_path):
    card = tmp_path / "card"
    make_video(card / "good.mp4", 10)
    (card / "empty.mp4").touch()
    (card / "text.mov").write_text("not a video\n" * 100)
    (card / "notes.txt").write_text("passed over")
    (card / "._good.mp4").write_bytes(b"left by macOS")
    write_wav(card / "sound.avi", clicks([0], 1))
    for name in ("cut.mp4", "cut.mkv", "cut.avi"):
        cut_in_half(make_video(card / name, 600))
    report = add_clips(project, card, tmp_path / "gone.mp4")
    causes = dict(problem.split(": ", 1) for problem in report.problems)
    assert causes == {
        **dict.fromkeys(("cut.avi", "cut.mkv", "cut.mp4"), "is cut short; copy it from the camera again"),
        "empty.mp4": "is empty",
        "sound.avi": "has no video in it",
        "text.mov": "is not a video",
        str(tmp_path / "gone.mp4"): "No such file or directory",
    }
    assert names(project) == [path.name for path in (project.root / "media").iterdir()] == ["good.mp4"]


def test_a_cut_file_with_its_index_at_the_front_is_refused(project, tmp_path, shared_data):
    cut_in_half(path := shutil.copyfile(shared_data / "phone-clips" / "vp8_silent_audio.webm", tmp_path / "a.webm"))
    assert add_clips(project, path).problems == ["a.webm: is cut short; copy it from the camera again"]


def test_a_playlist_cannot_pull_in_another_file(project, tmp_path):
    make_video(tmp_path / "private.mp4", 5)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    assert add_clips(project, tmp_path / "list.mp4").problems == ["list.mp4: is not a video"]


def test_a_recording_is_known_by_content_and_namesakes_stay_apart(project, tmp_path):
    first = make_video(tmp_path / "a" / "IMG_0001.MOV", 5)
    second = make_video(tmp_path / "b" / "IMG_0001.MOV", 5, first_number=50)
    report = add_clips(project, first, second, shutil.copyfile(first, tmp_path / "copy.mov"))
    assert (len(report.added), report.known) == (2, 1)
    assert {name: first_number(project, name) for name in names(project)} == {"IMG_0001.MOV": 0, "IMG_0001 (2).MOV": 50}


@pytest.mark.parametrize("link", [False, True])
def test_accents_and_cjk_work_in_either_unicode_form(project, tmp_path, link):
    name = "réception 接球 100%d.mp4"
    add_clips(project, make_video(tmp_path / "été" / unicodedata.normalize("NFD", name), 5, first_number=9), link=link)
    (sheet := tmp_path / "étiquettes.csv").write_text(f"file,key_frame\n{name},2", encoding="utf-8")
    assert (len(add_sheet(project, sheet).changes), names(project), first_number(project, name)) == (1, [name], 9)


def test_one_folder_relinks_renamed_videos_and_their_sound(project, tmp_path):
    for n in range(2):
        make_video(tmp_path / "old" / f"{n}.mp4", 5, first_number=10 * n)
    write_wav(tmp_path / "old" / "1.wav", clicks([0], 1))
    add_clips(project, tmp_path / "old", link=True)
    (tmp_path / "drive").mkdir()
    moved = (tmp_path / "old").rename(tmp_path / "drive" / "deep")
    (moved / "1.mp4").rename(moved / "renamed.mp4")
    with pytest.raises(FileError, match=r"0\.mp4: is missing; relink"):
        first_number(project, "0.mp4")
    assert str(relink(project, tmp_path / "drive")) == "2 of 2 missing recordings found"
    assert (project.recordings.missing(), first_number(project, "1.mp4")) == ([], 10)


def test_the_same_name_with_other_content_is_refused(project, tmp_path):
    add_clips(project, video := make_video(tmp_path / "old" / "a.mp4", 5), link=True)
    other = bytearray(video.read_bytes())
    other[other.index(b"moov") - 20] ^= 0xFF  # in the last picture
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "a.mp4").write_bytes(other)
    make_video(video, 50)
    with pytest.raises(FileError, match="no longer the file that was imported"):
        first_number(project, "a.mp4")
    assert relink(project, tmp_path / "new").problems == ["a.mp4: the file of that name has other content"]
    assert len(project.recordings.missing()) == 1


def test_importing_a_lost_recording_again_puts_it_back(project, tmp_path):
    add_clips(project, video := make_video(tmp_path / "a.mp4", 5))
    (project.root / "media" / "a.mp4").unlink()
    assert (add_clips(project, video).known, names(project), first_number(project, "a.mp4")) == (1, ["a.mp4"], 0)


@pytest.mark.parametrize("link", [True, False])
@pytest.mark.parametrize("ending", [".mp4", ".wav"])
def test_a_file_replaced_by_another_of_the_same_size_and_date_is_noticed(project, tmp_path, link, ending):
    write_wav(make_video(tmp_path / "card" / "a.mp4").with_suffix(".wav"), clicks([0.5], 2))
    add_clips(project, tmp_path / "card", link=link)
    assert project.recordings.missing() == []
    file = (tmp_path / "card" if link else project.root / "media") / f"a{ending}"
    data, before = bytearray(file.read_bytes()), file.stat()
    data[len(data) // 2] ^= 0xFF
    time.sleep(0.02)  # the system's clock for files moves in steps
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(FileError, match=f"a{ending}: is no longer the file"):
        project.recordings.source(*project.recordings.by_id)


def test_a_folder_import_finds_videos_whatever_their_ending(project, tmp_path):
    make_video(tmp_path / "card" / "raw.hevc", 5, codec="libx265", options={"x265-params": "log-level=none"})
    make_video(tmp_path / "card" / "b.mp4", 5, first_number=9).rename(tmp_path / "card" / "recovered.000")
    (tmp_path / "card" / "notes.txt").write_text("Not a video")
    assert add_clips(project, tmp_path / "card").problems == []
    assert names(project) == ["raw.hevc", "recovered.000"]


def test_numbered_pictures_are_one_recording_at_the_rate_that_is_given(project, tmp_path):
    for number in range(12):
        write_png(tmp_path / "burst" / f"frame{number}.png", numbered_picture(number))
    assert "with --rate" in add_clips(project, tmp_path / "burst").problems[0]
    reports = [add_clips(project, tmp_path / "burst", rate=120) for _ in range(2)]
    assert [(len(report.added), report.known) for report in reports] == [(1, 0), (0, 1)]
    source = project.recordings.source(project.recordings.named("burst.mp4").id)
    assert (number_in(read_picture(source, 10)), source.index.duration_s) == (10, pytest.approx(0.1))


def test_a_cards_numbered_photos_are_not_taken_for_a_video_beside_real_ones(project, tmp_path):
    for number in range(3):
        write_png(tmp_path / "DCIM" / "photos" / f"IMG_{number}.png", numbered_picture(number))
    make_video(tmp_path / "DCIM" / "videos" / "a.mp4", 5)
    assert (add_clips(project, tmp_path / "DCIM").problems, names(project)) == ([], ["a.mp4"])
