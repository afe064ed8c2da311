from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pipeline.errors import SidelineError
from pipeline.soccer.possessions import Protocol, Rules
from pipeline.store.project import Project
from tests.support.matches import add_match, add_table, ball_rows, joined, player_rows, possessions_of

FORECAST = Rules(Protocol.FORECAST)


def found(project, *spells, rules=None, **options):
    return possessions_of(project, add_table(project, ball_rows(*spells, **options)), rules)


def spans(possessions):
    return [(p.span.team, p.start_s, p.end_s) for p in possessions]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ((None, 2, 0), [(0, 0, 7.9)]),
        ((None, 2.1, 0), [(0, 0, 2.9), (0, 5.1, 8)]),
        (("away", 0.1, 0), [(0, 0, 2.9), (1, 3, 3), (0, 3.1, 6)]),
    ],
)
def test_only_a_gap_of_up_to_two_seconds_is_bridged(project, between, expected):
    assert spans(found(project, ("home", 3, 0), between, ("home", 3, 0))) == expected


def test_a_possession_runs_from_its_first_owned_frame_to_its_last(project):
    spells = (None, 1, 0), ("home", 3, 0), (None, 1, 0), ("away", 1, 0), (None, 1, 0)
    assert spans(found(project, *spells)) == [(0, 1, 3.9), (1, 5, 5.9)]


def test_an_unlimited_gap_ends_a_possession_only_when_the_other_team_gains_it(project):
    spells = ("home", 1, 0), (None, 30, 0), ("home", 1, 0)
    assert spans(found(project, *spells, rules=Rules(gap_s=9999))) == [(0, 0, 31.9)]


def test_a_dead_ball_has_no_owner(project):
    rows = ball_rows(("home", 9, 0)).with_columns(in_play=~pl.col("time_s").is_between(3, 5.95))
    assert spans(possessions_of(project, add_table(project, rows))) == [(0, 0, 2.9), (0, 6, 8.9)]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    ("depths", "paper", "forecast"),
    [
        ([(4.9, 0), (5.2, 30)], True, None),
        ([(5.1, 0), (5, 30)], True, True),
        ([(5.1, 0), (4.9, 30)], None, True),
        ([(6, 0), (6, 26.25)], True, True),
        ([(6, 0), (6, 26.24)], False, False),
        ([(6, 0), (6, -40)], False, False),
        ([(6, 0), (1, 30), (5, 0)], True, True),
        ([(6, 0), (1, 30), (5.1, 0)], False, True),
        ([(1, 30), (11, 0)], False, None),
        ([(5.1, 0)], None, False),
        ([(5, 0)], None, None),
    ],
)
def test_both_protocols_judge_to_the_frame(project, direction, depths, paper, forecast):
    spells = [("away", seconds, -direction * depth) for seconds, depth in depths]
    match = add_table(project, ball_rows(*spells, direction=direction))
    assert [possessions_of(project, match, rules)[0].success for rules in (Rules(), FORECAST)] == [paper, forecast]


def test_the_parts_are_the_first_five_seconds_the_last_five_and_the_lag_between(project):
    [possession] = found(project, ("home", 14.1, 0))
    assert possession.parts_s(Rules()) == {"window": (0, 5), "lag": (5, 9), "target": (9, 14)}
    assert possession.parts_s(FORECAST) == {"window": (0, 5), "target": (5, 14)}


@pytest.mark.parametrize(
    ("spells", "why"),
    [
        ([("home", 12, 0)], ""),
        ([("home", 8, 0)], "it lasts under 10 s"),
        ([("home", 4, None), ("home", 8, 0)], "the ball is seen in under half of its window"),
        ([("home", 6, 0), ("home", 6, None)], "the ball is not seen in its target"),
    ],
)
def test_a_possession_says_why_it_is_not_trained_on(project, spells, why):
    assert [p.why_unused for p in found(project, *spells)] == [why]


def test_corrections_survive_other_rules_another_import_and_reopening(tmp_path):
    rows = ball_rows(("home", 12, 0), (None, 1, 0), ("home", 12, 0), ("away", 12, 0))
    with Project(tmp_path / "p", create=True) as project:
        first = possessions_of(project, match := add_table(project, rows))[0]
        span = replace(first.span, team=1, first=10, success=True, excluded=True, tags=("press",), note="<b>é")
        project.matches.correct(span, "tester")
        project.matches.rules = Rules(gap_s=0, window_s=3)
        assert add_table(project, rows, "again") == match
    with Project(tmp_path / "p") as project:
        corrected, _ = possessions_of(project, match)
        assert (corrected.span, corrected.success, corrected.why_unused) == (span, True, "it is excluded")
        project.matches.uncorrect(span, "tester")
        assert spans(possessions_of(project, match)) == [(0, 0, 11.9), (0, 13, 24.9), (1, 25, 36.9)]


def test_a_moved_end_takes_frames_from_the_neighbour_but_never_from_a_corrected_one(project):
    first, _ = possessions_of(project, match := add_table(project, ball_rows(("home", 5, 0), ("away", 5, 0))))
    project.matches.correct(replace(first.span, last=69), "tester")
    _, second = after = possessions_of(project, match)
    assert spans(after) == [(0, 0, 6.9), (1, 7, 9.9)]
    for mistake, cause in (({"first": 60}, "overlap"), ({"first": 90, "last": 80}, "end before it starts")):
        with pytest.raises(SidelineError, match=cause):
            project.matches.correct(replace(second.span, **mistake), "tester")


def test_the_inferred_team_is_right_at_95_percent_of_real_passes(project, shared_data):
    match = add_match(project, shared_data / "soccer" / "koeln-bayern-12min.csv.gz")
    file, passes = project.matches.file(match.id), pl.read_csv(shared_data / "soccer" / "koeln-bayern-12min-passes.csv")
    possessions = possessions_of(project, match)
    right = [
        any(p.start_s <= time_s <= p.end_s and file.facts.teams[p.span.team] == team for p in possessions)
        for time_s, team, _ in passes.iter_rows()
    ]
    assert file.facts.owner_inferred
    assert np.mean(right) >= 0.95


def test_a_ball_that_only_rolls_past_an_opponent_is_a_completed_pass(project):
    players = player_rows(6).filter(pl.col("player").is_in(["h6", "h8", "a2"]))
    players = players.with_columns(x=pl.col("player").replace_strict({"h6": 0.0, "a2": 10.0, "h8": 20.0}), y=0.0)
    ball = ball_rows((None, 6, 0)).drop("possession").with_columns(x=((pl.col("time_s") - 2) * 10).clip(0, 20))
    file = project.matches.file((match := add_table(project, joined(players, ball))).id)
    assert spans(possessions_of(project, match)) == [(0, 0, 5.9)]
    assert [[file.facts.players[i].id for i in row[2:]] for row in file.period(1).passes] == [["h6", "h8"]]


def test_a_whole_match_of_the_ball_alone_has_possessions_under_both_protocols(project, shared_data):
    match = add_match(project, shared_data / "soccer" / "aleague-ball" / "1886347.csv.gz")
    assert match.directions[1] == -match.directions[2]
    for rules in (Rules(), FORECAST):
        used = [p for p in possessions_of(project, match, rules) if not p.why_unused]
        assert {p.success for p in used} == {True, False}
        assert not any(p.players_in_view for p in used)
