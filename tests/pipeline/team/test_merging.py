import random
import shutil
import sqlite3

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from pipeline.catch.attempts import Change, Outcome
from pipeline.errors import SidelineError
from pipeline.housekeeping.undeleting import undelete
from pipeline.progress import Progress
from pipeline.store.bin import Kind, empty_bin, list_bin, put_in_bin
from pipeline.store.history import EditKind
from pipeline.store.project import Project
from pipeline.team.agreement import agreement_rows, kappa
from pipeline.team.conflicts import Settlement, conflicts
from pipeline.team.receiving import receive
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import bundle, edit, mark, merge, said


@pytest.fixture
def second_opinions(ours, theirs):
    """Labelled blind: two the same, one with another outcome, one 0.2 s off, and one of their own."""
    for frame, outcome in ((10, "catch"), (30, "drop"), (50, "catch"), (70, "drop")):
        mark(ours, "take0.mp4", frame, outcome)
    merge(theirs, bundle(ours, labels=False))
    for frame, outcome in ((10, "catch"), (30, "drop"), (50, "drop"), (72, "drop"), (85, "catch")):
        mark(theirs, "take0.mp4", frame, outcome, "second", athlete="07")
    return bundle(theirs, media=False)


def test_a_merge_adds_and_fills_in_but_overwrites_nothing(ours, second_opinions):
    assert str(merge(ours, second_opinions)) == "1 attempt added, 2 filled in, 2 conflicts"
    assert said(ours, "key_frame", "outcome", "author", "athlete") == [
        (10, "catch", "first", "07"),
        (30, "drop", "first", "07"),
        (50, "catch", "first", ""),
        (70, "drop", "first", ""),
        (85, "catch", "second", "07"),
    ]
    assert [(each.theirs.key_frame, each.theirs.outcome) for each in conflicts(ours)] == [
        (50, "drop"),
        (72, "drop"),
    ]
    assert agreement_rows(ours) == [("first and second", 4, "75%", "0.50", "0", "75%")]


def test_merging_again_changes_nothing_even_after_edits_settling_and_deleting(ours, theirs, second_opinions):
    merge(ours, second_opinions)
    Settlement.of(ours, conflicts(ours)[0], take_theirs=False).store(ours, "first")
    edit(ours, attempts_of(ours)[0], athlete="")
    ours.attempts.apply([Change(attempts_of(ours)[-1], None)], "Delete", "first")
    for source in (second_opinions, theirs.root):
        again = merge(ours, source)
        assert (again.changes, again.opinions, len(conflicts(ours))) == ([], [], 1)


def test_a_merge_that_was_undone_can_be_made_again(ours, second_opinions):
    before, plan = attempts_of(ours), merge(ours, second_opinions)
    after = attempts_of(ours)
    plan.unstore(ours, "first")
    assert (attempts_of(ours), ours.opinions.revisions(), agreement_rows(ours)) == (before, set(), [])
    merge(ours, second_opinions)
    assert (attempts_of(ours), len(conflicts(ours))) == (after, 2)


def test_an_edit_that_agrees_ends_the_conflict_and_leaves_the_agreement(ours, second_opinions):
    merge(ours, second_opinions)
    edit(ours, attempts_of(ours)[2], outcome=Outcome.DROP)
    assert (len(conflicts(ours)), agreement_rows(ours)[0][2]) == (1, "75%")


def test_an_annotators_second_thoughts_replace_their_first(ours, theirs, second_opinions):
    merge(ours, second_opinions)
    edit(theirs, attempts_of(theirs)[2], outcome=Outcome.UNCLEAR)
    edit(theirs, attempts_of(theirs)[3], key_frame=70, key_time_s=7.0)
    merge(ours, theirs.root)
    assert [each.theirs.outcome for each in conflicts(ours)] == ["unclear"]


def test_a_label_that_comes_back_untouched_does_not_dispute_a_later_correction(ours, theirs):
    attempt = mark(ours, "take0.mp4", 10)
    merge(theirs, bundle(ours))
    corrected = edit(ours, attempt, outcome=Outcome.DROP)
    assert (merge(ours, bundle(theirs)).opinions, attempts_of(ours)) == ([], [corrected])


def test_a_field_laptops_recordings_are_matched_by_content_not_by_name(ours, theirs, practice, tmp_path):
    for take, name in (("take0.mp4", "renamed.mp4"), ("take5.mp4", "take1.mp4")):
        add_clips(theirs, shutil.copyfile(practice / take, tmp_path / name), link=True)
        mark(theirs, name, 10)
    merge(ours, theirs.root)
    names = [ours.recordings.by_id[attempt.recording].name for attempt in attempts_of(ours)]
    assert (names, ours.recordings.missing()) == (["take0.mp4", "take1 (2).mp4"], [])


def test_a_recording_that_was_deleted_for_good_comes_back_with_its_labels(ours, empty):
    attempt = mark(ours, "take0.mp4", 10)
    with Project(empty) as project:
        merge(project, ours.root)
        put_in_bin(project, Kind.RECORDING, {attempt.recording: "take0.mp4"})
        empty_bin(project, "first")
    with Project(empty) as project:
        merge(project, ours.root)
        assert attempts_of(project) == [attempt]


@pytest.fixture
def disputed(ours, theirs):
    """Nobody has set a name. We say catch, they changed it to drop, and we have merged that."""
    attempt = mark(ours, "take0.mp4", 10, author="root")
    merge(theirs, bundle(ours))
    edit(theirs, attempt, outcome=Outcome.DROP)
    merge(ours, bundle(theirs))
    assert len(conflicts(ours)) == 1
    return attempt


