import cv2
import numpy as np
import pytest

from pipeline.vision.camera import follow_camera, moved

SIZE = (320, 240)


def landscape(seed):
    blotches = np.random.default_rng(seed).integers(0, 256, (40, 60, 3), np.uint8)
    return cv2.resize(blotches, None, fx=12, fy=12, interpolation=cv2.INTER_CUBIC)


def seen(world, left, top, zoom=1.0):
    return cv2.warpAffine(world, np.array([[zoom, 0, -left * zoom], [0, zoom, -top * zoom]], float), SIZE)


def with_ball(picture, x, radius=3):
    return cv2.circle(picture.copy(), (x, 100), radius, (255, 255, 255), -1)


@pytest.mark.parametrize("seed", range(3))
def test_a_place_is_followed_while_the_camera_pans_and_zooms(seed):
    rng, world = np.random.default_rng(seed), landscape(seed)
    corners = 100 + np.cumsum(rng.uniform(-6, 8, (20, 2)), axis=0)
    zooms = 1.005 ** np.arange(20)
    first, *_, last = follow_camera(enumerate(seen(world, *at, zoom) for at, zoom in zip(corners, zooms, strict=True)))
    place = np.array([260.0, 220.0])
    assert last.viewpoint.shot == 0
    assert moved((place - corners[-1]) * zooms[-1], last.to(first)) == pytest.approx(place - corners[0], abs=1)


def test_repeated_frames_are_left_out_even_when_coded_afresh_but_a_tiny_ball_is_no_repeat():
    still = seen(landscape(0), 0, 0) // 2
    frames = []
    for x in range(20, 100, 10):
        for quality in (95, 85, 90):
            _, packed = cv2.imencode(".jpg", with_ball(still, x), [cv2.IMWRITE_JPEG_QUALITY, quality])
            frames.append(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    assert [picture.frame for picture in follow_camera(enumerate(frames))] == list(range(0, 24, 3))


def test_a_cut_starts_a_shot_whether_to_another_place_or_to_later_in_the_same():
    here, there = seen(landscape(0), 0, 0), seen(landscape(1), 0, 0)
    later = cv2.rectangle(there.copy(), (200, 60), (260, 200), (0, 0, 0), -1)
    frames = [with_ball(picture, x) for picture in (here, there, later) for x in range(20, 120, 10)]
    assert [picture.viewpoint.shot for picture in follow_camera(enumerate(frames))] == [0] * 10 + [1] * 10 + [2] * 10


def test_a_change_of_exposure_is_no_cut_and_blank_pictures_are_no_error():
    picture = seen(landscape(0), 0, 0) // 2
    for frames in ([picture, picture + 60], [picture * 0, picture * 0 + 60]):
        assert [each.viewpoint.shot for each in follow_camera(enumerate(frames))] == [0, 0]
