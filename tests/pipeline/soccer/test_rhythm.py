import numpy as np
import polars as pl
import pytest

from pipeline.soccer.match import NOBODY
from pipeline.soccer.rhythm import visual_rhythm
from tests.support.matches import add_table, full_rows, passage_of, possessions_of

TIME, PLAYER = pl.col("time_s"), pl.col("player")


def rhythm_of(project, rows):
    passage = passage_of(project, possessions_of(project, add_table(project, rows))[0])
    rhythm = visual_rhythm(passage, 0, 5)
    names = [[passage.facts.players[i].id if i != NOBODY else None for i in side] for side in rhythm.players]
    return passage, rhythm, names


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("rate", [10, 29.97])
def test_rows_run_from_each_teams_own_goal_and_columns_over_the_window(project, direction, rate):
    passage, rhythm, names = rhythm_of(project, full_rows(6, rate, direction=direction))
    assert rhythm.values.shape == (11, 167, 16)
    assert names == [[f"{team}{n}" for n in (1, 3, 4, 2, 5, 7, 6, 8, 9, 11, 10)] for team in "ha"]
    for column in (0, 83, 166):
        frame = int(column / 166 * 5 * rate)
        expected = [passage.track(player, passage.graphs.metrics)[frame] for player in rhythm.players[:, 4]]
        np.testing.assert_allclose(rhythm.values[4, column], np.concatenate(expected))


def test_the_team_with_the_ball_comes_first(project):
    assert rhythm_of(project, full_rows(6).with_columns(possession=pl.lit("away")))[2][0][0] == "a1"


def test_absent_players_are_zero(project):
    _, rhythm, names = rhythm_of(project, full_rows(6).filter(PLAYER != "a10", (PLAYER != "h1") | (TIME < 2.5)))
    assert names[1][10] is None
    assert not rhythm.values[10, :, 8:].any()
    assert rhythm.values[0, :, :8].any(axis=1).tolist() == [True] * 83 + [False] * 84


def test_of_twelve_identities_the_eleven_seen_longest_are_kept(project):
    rows = full_rows(6).with_columns(player=pl.when(PLAYER == "h1", TIME < 1).then(pl.lit("h0")).otherwise(PLAYER))
    assert rhythm_of(project, rows)[2][0][:2] == ["h1", "h3"]


def test_nothing_after_the_window_reaches_it(project):
    rows = full_rows(12, rate=12.5)
    changed = rows.with_columns(y=pl.when(TIME > 5).then(pl.col("y") * pl.col("x") / 60).otherwise("y"))
    np.testing.assert_array_equal(rhythm_of(project, rows)[1].values, rhythm_of(project, changed)[1].values)
