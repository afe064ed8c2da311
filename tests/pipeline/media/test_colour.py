import av
import numpy as np
import pytest

from pipeline.media.reader import FrameReader, read_picture
from pipeline.media.writer import Film
from tests.support.awkward import source_of
from tests.support.colours import BT601, BT709, GRASS_SHIRT_SKIN_GREY, hdr_signals, make_patches, patches_in


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", [BT601, BT709], ids=["601", "709"])
def test_ordinary_video_is_read_by_its_own_matrix_and_range(tmp_path, matrix, full_range):
    path = make_patches(tmp_path / "a.mp4", GRASS_SHIRT_SKIN_GREY / 255, matrix, full_range=full_range)
    assert patches_in(read_picture(source_of(path), 1)) == pytest.approx(GRASS_SHIRT_SKIN_GREY, abs=4)


@pytest.mark.parametrize("transfer", ["hlg", "pq"])
def test_hdr_comes_in_true_colour_at_any_size_and_in_any_form(tmp_path, transfer):
    light = (GRASS_SHIRT_SKIN_GREY / 255) ** 2.4
    path = make_patches(tmp_path / "a.mov", hdr_signals(light, transfer), transfer=transfer)
    with FrameReader(source_of(path)) as reader:
        assert patches_in(reader.picture(1)) == pytest.approx(GRASS_SHIRT_SKIN_GREY, abs=5)
        assert patches_in(reader.picture(1, (50, 31), "bgra"))[:, 2::-1] == pytest.approx(GRASS_SHIRT_SKIN_GREY, abs=5)
        assert patches_in(reader.picture(1, pixels="gray"))[-1] == pytest.approx(128, abs=3)


@pytest.mark.parametrize("transfer", ["hlg", "pq"])
def test_a_white_ball_stays_apart_from_a_brighter_sky(tmp_path, transfer):
    light = np.outer([0, 1, 2, 4], np.ones(3))
    path = make_patches(tmp_path / "a.mov", hdr_signals(light, transfer), transfer=transfer)
    black, white, cloud, sky = patches_in(read_picture(source_of(path), 1))[:, 1]
    assert black < 3 and 220 < white < cloud - 5 and cloud < sky


def test_a_sunlit_colour_keeps_its_hue(tmp_path):
    light = np.outer([0.4, 1, 3, 8], (1, 0.4, 0.05))
    path = make_patches(tmp_path / "a.mov", hdr_signals(light, "pq"), transfer="pq")
    red, green, blue = ((patches_in(read_picture(source_of(path), 1)) / 255) ** 2.4).T
    assert (green - blue) / (red - blue) == pytest.approx(np.full(4, 0.35 / 0.95), abs=0.03)


def test_a_written_video_says_how_its_colours_are_coded(tmp_path):
    film = Film(tmp_path / "a.mp4", (128, 64), 25, with_sound=False)
    film.add_picture(0, np.tile(np.repeat(GRASS_SHIRT_SKIN_GREY, 32, axis=0), (64, 1, 1)).astype(np.uint8))
    film.close()
    with av.open(str(tmp_path / "a.mp4")) as container:
        frame = next(container.decode(video=0))
    assert (frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range) == (1, 1, 1, 1)
    luma = 16 + 219 * GRASS_SHIRT_SKIN_GREY / 255 @ BT709.weights
    assert patches_in(frame.to_ndarray()[:64]) == pytest.approx(luma, abs=2)
    assert patches_in(frame.to_ndarray(format="rgb24")) == pytest.approx(GRASS_SHIRT_SKIN_GREY, abs=4)
