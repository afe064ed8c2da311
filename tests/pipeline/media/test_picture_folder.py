import cv2
import numpy as np
import pytest

from pipeline.errors import FileError, SidelineError
from pipeline.media.picture_folder import find_pictures, write_video
from pipeline.media.reader import FrameReader, read_picture
from pipeline.progress import Progress
from tests.support.awkward import source_of
from tests.support.videos import number_in, numbered_picture


def folder_of(folder, numbers, name="shot {}.png", size=(160, 96)):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        path = folder / name.format(number)
        path.write_bytes(cv2.imencode(path.suffix, numbered_picture(number, size)[..., ::-1])[1])
    return folder


def video_of(folder, rate=50, name="out.mp4"):
    path = folder.parent / name
    notes = write_video(find_pictures(folder), rate, path, Progress())
    return source_of(path), notes


def numbers_in(source):
    with FrameReader(source) as reader:
        return [number_in(reader.picture(number)) for number in range(len(source.index))]


@pytest.mark.parametrize("name", ["{}.png", "cam2_{:04}.JPG", "été {} left.tif", "f{}.bmp"])
def test_pictures_become_frames_in_the_order_of_their_numbers(tmp_path, name):
    source, notes = video_of(folder_of(tmp_path / "投げ", range(1, 13), name), 29.97)
    assert (numbers_in(source), notes) == (list(range(1, 13)), ())
    assert source.index.times_s == pytest.approx(np.arange(12) / 29.97, abs=1e-4)


def test_the_same_pictures_and_rate_give_the_same_bytes(tmp_path):
    first, again = (video_of(folder_of(tmp_path / name, range(40)), name=f"{name}.mp4")[0] for name in "ab")
    other, _ = video_of(tmp_path / "a", 25)
    assert first.video.read_bytes() == again.video.read_bytes() != other.video.read_bytes()


@pytest.mark.parametrize("size", [(160, 96), (161, 97)])
def test_a_picture_comes_back_nearly_as_it_was(tmp_path, size):
    rng = np.random.default_rng(0)
    picture = cv2.resize(rng.integers(256, size=(6, 10, 3), dtype=np.uint8), size)
    (tmp_path / "a").mkdir()
    for number in range(3):
        cv2.imwrite(str(tmp_path / "a" / f"{number}.png"), picture[..., ::-1])
    assert np.abs(read_picture(video_of(tmp_path / "a")[0], 2).astype(int) - picture).mean() < 4


def test_missing_pictures_leave_their_time_empty_and_other_files_are_named(tmp_path):
    folder = folder_of(tmp_path / "a", [10, 20, 30, 60, 70])
    folder_of(folder, [1], "poster{}.jpg")
    (folder / "camera.txt").write_text("1000 fps")
    (folder / "._shot 10.png").write_bytes(b"twin")
    source, notes = video_of(folder, 10)
    assert source.index.times_s == pytest.approx([0, 0.1, 0.2, 0.5, 0.6])
    assert notes == (
        "its numbers skip 2 pictures, first after shot 30.png",
        "2 other files left out, such as camera.txt",
    )


def test_a_picture_of_another_size_is_fitted_and_named(tmp_path):
    source, notes = video_of(folder_of(folder_of(tmp_path / "a", [1, 3]), [2], size=(320, 192)))
    assert numbers_in(source) == [1, 2, 3]
    assert notes == ("1 picture of another size, such as shot 2.png, fitted to 160×96",)


def test_a_broken_picture_is_named_and_no_video_is_left(tmp_path):
    folder = folder_of(tmp_path / "a", range(4))
    (folder / "shot 2.png").write_bytes(b"")
    with pytest.raises(FileError, match=r"shot 2\.png: is not a picture"):
        video_of(folder)
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("rate", [0, -5, float("nan"), 1e9])
def test_an_impossible_rate_is_refused(tmp_path, rate):
    with pytest.raises(SidelineError, match="The rate must be from 1 to 10,000"):
        video_of(folder_of(tmp_path / "a", range(2)), rate)


def test_unrelated_pictures_are_no_recording(tmp_path):
    assert find_pictures(folder_of(folder_of(tmp_path / "a", [1], "team{}.png"), [2], "logo{}.png")) is None
