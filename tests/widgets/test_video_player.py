from fractions import Fraction

import numpy as np
import pytest

from tests.support.awkward import make_part, source_of
from tests.support.colours import GRASS_SHIRT_SKIN_GREY, hdr_signals, make_patches, patches_in
from tests.support.user import wait_until
from widgets.playhead import Playhead
from widgets.video_player import VideoPlayer


@pytest.fixture
def player(qtbot):
    player = VideoPlayer(Playhead())
    qtbot.addWidget(player)
    player.resize(320, 160)
    player.show()
    yield player
    player.shut_down()


def test_wide_pixels_are_drawn_in_their_true_shape(player, tmp_path):
    player.load(source_of(make_part(tmp_path / "a.mp4", size=(120, 96), pixel_aspect=Fraction(4, 3))), 30)
    wait_until(lambda: player.painted_frame == 30)
    assert player.picture_rect().width() / player.picture_rect().height() == pytest.approx(160 / 96)


def test_hdr_is_drawn_in_true_colour_and_sharpens_on_zooming(player, tmp_path):
    signals = hdr_signals((GRASS_SHIRT_SKIN_GREY / 255) ** 2.4, "hlg")
    player.load(source_of(make_patches(tmp_path / "a.mov", signals, transfer="hlg", size=(640, 320))), 1)
    wait_until(lambda: player.painted_frame == 1)
    image = player.grab().toImage()
    on_screen = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    assert patches_in(on_screen)[:, 2::-1] == pytest.approx(GRASS_SHIRT_SKIN_GREY, abs=5)
    assert player.picture.shape[:2] == (160, 320)
    player.zoom_by(4)
    wait_until(lambda: player.picture.shape[:2] == (320, 640))
