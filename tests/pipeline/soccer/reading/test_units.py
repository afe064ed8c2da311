from collections import Counter

import numpy as np
import polars as pl
import pytest

from benchmarks.units import clips_of, result_of
from pipeline.errors import SidelineError
from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.table import read_table
from pipeline.soccer.table_units import TableUnits
from tests.support.matches import ball_rows, full_rows, played_rows

X, Y, TIME = pl.col("x"), pl.col("y"), pl.col("time_s")
SHARES = {"x": X / 105 + 0.5, "y": Y / 68 + 0.5}
GRID = {"x": SHARES["x"] * 120, "y": SHARES["y"] * 80}
YARDS = {"x": X / 0.9144, "y": Y / 0.9144}
DOUBT = "Check the table's units"
CERTAIN = {
    "swapped": {"x": Y, "y": X},
    "milliseconds": {"time_s": (TIME * 1000).round()},
    "minutes": {"time_s": TIME / 60},
    "dates": {"time_s": TIME + 1_700_000_000},
}
DOUBTFUL = {
    "--grid 1x1 --origin corner": (SHARES, TableUnits(origin="corner", grid=(1, 1))),
    "--grid 120x80 --origin corner": (GRID, TableUnits(origin="corner", grid=(120, 80))),
    "--unit cm --origin centre": ({"x": X * 100, "y": Y * 100}, TableUnits(unit="cm")),
    "--unit m --origin corner": ({"x": X + 52.5, "y": Y + 34}, TableUnits(origin="corner")),
    "frame numbers": ({"time_s": (TIME * 10).round()}, TableUnits(tick_s=0.1)),
}


@pytest.fixture
def read(tmp_path):
    def read(rows, units=None):
        rows.write_parquet(tmp_path / "match.parquet")
        return read_table(tmp_path / "match.parquet", units or TableUnits())

    return read


@pytest.fixture(params=["with players", "the ball alone"])
def rows(request):
    return played_rows() if request.param == "with players" else played_rows(seconds=400).filter(team="ball")


def assert_same_numbers(found, expected):
    np.testing.assert_allclose(*(each.select("time_s", "x", "y").to_numpy() for each in (found, expected)), atol=1e-5)


@pytest.mark.parametrize("word", CERTAIN)
def test_what_can_mean_only_one_thing_is_read_rightly_with_a_note(read, rows, word):
    tracking = read(rows.with_columns(**CERTAIN[word]))
    assert_same_numbers(tracking.rows, rows)
    assert word in tracking.notes[0]


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_other_units_are_refused_with_the_likely_cause_and_import_once_stated(read, rows, cause):
    columns, units = DOUBTFUL[cause]
    with pytest.raises(SidelineError, match=f"match.parquet.*{cause}"):
        read(rows.with_columns(**columns))
    assert_same_numbers(read(rows.with_columns(**columns), units).rows, rows)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"x": 6.87 + X / 70_000, "y": 50.93 + Y / 111_000}, "degrees"),
        ({"time_s": (TIME / 60).round(2)}, "rounded too far"),
    ],
)
def test_what_no_option_can_mend_is_named(read, rows, columns, cause):
    with pytest.raises(SidelineError, match=cause):
        read(rows.with_columns(**columns))


def test_a_wrongly_stated_unit_is_refused_too(read):
    with pytest.raises(SidelineError, match="would fit --unit m"):
        read(played_rows(seconds=20), TableUnits(unit="cm"))


@pytest.mark.parametrize(
    "rows",
    [
        played_rows(seconds=120).filter(TIME.round() == TIME),
        played_rows(seconds=2),
        full_rows(0.1),
        ball_rows(("home", 600, 0)),
    ],
    ids=["1 Hz", "two seconds", "one frame", "a ball at rest"],
)
def test_unusual_but_right_tables_are_read_as_they_are(read, rows):
    assert read(rows).notes == ()


def test_real_tables_and_clips_of_them_are_read_as_they_are(read, shared_data):
    rng = np.random.default_rng(0)
    for path in sorted((shared_data / "soccer").rglob("*.csv.gz")):
        rows = pl.read_csv(path, schema_overrides={"player": pl.String, "z": pl.Float64})
        starts_s = rng.uniform(0, 600, 3)
        clips = [rows.filter(TIME.is_between(s, s + n), period=1) for s, n in zip(starts_s, (3, 30, 300), strict=True)]
        whole, *short, long = (read(each).notes for each in (rows, *clips))
        assert whole == long == () and all(note.startswith(DOUBT) for notes in short for note in notes)


