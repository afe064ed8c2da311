import pytest

from pipeline.catch.attempts import Change
from pipeline.errors import SidelineError
from pipeline.housekeeping.undeleting import undelete
from pipeline.store.bin import Kind, empty_bin, list_bin, put_in_bin
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from tests.support.matches import add_table, ball_rows
from tests.support.projects import add_clips, attempts_of


def contents(root):
    with Project(root) as project:
        return attempts_of(project), project.recordings.by_id, project.matches.by_id, project.runs.predictions("a")


def files(root):
    return {path.name for folder in ("media", "matches", "runs") for path in (root / folder).iterdir()}


@pytest.fixture
def deleted(labelled):
    """What `labelled` held, with a match and a run, before one thing of each kind went to the bin."""
    with Project(labelled) as project:
        match, attempt = add_table(project, ball_rows(("home", 12, 0))), attempts_of(project)[0]
        project.runs.add(Run("a", "catch", Sport.CATCH, "", False, None), [Prediction("x", 1, 1, Basis.NEW, True)])
        project.runs.folder("a").mkdir(parents=True)
    before = contents(labelled)
    with Project(labelled) as project:
        project.attempts.apply([Change(attempt, None)], "Delete", "tester")
        take = project.recordings.named("take5.mp4")
        for kind, id_ in ((Kind.RECORDING, take.id), (Kind.MATCH, match.id), (Kind.RUN, "a")):
            put_in_bin(project, kind, {id_: "name"})
    return before


def restore_all(root):
    with Project(root) as project:
        undelete(project, [item.id for item in list_bin(project)], "tester")
        assert list_bin(project) == []


def test_each_kind_of_thing_comes_back_as_it_was(labelled, deleted):
    assert [len(part) for part in contents(labelled)] == [19, 5, 0, 0]
    restore_all(labelled)
    assert contents(labelled) == deleted


def test_emptying_deletes_the_files_of_what_was_in_it_and_no_others(labelled, deleted):
    with Project(labelled) as project:
        empty_bin(project, "tester")
        assert list_bin(project) == []
    assert files(labelled) == {f"take{n}.mp4" for n in range(5)}


def test_a_recording_imported_again_gets_its_labels_back(labelled, deleted, practice):
    with Project(labelled) as project:
        add_clips(project, practice / "take5.mp4")
    restore_all(labelled)
    assert contents(labelled) == deleted


def test_emptying_spares_what_was_imported_again(labelled, deleted, practice):
    before = files(labelled)
    with Project(labelled) as project:
        add_clips(project, practice / "take5.mp4")
        add_table(project, ball_rows(("home", 12, 0)))
        empty_bin(project, "tester")
    assert files(labelled) == before - {"a"}


def test_an_unknown_id_restores_nothing(labelled, deleted):
    with Project(labelled) as project:
        with pytest.raises(SidelineError, match="nothing with the id"):
            undelete(project, [list_bin(project)[0].id, "other"], "tester")
        assert len(list_bin(project)) == 4
