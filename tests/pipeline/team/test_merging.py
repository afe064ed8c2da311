import shutil

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from pipeline.catch.attempts import Change, Outcome
from pipeline.store.bin import Kind, empty_bin, put_in_bin
from pipeline.store.project import Project
from pipeline.team.agreement import agreement_rows, kappa
from pipeline.team.conflicts import Settlement, conflicts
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


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2), min_size=1, max_size=30))
def test_kappa_is_scikit_learns(pairs):
    assume(len({label for pair in pairs for label in pair}) > 1)
    assert kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_kappa_is_undefined_where_there_is_nothing_to_disagree_on():
    assert (kappa([]), kappa([("catch", "catch")] * 3)) == (None, None)
