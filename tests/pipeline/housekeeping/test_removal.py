import json
import shutil
import zipfile

import numpy as np
import pytest

from pipeline.cache import Cache
from pipeline.catch.attempts import Change, Outcome
from pipeline.errors import SidelineError
from pipeline.footage.copies import same_footage
from pipeline.housekeeping.removal import remove_athlete
from pipeline.housekeeping.removal_plan import plan_removal, removable_names
from pipeline.housekeeping.undeleting import undelete
from pipeline.progress import Progress
from pipeline.rig.takes import PendingTake
from pipeline.store.bin import Kind, empty_bin, list_bin, put_in_bin
from pipeline.store.project import Project, restore_backup
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, bundle, edit, mark, merge, said
from tests.support.videos import encoded_again

NAME = "Wideout-81"


def add_run(project, id_, attempts):
    (folder := project.runs.folder(id_)).mkdir(parents=True)
    with zipfile.ZipFile(folder / "model.zip", "w") as archive:
        archive.writestr("model.json", json.dumps({"trained_on": [attempt.id for attempt in attempts]}))
    (folder / "run.json").write_text(json.dumps({"groups": [f"athlete {a.athlete.casefold()}" for a in attempts]}))


def remove(root, name=NAME):
    with Project(root) as project:
        remove_athlete(project, removal := plan_removal(project, name))
    return removal


def files_with(root, data):
    return [path.name for path in root.rglob("*") if path.is_file() and data.lower() in path.read_bytes().lower()]


@pytest.fixture
def season(empty, theirs, practice, tmp_path):
    """The athlete is alone in take0, shares take1, is in the bin with take2, and was once named in take3."""
    with Project(empty) as project:
        add_clips(project, *(practice / f"take{n}.mp4" for n in range(4)))
        (sheet := tmp_path / f"{NAME}.csv").write_text(f"file,key_frame,athlete\ntake0,10,{NAME}\ntake1,50,07")
        add_labels(project, sheet)
        alone, other = attempts_of(project)
        shared, binned, misnamed = (mark(project, f"take{n}.mp4", 10, athlete=NAME.upper()) for n in (1, 2, 3))
        project.attempts.apply([Change(mark(project, "take1.mp4", 80, athlete=NAME), None)], "Delete", "first")
        merge(theirs, bundle(project))
        edit(theirs, shared, outcome=Outcome.DROP, author="second")
        merge(project, theirs.root)
        edit(project, misnamed, athlete="07")
        project.settings.set("roster", [NAME, "07"])
        Cache(project.root, "waveform").put("window", np.zeros(3))
        add_run(project, "with", [alone, other])
        add_run(project, "without", [other])
        put_in_bin(project, Kind.RECORDING, {binned.recording: "take2.mp4"})
    return empty


def test_no_byte_of_the_folder_names_a_removed_athlete_or_holds_their_own_videos(season):
    assert {"project.db", "run.json"} < set(files_with(season, NAME.encode()))
    remove(season)
    assert files_with(season, NAME.encode()) == []
    assert sorted(path.name for path in season.rglob("*.mp4")) == ["take1.mp4", "take3.mp4"]
    assert not (season / "cache").exists()


def test_others_labels_stay_shared_recordings_are_listed_and_models_flagged(season):
    assert "Kept, as it has other attempts: take1.mp4" in str(remove(season))
    with Project(season) as project:
        assert said(project, "key_frame", "athlete") == [(50, "07"), (10, "07")]
        assert (project.runs.flagged(), project.settings.get("roster"), list_bin(project)) == (["with"], ["07"], [])


def test_a_shared_recording_comes_out_of_the_bin_without_the_athlete(season):
    with Project(season) as project:
        put_in_bin(project, Kind.RECORDING, {project.recordings.named("take1.mp4").id: "take1.mp4"})
    remove(season)
    assert files_with(season, NAME.encode()) == []
    with Project(season) as project:
        undelete(project, [item.id for item in list_bin(project)], "first")
    with Project(season) as project:
        assert said(project, "athlete") == [("07",), ("07",)]


def test_the_bin_still_takes_what_is_deleted_after_emptying_and_removal(season):
    with Project(season) as project:
        empty_bin(project, "first")
    remove(season)
    with Project(season) as project:
        project.attempts.apply([Change(attempt := attempts_of(project)[0], None)], "Delete", "first")
        assert [item.id for item in list_bin(project)] == [attempt.id]


def test_a_name_that_is_left_only_in_history_can_be_removed(empty, practice):
    with Project(empty) as project:
        add_clips(project, practice / "take0.mp4")
        edit(project, mark(project, "take0.mp4", 10, athlete=NAME), athlete="07")
    assert (remove(empty).recordings, files_with(empty, NAME.encode())) == ([], [])


def test_a_linked_video_is_named_and_left_to_its_owner(empty, practice):
    with Project(empty) as project:
        add_clips(project, practice / "take0.mp4", link=True)
        mark(project, "take0.mp4", 10, athlete=NAME)
    assert "delete it yourself" in str(remove(empty))
    assert (practice / "take0.mp4").exists()