def settle(project, take_theirs):
    [opinion] = conflicts(project)
    Settlement.of(project, opinion, take_theirs).store(project, "root")


@pytest.mark.parametrize("how", ["relabel", "undo", "delete"])
def test_a_withdrawn_disagreement_closes_and_undoing_the_merge_opens_it_again(ours, theirs, disputed, how):
    [theirs_now] = attempts_of(theirs)
    kind = EditKind.UNDO if how == "undo" else EditKind.EDIT
    theirs.attempts.apply([Change(theirs_now, None if how == "delete" else disputed)], how, "root", kind)
    plan = merge(ours, bundle(theirs))
    assert (conflicts(ours), attempts_of(ours)) == ([], [disputed])
    plan.unstore(ours, "root")
    assert len(conflicts(ours)) == 1


def test_a_disagreement_that_is_withdrawn_and_made_again_is_open(ours, theirs, disputed):
    for outcome, count in ((Outcome.CATCH, 0), (Outcome.DROP, 1)):
        edit(theirs, attempts_of(theirs)[0], outcome=outcome)
        merge(ours, theirs.root)
        assert len(conflicts(ours)) == count


def test_an_old_bundle_merged_late_neither_closes_nor_reopens_anything(ours, theirs, disputed, tmp_path):
    old = bundle(theirs).rename(tmp_path / "old.sideline")
    edit(theirs, attempts_of(theirs)[0], outcome=Outcome.UNCLEAR)
    merge(ours, theirs.root)
    merge(ours, old)
    assert [each.theirs.outcome for each in conflicts(ours)] == ["unclear"]


def test_keeping_ours_reaches_the_other_project_as_a_conflict(ours, theirs, disputed):
    settle(ours, take_theirs=False)
    merge(theirs, bundle(ours))
    settle(theirs, take_theirs=True)
    merge(ours, theirs.root)
    assert (said(ours, "outcome"), said(theirs, "outcome"), conflicts(ours)) == ([("catch",)], [("catch",)], [])


@pytest.mark.parametrize("seed", range(12))
def test_after_merging_both_ways_two_projects_agree_or_one_has_a_conflict(ours, theirs, disputed, seed):
    chance = random.Random(seed)
    for _ in range(10):
        project, other = chance.sample([ours, theirs], 2)
        step = chance.choice(["edit", "merge", "settle"])
        if step == "edit":
            edit(project, attempts_of(project)[0], outcome=chance.choice(list(Outcome)))
        elif step == "merge":
            merge(project, other.root)
        elif open_ := conflicts(project):
            Settlement.of(project, open_[0], chance.random() < 0.5).store(project, "root")
    merge(ours, theirs.root)
    merge(theirs, ours.root)
    assert said(ours, "outcome") == said(theirs, "outcome") or conflicts(ours) or conflicts(theirs)


def test_unnamed_annotators_who_agree_exactly_count_as_agreeing(ours, theirs):
    merge(theirs, bundle(ours, labels=False))
    for project, last in ((ours, "catch"), (theirs, "drop")):
        mark(project, "take0.mp4", 10, "catch", author="root")
        mark(project, "take0.mp4", 50, last, author="root")
    merge(ours, theirs.root)
    assert agreement_rows(ours)[0][1:3] == (2, "50%")


def test_a_merge_that_the_disk_refuses_shows_nowhere_and_leaves_no_file(ours, theirs):
    mark(ours, "take0.mp4", 10, note="x" * 200_000)
    plan = receive(theirs.root, ours.root, Progress())
    [(pages,)] = theirs.database.rows("PRAGMA page_count")
    theirs.database.rows(f"PRAGMA max_page_count = {pages + 10}")
    attempts = theirs.attempts.by_id
    with pytest.raises(SidelineError, match="Could not save"):
        plan.store(theirs, "second")
    assert (attempts, theirs.recordings.by_id, list((theirs.root / "media").iterdir())) == ({}, {}, [])


def test_memory_goes_back_when_an_enclosing_transaction_fails(ours):
    with pytest.raises(SidelineError), ours.database.transaction():
        mark(ours, "take0.mp4", 10)
        raise sqlite3.OperationalError("disk I/O error")
    assert ours.attempts.by_id == {}


def test_a_merge_that_is_killed_before_it_is_stored_leaves_no_video(ours, empty):
    receive(empty, ours.root, Progress())
    assert len(list(empty.glob("media/*.mp4"))) == 3
    Project(empty).close()
    assert list((empty / "media").iterdir()) == []


def test_undeleting_a_recording_that_was_merged_again_loses_no_label_and_keeps_one_file(ours, theirs):
    attempt = mark(ours, "take0.mp4", 10)
    merge(theirs, ours.root)
    edit(ours, attempt, outcome=Outcome.DROP)
    put_in_bin(ours, Kind.RECORDING, {attempt.recording: "take0.mp4"})
    merge(ours, theirs.root)
    assert undelete(ours, [list_bin(ours)[0].id], "first") == 1
    assert (said(ours, "outcome"), conflicts(ours)[0].theirs.outcome) == ([("catch",)], "drop")
    assert (len(list(ours.root.glob("media/*"))), ours.recordings.missing()) == (3, [])


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2), min_size=1, max_size=30))
def test_kappa_is_scikit_learns(pairs):
    assume(len({label for pair in pairs for label in pair}) > 1)
    assert kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_kappa_is_undefined_where_there_is_nothing_to_disagree_on():
    assert (kappa([]), kappa([("catch", "catch")] * 3)) == (None, None)
