import shutil

import numpy as np
import polars as pl
import pytest

from pipeline.housekeeping.undeleting import undelete
from pipeline.store.bin import Kind, list_bin, put_in_bin
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from tests.support.matches import add_match, add_table, arrival_of, played_rows, possessions_of

X, Y, TIME = pl.col("x"), pl.col("y"), pl.col("time_s")
COPIES = {
    "renamed": lambda rows: rows,
    "mirrored": lambda rows: rows.with_columns(-X),
    "turned, at 2 Hz": lambda rows: rows.with_columns(-X, -Y).filter((TIME * 10).round() % 5 == 0),
    "a clip with its own clock": lambda rows: rows.filter(TIME.is_between(100.3, 130)).with_columns(TIME - 100.3),
    "another provider": lambda rows: rows.with_columns(
        X + 2 * (TIME / 3).sin(), Y * 0.97 + 1.5 * TIME.cos(), TIME + 2700.37, period=2
    ),
}


def ball(seed=1):
    return played_rows(seed, 400).filter(team="ball")


def renamed(rows):
    return rows.with_columns(pl.col("possession").replace({"home": "Reds", "away": "Whites"}))


@pytest.mark.parametrize("copy_first", [False, True])
@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_named_at_import_and_shares_an_id_with_the_original(project, kind, copy_first):
    tables = [ball(), renamed(COPIES[kind](ball()))]
    other, first = add_table(project, ball(seed=2), "other"), add_table(project, tables[copy_first], "first")
    second = arrival_of(project, tables[not copy_first], "second")
    assert "same play as first." in second.news[0]
    assert project.matches.shared_play().matches == {other.id: other.id, first.id: first.id, second.match.id: first.id}


def test_copies_are_known_in_a_read_only_project_after_one_comes_back_from_the_bin(project):
    first = add_table(project, ball())
    put_in_bin(project, Kind.MATCH, {first.id: first.name})
    second = add_table(project, renamed(ball()))
    assert len(set(project.matches.shared_play(also=[first.id]).matches.values())) == 1
    undelete(project, [list_bin(project)[0].id], "tester")
    with Project(project.root, writable=False) as reader:
        assert reader.matches.shared_play().matches == {first.id: second.id, second.id: second.id}


def copies_found_afresh(project):
    with Project(project.root, writable=False) as reader:
        return len(reader.matches.by_id) - len(set(reader.matches.shared_play().matches.values()))


def test_what_the_cache_knows_of_copies_is_used_until_a_match_is_added_or_its_file_changes(project):
    add_table(project, ball())
    other = add_table(project, ball(seed=2))
    assert copies_found_afresh(project) == 0
    copy = add_table(project, renamed(ball()))
    assert copies_found_afresh(project) == 1
    kept = {path: path.stat().st_ino for path in project.root.glob("cache/shared-play-*/*")}
    assert copies_found_afresh(project) == 1
    assert len(kept) == 2 and kept == {path: path.stat().st_ino for path in kept}
    for path in kept:
        path.write_bytes(b"[{")
    assert copies_found_afresh(project) == 1
    shutil.copyfile(match_path(project.root, copy.id), match_path(project.root, other.id))
    assert copies_found_afresh(project) == 2


@pytest.mark.parametrize("block_s", [20, 45, 100])
def test_a_possession_and_its_copy_are_in_one_half_and_one_block(project, block_s):
    rows = renamed(ball().filter(TIME > 33, (TIME * 10).round() % 3 == 0).with_columns(TIME - 33, period=2))
    ours, theirs = (possessions_of(project, add_table(project, each)) for each in (ball(), rows))
    shared, everything = project.matches.shared_play(), ours + theirs
    blocks = dict(zip(everything, shared.blocks(everything, block_s), strict=True))
    assert len(set(shared.halves(everything))) == 1
    assert len(set(blocks.values())) >= 3
    for copy in theirs:
        [original] = [each for each in ours if each.start_s <= copy.start_s + 33 + 0.05 <= each.end_s + 0.1]
        assert blocks[copy] == blocks[original]


def test_a_copy_with_pieces_cut_out_is_never_split_into_blocks(project):
    kept = ball().filter((TIME % 130) < 120)
    spliced = renamed(kept.with_columns(time_s=np.arange(kept.height) / 10))
    everything = [p for rows in (ball(), spliced) for p in possessions_of(project, add_table(project, rows))]
    assert len(set(project.matches.shared_play().blocks(everything, 60))) == 1


def test_real_matches_are_told_apart_and_two_exports_of_one_are_not(project, shared_data):
    soccer = shared_data / "soccer"
    paths = [*sorted(soccer.glob("aleague-ball/*")), soccer / "koeln-bayern-12min.csv.gz", soccer / "sportec-30s"]
    ids = [add_match(project, path).id for path in paths]
    assert list(project.matches.shared_play().matches.values()) == [*ids[:-1], ids[-2]]