@pytest.mark.parametrize("name", ["", "Wideout"])
def test_an_unknown_or_empty_name_removes_nothing(ours, name):
    mark(ours, "take0.mp4", 10)
    with pytest.raises(SidelineError, match="no athlete named"):
        plan_removal(ours, name)


def test_a_take_that_a_kill_cut_short_goes_too(empty, practice):
    (media := empty / "media").mkdir()
    for name, athlete, take in (("theirs.mp4", NAME, "take0.mp4"), ("other.mp4", "07", "take1.mp4")):
        PendingTake(athlete=athlete).write(shutil.copyfile(practice / take, media / name))
    assert "1 interrupted take" in str(remove(empty))
    assert sorted(path.name for path in media.iterdir()) == ["other.mp4", "other.take"]


def test_stray_copies_of_their_videos_go_and_unknown_strays_are_listed(season, practice):
    shutil.copyfile(practice / "take0.mp4", season / "media" / "take0 (2).mp4")
    shutil.copyfile(practice / "take5.mp4", season / "media" / "unknown.mp4")
    assert "nothing says who is in it" in str(remove(season))
    assert sorted(path.name for path in season.rglob("*.mp4")) == ["take1.mp4", "take3.mp4", "unknown.mp4"]


def test_a_video_that_going_back_to_a_backup_left_behind_goes(empty, practice):
    with Project(empty) as project:
        add_clips(project, practice / "take0.mp4")
    with Project(empty) as project:
        add_clips(project, practice / "take1.mp4")
        mark(project, "take1.mp4", 10, athlete=NAME)
    restore_backup(empty)
    remove(empty)
    assert ([path.name for path in empty.rglob("*.mp4")], files_with(empty, NAME.encode())) == (["take0.mp4"], [])


def test_a_recording_that_is_both_in_the_bin_and_merged_again_loses_both_files(ours, theirs):
    attempt = mark(ours, "take0.mp4", 10, athlete=NAME)
    merge(theirs, ours.root)
    put_in_bin(ours, Kind.RECORDING, {attempt.recording: "take0.mp4"})
    merge(ours, theirs.root)
    remove_athlete(ours, plan_removal(ours, NAME))
    assert sorted(path.name for path in ours.root.glob("media/*")) == ["take1.mp4", "take2.mp4"]


def test_the_name_leaves_other_attempts_notes_and_the_names_of_kept_videos(empty, practice, tmp_path):
    with Project(empty) as project:
        add_clips(project, shutil.copyfile(practice / "take0.mp4", tmp_path / f"{NAME}_drill.mp4"))
        mark(project, f"{NAME}_drill.mp4", 10, athlete=NAME)
        mark(project, f"{NAME}_drill.mp4", 50, athlete="07", note=f"tipped by {NAME.lower()}, not Wideout-812")
    remove(empty)
    with Project(empty) as project:
        assert said(project, "note") == [("tipped by removed, not Wideout-812",)]
        [recording] = project.recordings.by_id.values()
        assert (recording.name, recording.path) == ("removed_drill.mp4", "media/removed_drill.mp4")
        assert project.recordings.missing() == []
    assert files_with(empty, f"{NAME}_".encode()) == files_with(empty, f"{NAME},".encode()) == []


def test_a_shirt_number_is_not_taken_out_of_other_texts(ours):
    mark(ours, "take0.mp4", 10, athlete="12")
    mark(ours, "take1.mp4", 10, athlete="07", note="from 12 m")
    remove_athlete(ours, plan_removal(ours, "12"))
    assert said(ours, "note") == [("from 12 m",)]


def test_an_old_bundle_does_not_bring_the_athlete_back(season, theirs):
    remove(season)
    with Project(season) as project:
        assert "was removed" in merge(project, theirs.root).problems[0]
    assert sorted(path.name for path in season.rglob("*.mp4")) == ["take1.mp4", "take3.mp4"]
    assert files_with(season, NAME.encode()) == []


@pytest.fixture
def with_a_copy(empty, shared_data, tmp_path):
    clip = shared_data / "catches" / "s03-03.avi"
    with Project(empty) as project:
        add_clips(project, clip, encoded_again(clip, tmp_path / "copy.mp4"), shared_data / "catches" / "s09-01.avi")
        mark(project, clip.name, 10, athlete=NAME)
    return empty


def test_a_smaller_copy_of_their_video_goes_though_the_cache_does_not_know_it(with_a_copy, cli):
    shutil.rmtree(with_a_copy / "cache", ignore_errors=True)
    cli("remove-athlete", with_a_copy, NAME, "--yes")
    assert [path.name for path in with_a_copy.glob("media/*")] == ["s09-01.avi"]


@pytest.mark.parametrize("binned", ["copy.mp4", "s03-03.avi"])
def test_a_copy_goes_when_it_or_its_original_is_in_the_bin(with_a_copy, binned):
    with Project(with_a_copy) as project:
        same_footage(project, Progress())
        put_in_bin(project, Kind.RECORDING, {project.recordings.named(binned).id: binned})
        assert removable_names(project) == [NAME]
    remove(with_a_copy)
    assert [path.name for path in with_a_copy.glob("media/*")] == ["s09-01.avi"]
