"""These run the shipped networks, which have learned from the real clips. They guard the code, and measure nothing."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from pipeline.catch.sighting import throw_through
from pipeline.catch.throw_search import every_throw, lone_throw
from pipeline.catch.throws import Fate, Hints
from pipeline.media.index import Source
from pipeline.media.probe import probe_video
from pipeline.vision.tracks import Point


def opened(path):
    probe = probe_video(path)
    return Source(path, probe.index, path if probe.has_sound else None), (probe.width, probe.height)


@pytest.mark.parametrize("name", ["s02-06.avi", "s03-03.avi", "s08-02.avi", "s17-01.avi"])
def test_a_real_catch_is_found_with_its_ball_and_its_athlete(shared_data, name):
    with (shared_data / "catches" / "labels.csv").open() as file:
        [label] = [row for row in csv.DictReader(file) if row["file"] == name]
    throw = lone_throw(*opened(shared_data / "catches" / name), Hints())
    assert throw.frame == pytest.approx(int(label["key_frame"]), abs=2)
    assert np.hypot(throw.place.x - float(label["x"]), throw.place.y - float(label["y"])) <= 15
    assert throw.fate is Fate.HELD
    athlete = throw.athlete.box_at(throw.frame)
    assert athlete.distance_to(throw.place) < athlete.height / 3


def test_a_click_on_a_real_ball_in_mid_flight_leads_to_its_touch(shared_data):
    throw = throw_through(*opened(shared_data / "catches" / "s08-02.avi"), 21, Point(300, 21))
    assert throw.frame == pytest.approx(24, abs=1)


@pytest.mark.parametrize("name", ["iphone4s sideways.mov", "old_phone_h263.3gp", "iphone14_hevc_hdr.MOV"])
def test_a_phone_clip_without_a_throw_gives_none(shared_data, name):
    assert every_throw(*opened(shared_data / "phone-clips" / name), Hints()) == []


def test_a_recording_of_one_frame_is_no_error(shared_data):
    source, size = opened(shared_data / "catches" / "s02-06.avi")
    one_frame = replace(source, index=replace(source.index, stamps=source.index.stamps[:1]))
    assert lone_throw(one_frame, size, Hints()) is None
