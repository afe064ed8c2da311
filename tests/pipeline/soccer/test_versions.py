from dataclasses import replace

import polars as pl
import pytest

from pipeline.housekeeping.undeleting import undelete
from pipeline.importing.match_video import index_video
from pipeline.progress import Progress
from pipeline.soccer import regrouping
from pipeline.soccer.quality import report_lines
from pipeline.store.bin import empty_bin, list_bin
from tests.support.matches import add_table, arrival_of, ball_rows, played_rows, possessions_of
from tests.support.videos import make_video

TIME = pl.col("time_s")
SPELLS = ("home", 12, 40), ("away", 12, 10), ("home", 12, -20)


def report(project, match):
    return "\n".join(report_lines(match, project.matches.file(match.id).facts))


def correct(project, possession, **values):
    project.matches.correct(replace(possession.span, **values), "tester")


def corrected(project, match):
    return [each for each in possessions_of(project, match) if each.corrected]


def test_a_table_with_its_direction_mended_replaces_the_old_and_is_no_correction(project):
    old = add_table(project, ball_rows(*SPELLS, direction=-1))
    arrival = arrival_of(project, ball_rows(*SPELLS), "mended")
    assert list(project.matches.by_id.values()) == [arrival.match]
    assert (arrival.replaced, arrival.match.name, arrival.match.directions) == (old, "match", {1: 1})
    assert "correction" not in report(project, arrival.match)
    assert "direction of period 1, in which home attack to the right; 1 success, from 0" in arrival.news[1]
    assert possessions_of(project, arrival.match)[0].success is True


def test_the_old_version_comes_back_from_the_bin_as_it_was(project):
    old = add_table(project, ball_rows(*SPELLS, direction=-1))
    correct(project, possessions_of(project, old)[0], note="old")
    before = possessions_of(project, old)
    add_table(project, ball_rows(*SPELLS))
    undelete(project, [item.id for item in list_bin(project)], "tester")
    assert possessions_of(project, old) == before
    assert "correction" not in report(project, project.matches.by_id[old.id])


def test_the_same_version_again_changes_nothing_even_after_the_bin_is_emptied(project):
    add_table(project, ball_rows(*SPELLS, direction=-1))
    new = add_table(project, ball_rows(*SPELLS))
    empty_bin(project, "tester")
    again = arrival_of(project, ball_rows(*SPELLS))
    assert (again.match, again.news, list_bin(project)) == (new, (), [])


def test_a_direction_that_a_person_corrected_is_kept(project):
    project.matches.put(replace(add_table(project, ball_rows(*SPELLS)), directions={1: -1}))
    arrival = arrival_of(project, ball_rows(*SPELLS).filter(TIME > 1))
    assert "to the left, from your correction" in report(project, arrival.match)
    assert "Kept: your direction for period 1." in arrival.news


@pytest.mark.parametrize(
    "other",
    [
        lambda rows: played_rows(seed=2),
        lambda rows: rows.filter(TIME < 50),
        lambda rows: rows.filter(team="ball"),
        lambda rows: rows.with_columns(pl.col("team", "possession").replace({"home": "Reds"})),
    ],
    ids=["another match", "a clip", "the ball alone", "other teams"],
)
def test_the_same_name_alone_replaces_nothing(project, other):
    add_table(project, played_rows())
    arrival = arrival_of(project, other(played_rows()))
    assert (arrival.replaced, arrival.match.name, len(project.matches.by_id)) == (None, "match (2)", 2)


@pytest.mark.parametrize(("shift_s", "period"), [(0, 1), (-7.3, 1), (2700, 2)])
def test_corrections_and_the_video_keep_their_moments_at_another_rate_and_clock(project, tmp_path, shift_s, period):
    old = add_table(project, played_rows().filter((TIME * 10).round() % 2 == 0))
    index_video(make_video(tmp_path / "match.mp4", 5), Progress()).store(project, old.id)
    project.matches.put(replace(project.matches.by_id[old.id], video_offsets_s={1: 100.0}))
    found = possessions_of(project, old)
    correct(project, found[1], first=found[1].span.first + 10, tags=("press",), note="see")
    correct(project, found[2], team=1 - found[2].span.team, excluded=True)
    before = corrected(project, old)
    rows = played_rows().filter(TIME >= 7.3).with_columns((TIME + shift_s).round(1), period=period)
    new = add_table(project, rows)
    assert list(project.matches.by_id) == [new.id]
    for was, now in zip(before, corrected(project, new), strict=True):
        assert (now.start_s, now.end_s) == pytest.approx((was.start_s + shift_s, was.end_s + shift_s), abs=0.11)
        for field in ("team", "tags", "note", "excluded"):
            assert getattr(now.span, field) == getattr(was.span, field)
    assert len(possessions_of(project, new)) == len(found)
    assert new.video_offsets_s == pytest.approx({period: 100 - shift_s})
    assert len(project.matches.video(new).index) == 5


def test_a_tag_does_not_hold_on_to_a_fault_that_the_new_version_mends(project):
    old = add_table(project, ball_rows(("home", 12, 0), ("away", 1, 0), ("home", 12, 0)))
    first, _, last = possessions_of(project, old)
    correct(project, first, tags=("a",))
    correct(project, last, tags=("b",), note="note")
    [whole] = possessions_of(project, add_table(project, ball_rows(("home", 25, 0))))
    assert (whole.end_s, whole.span.tags, whole.span.note) == (24.9, ("a", "b"), "note")


def test_a_split_and_a_join_are_kept_at_a_higher_rate(project):
    first, second, third = (each.span for each in possessions_of(project, add_table(project, ball_rows(*SPELLS))))
    spans = [*regrouping.split(first, 50, ()), regrouping.joined([second, third])]
    project.matches.replace_corrections([], spans, "tester")
    new = possessions_of(project, add_table(project, ball_rows(*SPELLS, rate=50)))
    assert [(p.span.team, p.start_s, p.end_s) for p in new] == [(0, 0, 4.98), (0, 5, 11.98), (1, 12, 35.98)]


def test_corrections_at_a_time_that_the_new_version_lacks_are_reported(project):
    old = add_table(project, ball_rows(("away", 3, 0), *SPELLS))
    correct(project, possessions_of(project, old)[0], note="gone")
    arrival = arrival_of(project, ball_rows(("away", 3, 0), *SPELLS).filter(TIME >= 3))
    assert "Not kept" in arrival.news[-1]
    assert corrected(project, arrival.match) == []
