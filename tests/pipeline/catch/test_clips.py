import shutil
import unicodedata

import pytest

from pipeline.catch.relink import find_missing
from pipeline.errors import FileError
from pipeline.media.reader import read_picture
from pipeline.progress import Progress
from tests.support.projects import add_clips, add_sheet
from tests.support.videos import clicks, make_video, number_in, write_wav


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
    assert (report.added, report.known) == (2, 1)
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
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "a.mp4").write_bytes(video.read_bytes()[:-1] + b"!")
    make_video(video, 50)
    with pytest.raises(FileError, match="no longer the file that was imported"):
        first_number(project, "a.mp4")
    assert relink(project, tmp_path / "new").problems == ["a.mp4: the file of that name has other content"]
    assert len(project.recordings.missing()) == 1


def test_importing_a_lost_recording_again_puts_it_back(project, tmp_path):
    add_clips(project, video := make_video(tmp_path / "a.mp4", 5))
    (project.root / "media" / "a.mp4").unlink()
    assert (add_clips(project, video).known, names(project), first_number(project, "a.mp4")) == (1, ["a.mp4"], 0)
