from dataclasses import replace

import pytest

from pipeline.catch.attempts import Change
from pipeline.media.reader import read_picture
from pipeline.store.bin import take_out_of_bin
from pipeline.store.project import Project
from tests.support.awkward import joined, make_part
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import bundle, mark, merge
from tests.support.videos import number_in


def add_as_format_1(project, path, **lacking):
    add_clips(project, path)
    [recording] = project.recordings.by_id.values()
    index = replace(project.recordings.index(recording.id), size=None, gaps=[], **lacking)
    project.recordings.update(replace(recording, duration_s=index.duration_s, video_streams=""), index)
    return recording


def test_importing_again_retimes_a_recording_of_format_1_and_keeps_its_labels_on_their_pictures(project, tmp_path):
    path = make_part(tmp_path / "leaps.ts", jump_s=500)
    recording = add_as_format_1(project, path)
    mark(project, recording.name, 75)
    assert attempts_of(project)[0].key_time_s == pytest.approx(503)

    assert "was retimed" in add_clips(project, path).notes[0]
    [attempt] = attempts_of(project)
    assert (attempt.key_time_s, attempt.author) == (pytest.approx(3), "first")
    assert number_in(read_picture(project.recordings.source(recording.id), attempt.key_frame)) == 75
    assert project.recordings.by_id[recording.id] == recording
    assert add_clips(project, path).notes == []


def test_a_recording_whose_frames_would_be_renumbered_keeps_its_timing(project, tmp_path):
    path = joined(tmp_path / "steps-back.ts", {"start_s": 10}, {"start_s": 7.02})
    recording = add_as_format_1(project, path, tick_s=0.001, picture_shifts=[])
    assert "keeps its old timing" in add_clips(project, path).notes[0]
    assert project.recordings.index(recording.id).tick_s == 0.001


def test_attempts_from_the_bin_or_from_a_project_with_the_old_timing_get_the_new(project, tmp_path):
    path = make_part(tmp_path / "leaps.ts", jump_s=500)
    deleted = mark(project, add_as_format_1(project, path).name, 62)
    project.attempts.apply([Change(deleted, None)], "Delete", "first")
    add_clips(project, path)
    with Project(tmp_path / "theirs", create=True) as theirs:
        mark(theirs, add_as_format_1(theirs, path).name, 99, author="second")
        merge(project, bundle(theirs, media=False))
    take_out_of_bin(project, [deleted.id], "first")
    assert [attempt.key_time_s for attempt in attempts_of(project)] == pytest.approx([2.48, 3.96])
