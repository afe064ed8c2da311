from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pipeline.errors import SidelineError
from pipeline.soccer.match import NOBODY
from pipeline.soccer.quality import report_lines
from tests.support.matches import add_table, ball_rows, full_rows, joined, passage_of, player_rows, possessions_of

TIME, PLAYER, IS_BALL = pl.col("time_s"), pl.col("player"), pl.col("team") == "ball"


def file_of(project, rows):
    return project.matches.file(add_table(project, rows).id)


def where(rows, condition, **values):
    return rows.with_columns(**{k: pl.when(condition).then(pl.lit(v)).otherwise(k) for k, v in values.items()})


def test_direction_is_found_for_each_period_extra_time_included(project):
    ways = {1: 1, 2: -1, 3: -1, 4: 1}
    assert (
        add_table(project, joined(*(full_rows(2, period=n, direction=d) for n, d in ways.items()))).directions == ways
    )


def test_a_wrong_side_flag_is_overruled_by_where_the_teams_stand(project):
    match = add_table(project, joined(player_rows(2), ball_rows(("home", 2, 0), direction=-1)))
    assert match.directions == {1: 1}
    assert "the file says the opposite" in report_lines(match, project.matches.file(match.id).facts)[2]


def test_a_corrected_direction_changes_the_outcomes(project):
    match = add_table(project, ball_rows(("home", 12, -40)))
    assert possessions_of(project, match)[0].success is False
    project.matches.put(replace(match, directions={1: -1}))
    assert possessions_of(project, match)[0].success is True


def test_periods_never_mix_when_their_clocks_restart(project):
    match = add_table(project, joined(full_rows(3), full_rows(3, period=2, direction=-1)))
    assert [(p.span.period, p.start_s, p.end_s) for p in possessions_of(project, match)] == [(1, 0, 2.9), (2, 0, 2.9)]
    assert project.matches.file(match.id).facts.notes == ()


def test_more_than_eleven_a_side_is_flagged(project):
    extra = player_rows(1).filter(player="h2").with_columns(player=pl.lit("h12"), y=0.0)
    assert file_of(project, joined(full_rows(3), extra)).facts.notes == (
        "Period 1 has more than 11 a side in 10 frames.",
    )


def test_players_keep_their_identity_through_a_substitution_and_a_red_card(project):
    rows = where(full_rows(6), (PLAYER == "h2") & (TIME >= 2), player="h0").filter((PLAYER != "a1") | (TIME < 4))
    passage = passage_of(project, possessions_of(project, add_table(project, rows))[0])
    for index, player in enumerate(passage.facts.players):
        x = passage.track(index, passage.positions.xy)[:, 0]
        np.testing.assert_allclose(x[~np.isnan(x)], rows.filter(player=player.id)["x"], atol=1e-4)
    assert (passage.positions.who[-1] != NOBODY).sum(axis=1).tolist() == [11, 10]
    np.testing.assert_allclose(passage.graphs.metrics[-1, ..., 6].sum(axis=1), 1, atol=1e-5)


def test_a_player_frozen_where_he_left_is_taken_off_and_counted(project):
    file = file_of(project, where(full_rows(15), (PLAYER == "a2") & (TIME >= 5), x=0.0, y=34.0))
    assert file.period(1).in_view[[40, 60, -1], 1].tolist() == [11, 10, 10]
    assert file.facts.notes == ("Left out: 99 positions of players frozen in place.",)


@pytest.mark.parametrize("lost", [{"x": None, "y": None}, {"x": np.nan, "y": np.nan}, {"x": 0, "y": 0, "z": -10}])
def test_a_lost_ball_is_a_gap(project, lost):
    file = file_of(project, where(full_rows(4).with_columns(z=0), IS_BALL & (TIME >= 3), **lost))
    assert np.isnan(file.period(1).ball[:, 0]).tolist() == [False] * 30 + [True] * 10
    assert file.facts.periods[0].ball_seen == 0.75


def test_missing_frames_are_counted_and_never_filled_in(project):
    match = add_table(project, full_rows(12).filter(~TIME.is_between(2, 2.95)))
    [quality], [possession] = project.matches.file(match.id).facts.periods, possessions_of(project, match)
    assert (quality.gaps, quality.gaps_s) == (1, pytest.approx(1))
    assert passage_of(project, possession).frames_at(np.array([1.9, 2.5, 3])).tolist() == [19, NOBODY, 20]


def test_frames_without_players_leave_a_possession_that_only_the_ball_model_uses(project):
    [possession] = possessions_of(project, add_table(project, full_rows(12).filter(IS_BALL | (TIME > 4))))
    assert (possession.players_in_view, possession.why_unused) == (False, "")


def test_29_97_hz_does_not_drift_over_a_half(project):
    rows = ball_rows(("home", 2700, 0), rate=30000 / 1001).with_columns(TIME.round(3))
    file = file_of(project, rows)
    assert (file.facts.rate_hz, file.facts.periods[0].gaps) == (29.97, 0)
    np.testing.assert_array_equal(file.period(1).times_s, rows["time_s"])


def test_shuffled_and_repeated_rows_are_the_same_match(project):
    rows = full_rows(3)
    assert add_table(project, rows) == add_table(
        project, joined(rows, rows[::3]).sample(fraction=1, shuffle=True, seed=0)
    )


def test_conflicting_rows_are_left_out_and_reported(project):
    rows = full_rows(3)
    file = file_of(project, joined(rows, rows[:1].with_columns(x=5.0)))
    assert file.period(1).in_view[:2, 0].tolist() == [10, 11]
    assert "2 positions in conflict" in file.facts.notes[0]


def test_a_damaged_match_file_is_named_and_importing_again_mends_it(project):
    file = file_of(project, full_rows(1))
    file.path.write_bytes(b"damaged")
    with pytest.raises(SidelineError, match="import the match again"):
        file.period(1)
    assert len(file_of(project, full_rows(1)).period(1).times_s) == 10
