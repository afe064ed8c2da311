from dataclasses import replace

import polars as pl
import pytest

from pipeline.soccer.networks import pass_network
from pipeline.soccer.passes import passes_of
from tests.support.matches import add_table, ball_rows, joined, player_rows, possessions_of

TIME = pl.col("time_s")


def one_pass(possession="home"):
    """h6 keeps the ball for 2 s, and it then takes 3 s to reach h8."""
    players = player_rows(8).filter(pl.col("player").is_in(["h6", "h8", "a2"]))
    players = players.with_columns(x=pl.col("player").replace_strict({"h6": 0.0, "h8": 30.0, "a2": -20.0}), y=0.0)
    return joined(players, ball_rows((possession, 8, 0)).with_columns(x=((TIME - 2) * 10).clip(0, 30)))


def passers(project, rows, **correction):
    [possession] = possessions_of(project, match := add_table(project, rows))
    span, file = replace(possession.span, **correction), project.matches.file(match.id)
    assert pass_network(file, [replace(possession, span=span)]).size("passes") == len(passes_of(file, span))
    return [[file.facts.players[who].id for who in row[2:]] for row in passes_of(file, span)]


@pytest.mark.parametrize("found_as", ["home", "away"])
def test_a_possession_has_the_passes_of_the_team_that_it_is_given_to(project, found_as):
    assert passers(project, one_pass(found_as), team=0) == [["h6", "h8"]]
    assert passers(project, one_pass(found_as), team=1) == []


@pytest.mark.parametrize(("gap_s", "expected"), [(0.5, [["h6", "h8"]]), (1.8, [])])
@pytest.mark.parametrize("lost", [pl.lit(True), pl.col("team") == "ball"], ids=["frames", "ball"])
def test_no_pass_crosses_a_gap_in_the_tracking(project, lost, gap_s, expected):
    assert passers(project, one_pass().filter(~(lost & TIME.is_between(2.5, 2.5 + gap_s)))) == expected


def test_a_ball_that_is_loose_for_long_was_played_by_someone_unseen(project):
    slow = one_pass().with_columns(TIME * 3)
    assert passers(project, slow) == []