@pytest.mark.parametrize(
    ("columns", "units", "cause"),
    [
        ({"x": X / 0.9144, "y": Y / 0.9144}, TableUnits(), "--unit yd --origin centre"),
        ({"x": X * 120 / 105, "y": Y * 80 / 68}, TableUnits(), "--grid 120x80 --origin centre"),
        (GRID, TableUnits(origin="corner"), "--grid 120x80 --origin corner"),
        ({"x": X / 2, "y": Y / 2}, TableUnits(), "does not fit"),
    ],
)
def test_a_real_match_on_a_slightly_wrong_scale_is_refused(read, shared_data, columns, units, cause):
    rows = pl.read_csv(shared_data / "soccer" / "aleague-ball" / "1953632.csv.gz")
    with pytest.raises(SidelineError, match=cause):
        read(rows.with_columns(**columns), units)


@pytest.fixture
def real_rows(shared_data):
    path = shared_data / "soccer" / "koeln-bayern-12min.csv.gz"
    return pl.read_csv(path, schema_overrides={"player": pl.String, "z": pl.Float64})


@pytest.mark.parametrize(
    ("seconds", "columns", "units", "cause"),
    [
        (720, {"x": X / 0.9144, "y": Y / 0.9144}, TableUnits(unit="yd"), "--unit yd --origin centre"),
        (30, {"x": X * 120 / 105, "y": Y * 80 / 68}, TableUnits(grid=(120, 80)), "--grid 120x80 --origin centre"),
        (30, {"x": X / 2, "y": Y / 2}, TableUnits(Pitch(52.5, 34)), "does not fit"),
    ],
)
def test_real_players_give_a_wrong_scale_away_in_a_clip(read, real_rows, seconds, columns, units, cause):
    rows = real_rows.filter(TIME.lt(seconds)).with_columns(**columns)
    with pytest.raises(SidelineError, match=cause):
        read(rows)
    assert read(rows, units).rows.height == rows.height


def test_most_clips_of_real_players_in_yards_are_refused_and_none_in_metres_is_doubted(shared_data, tmp_path):
    clips = clips_of(shared_data / "soccer" / "koeln-bayern-12min.csv.gz", 30)[::3]
    assert {result_of(clip, tmp_path / "a.parquet") for clip in clips} == {"passed"}
    in_yards = Counter(result_of(clip.with_columns(**YARDS), tmp_path / "a.parquet") for clip in clips)
    assert in_yards["refused"] > len(clips) / 2


def test_many_short_clips_of_the_ball_alone_in_yards_get_a_warning_until_the_unit_is_stated(read, shared_data):
    clips = [clip for path in (shared_data / "soccer" / "aleague-ball").iterdir() for clip in clips_of(path, 120)[::16]]
    in_yards = [clip.with_columns(**YARDS) for clip in clips]
    notes = [note for rows in in_yards for note in read(rows).notes]
    assert len(notes) > len(clips) / 3 and all(note.startswith(DOUBT) and "--unit yd" in note for note in notes)
    assert not any(read(rows, TableUnits(unit="yd")).notes for rows in in_yards)


@pytest.mark.parametrize(("in_play", "notes"), [(None, 1), (0, 0)])
def test_players_who_celebrate_beside_the_pitch_are_not_refused(read, in_play, notes):
    is_celebrating = pl.col("player").is_in(["h9", "h10", "h11"]) & (TIME > 8)
    rows = full_rows().with_columns(y=pl.when(is_celebrating).then(37.0).otherwise(Y), in_play=pl.lit(in_play, pl.Int8))
    assert len(read(rows).notes) == notes
    with pytest.raises(SidelineError, match="several players outside"):
        read(rows.with_columns(in_play=1))


def test_substitutes_and_an_injured_player_beside_the_pitch_are_no_wrong_scale(read, real_rows):
    rows = real_rows.filter(TIME < 30)
    home, away = (rows.filter(team=team)["player"].unique().sort() for team in ("home", "away"))
    bench = rows.filter(pl.col("player").is_in(home[:5].implode()))
    bench = bench.with_columns(player="sub " + pl.col("player"), y=pl.lit(38.0))
    injured = rows.with_columns(y=pl.when(player=away[0]).then(-37.0).otherwise(Y))
    assert read(pl.concat([injured, bench])).notes == ()
