"""Providers' files under the names, and in the sets, in which they are delivered."""

import bz2
import gzip
import json
import re
import shutil

import numpy as np
import pytest

from pipeline.errors import SidelineError
from pipeline.soccer.match import Pitch
from pipeline.soccer.table_units import TableUnits
from tests.support.matches import KLOPPY, add_match

SIGNALITY = "meta_data", "p1_raw_data_subset", "p2_raw_data_subset", "venue_information"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "delivery").mkdir()
    return tmp_path / "delivery"


@pytest.fixture(scope="module")
def hawkeye():
    """The first few frames of the sample's 46th minute."""
    ball, players = (
        json.loads((KLOPPY / f"hawkeye_2_46.football.samples.{kind}").read_bytes()) for kind in ("ball", "centroids")
    )
    ball["samples"]["ball"] = [each for each in ball["samples"]["ball"] if each["time"] < 0.1]
    players["samples"]["people"] = [each for each in players["samples"]["people"] if each["centroid"][0]["time"] < 0.1]
    return {"ball": json.dumps(ball).encode(), "centroids": json.dumps(players).encode()}


def test_hawk_eyes_own_names_give_the_minute_stoppage_time_included(project, folder, hawkeye):
    shutil.copy(KLOPPY / "hawkeye_meta.json", folder / "metadata.json")
    for kind, data in hawkeye.items():
        (inner := folder / f"scrubbed.samples.{kind}").mkdir()
        for minute in ("1_1", "1_45", "1_45_2", "2_46", "2_90", "2_90_1"):
            (inner / f"2024_288226_142925_{minute}.football.samples.{kind}.gz").write_bytes(gzip.compress(data))
    file = project.matches.file(add_match(project, folder).id)
    assert [np.unique(file.period(n).times_s // 60).tolist() for n in (1, 2)] == [[0, 44, 46], [0, 44, 45]]
    next(folder.glob("*/*_90_1.*centroids.gz")).unlink()
    with pytest.raises(SidelineError, match=r"_2_90_1.football.samples.ball.* has no centroids file"):
        add_match(project, folder)


def test_renamed_hawk_eye_files_are_placed_by_their_contents(project, folder, hawkeye):
    for kind, data in hawkeye.items():
        (folder / f"{kind}.json").write_bytes(data)
    assert list(add_match(project, folder, KLOPPY / "hawkeye_meta.xml").directions) == [2]


def test_signality_is_read_under_any_names(project, folder):
    paths = [KLOPPY / f"signality_{name}.json" for name in SIGNALITY]
    for name, path in zip("dcba", paths, strict=True):
        shutil.copy(path, folder / f"{name}.json")
    assert add_match(project, folder) == add_match(project, *paths)
    shutil.copy(paths[1], folder / "e.json")
    with pytest.raises(SidelineError, match="both of period 1"):
        add_match(project, folder)


@pytest.mark.parametrize(
    ("needed", "spare"),
    [
        ("statsperform_tracking_ma1.json statsperform_tracking_ma25.txt", "statsperform_event_ma3.json"),
        ("statsperform_tracking_ma1.xml statsperform_tracking_ma25.txt", "statsperform_event_ma3.xml"),
        ("statsperform_tracking_ma1.json statsperform_tracking_ma25.txt", "statsperform_tracking_ma1.xml"),
        ("second_spectrum_fake_metadata.json second_spectrum_fake_data.jsonl", "second_spectrum_fake_metadata.xml"),
        ("tracab_meta.json tracab_raw.dat", "tracab_meta.xml"),
    ],
)
def test_events_and_a_second_form_of_the_metadata_are_passed_over(project, needed, spare):
    paths = [KLOPPY / name for name in needed.split()]
    match = add_match(project, KLOPPY / spare, *paths)
    assert project.matches.file(match.id).facts.notes[-1] == f"Not needed, so not read: {spare}."
    assert add_match(project, *paths) == match


def test_a_compressed_file_is_read_and_an_empty_spare_one_passed_over(project, folder):
    tracking, *rest = (KLOPPY / name for name in ("pff_3812.jsonl", "pff_metadata_3812.json", "pff_rosters_3812.json"))
    (folder / "3812.jsonl.bz2").write_bytes(packed := bz2.compress(tracking.read_bytes()))
    (folder / "notes.txt").touch()
    assert add_match(project, folder, *rest) == add_match(project, tracking, *rest)
    (folder / "3812.jsonl.bz2").write_bytes(packed[:-100])
    with pytest.raises(SidelineError, match=r"3812.jsonl.bz2.*damaged"):
        add_match(project, folder, *rest)


@pytest.mark.parametrize("names", ["tracab_meta.xml tracab_raw.dat", "tracab_meta.json tracab_raw.json"])
def test_tracab_frames_may_be_counted_from_zero(project, folder, names):
    paths = [KLOPPY / name for name in names.split()]
    for path in paths:
        text = path.read_text(encoding="utf-8")
        (folder / path.name).write_text(re.sub(r"\b\d{7}\b", lambda n: str(int(n[0]) - 1848508), text), "utf-8")
    assert add_match(project, folder) == add_match(project, *paths)


def test_the_awkward_tracab_sample_has_both_its_periods(project, shared_data):
    file = project.matches.file(add_match(project, shared_data / "awkward" / "tracab").id)
    assert [(len(file.period(n).times_s), file.period(n).times_s[0]) for n in (1, 2)] == [(250, 0), (250, 0)]


def test_stats_perform_is_centred_on_the_pitch_that_the_user_states(project):
    paths = KLOPPY / "statsperform_tracking_ma1.json", KLOPPY / "statsperform_tracking_ma25.txt"
    found = []
    for pitch in (Pitch(), Pitch(101, 66)):
        file = project.matches.file(add_match(project, *paths, units=TableUnits(pitch)).id)
        assert file.facts.pitch == pitch
        found.append(file.positions(1, slice(1)).xy[0, 0, 0])
    np.testing.assert_allclose(np.abs(found[0] - found[1]), (2, 1), atol=1e-3)
