"""`1-team.zip` holds a project and three bundles as format 1 wrote them, from generated video. It is never remade.

The project handed out two attempts and then corrected the one at frame 0. The annotator, who has the same login name,
disputed the one at frame 10, which the project has merged, and later withdrew that.
"""

import shutil
from pathlib import Path

import pytest

from pipeline.catch.passes import Pass
from pipeline.store.bin import list_bin
from pipeline.store.project import Project
from pipeline.team.conflicts import conflicts
from tests.support.projects import add_clips
from tests.support.teams import bundle, merge, said


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("1-team.zip"), tmp_path / "released")
    return tmp_path / "released"


def test_a_reader_sees_everything_and_leaves_the_database_as_it_was(released):
    before = (released / "project" / "project.db").read_bytes()
    with Project(released / "project", writable=False) as project:
        assert said(project, "key_frame", "outcome") == [(0, "unclear"), (10, "catch")]
        assert [each.theirs.outcome for each in conflicts(project)] == ["drop"]
        assert [item.name for item in list_bin(project)] == ["take.mp4, frame 70, catch"]
        assert project.recordings.missing() == []
    assert (released / "project" / "project.db").read_bytes() == before


def test_a_bundle_opens_whole(released, project):
    merge(project, released / "handed-out.sideline")
    assert said(project, "key_frame", "subclasses", "athlete", "flagged", "thrown") == [
        (0, (), "", False, None),
        (10, ("jump", "run"), "07", True, Pass("Short", quadrant="low left")),
    ]
    assert project.recordings.named("take.mp4").sound_path == "media/take.wav"


def test_bundles_that_were_merged_or_handed_out_before_the_upgrade_change_nothing(released):
    with Project(released / "project") as project:
        again = merge(project, released / "disputing.sideline")
        assert (again.changes, again.touches_labels, len(conflicts(project))) == ([], False, 1)
        handed_out = merge(project, released / "handed-out.sideline")
        assert (handed_out.changes, handed_out.opinions) == ([], [])


def test_an_old_bundle_can_withdraw_a_conflict(released):
    with Project(released / "project") as project:
        merge(project, released / "withdrawing.sideline")
        assert (conflicts(project), said(project, "note")[1]) == ([], ("It was held after all",))


def test_an_old_recording_knows_the_copy_in_a_new_bundle(released, project):
    with Project(released / "project") as old:
        merge(project, bundle(old))
        assert add_clips(old, project.root / "media" / "take.mp4").added == []
