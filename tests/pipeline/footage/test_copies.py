import shutil

import numpy as np
import pytest

from pipeline.footage.copies import known_footage, repeated_footage, same_footage
from pipeline.footage.memory import FootageMemory
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.takes import simulate_take
from tests.support.projects import add_clips
from tests.support.videos import encoded_again


def groups_by_name(project):
    names = {id_: recording.name for id_, recording in project.recordings.by_id.items()}
    return {names[id_]: names[group] for id_, group in same_footage(project, Progress()).items() if id_ != group}


def test_real_recordings_are_known_again_by_their_sound_when_smaller_or_trimmed(project, shared_data, tmp_path):
    first, second, *others = sorted((shared_data / "hits").glob("*.mp4"))[:5]
    add_clips(project, first, second, *others, link=True)
    copies = encoded_again(first, tmp_path / "a.mp4", end_s=5), encoded_again(second, tmp_path / "b.mp4", 3.37, 6)
    added = add_clips(project, *copies).added
    assert repeated_footage(project.root, added, Progress()) == [
        f"{copy.name} holds the same footage as {original.name}, so training keeps the two on one side of every split"
        for copy, original in zip(copies, (first, second), strict=True)
    ]
    assert len(set(known_footage(project).values())) == 5


def test_silent_catches_from_one_camera_are_told_from_each_other_but_not_from_their_copies(
    project, shared_data, tmp_path
):
    clips = sorted((shared_data / "catches").glob("s09-*.avi"))
    add_clips(project, *clips, link=True)
    add_clips(project, encoded_again(clips[0], tmp_path / "a.mp4"), encoded_again(clips[4], tmp_path / "b.mp4", 0.3))
    assert groups_by_name(project) == {"a.mp4": clips[0].name, "b.mp4": clips[4].name}


def test_the_same_sound_under_other_pictures_is_other_footage(project, practice):
    add_clips(project, practice)
    assert groups_by_name(project) == {}


def test_a_muted_copy_of_a_take_is_found_among_takes_that_look_alike(project, tmp_path):
    for seed in range(4):
        simulate_take(project.root, seed, CameraSetup(width=320, height=256, rate=30)).labelled.store(project)
    takes = list(project.recordings.by_id.values())
    add_clips(project, encoded_again(project.root / takes[2].path, tmp_path / "muted.mp4", 0.5, with_sound=False))
    assert groups_by_name(project) == {"muted.mp4": takes[2].name}


@pytest.mark.parametrize("damage", ["deleted", "overwritten"])
def test_a_lost_or_damaged_cache_gives_the_same_answer(project, shared_data, tmp_path, damage):
    clip = shared_data / "catches" / "s03-03.avi"
    add_clips(project, clip, encoded_again(clip, tmp_path / "copy.mp4"))
    assert groups_by_name(project) == {"copy.mp4": clip.name}
    if damage == "deleted":
        shutil.rmtree(project.root / "cache")
    for path in project.root.glob("cache/footage-*/*"):
        path.write_bytes(np.random.default_rng(0).bytes(100))
    assert groups_by_name(project) == {"copy.mp4": clip.name}


def test_an_import_finds_a_muted_copy_without_decoding_a_large_video_of_another_scene(project, shared_data, tmp_path):
    first, second = (shared_data / "hits" / name for name in ("2015-03-12-20-11-15.mp4", "2015-09-29-14-31-41-1.mp4"))
    original = encoded_again(first, tmp_path / "original.mp4", end_s=4, scale=1)
    other = encoded_again(second, tmp_path / "other.mp4", end_s=4, scale=1)
    muted = encoded_again(original, tmp_path / "muted.mp4", start_s=0.7, with_sound=False)
    add_clips(project, original, other)
    [line] = repeated_footage(project.root, add_clips(project, muted).added, Progress())
    assert line.startswith("muted.mp4 holds the same footage as original.mp4")
    other_id = project.recordings.named("other.mp4").id
    assert sum(name.startswith(other_id) for name in FootageMemory(project.root).landmarks()) == 1  # its sound


def test_copies_at_a_third_of_the_frame_rate_are_known_again(project, shared_data, tmp_path):
    videos = sorted((shared_data / "hits").glob("*.mp4"))[:12:3]
    originals = [encoded_again(video, tmp_path / video.name, end_s=6) for video in videos]
    add_clips(project, *originals)
    add_clips(project, *(encoded_again(each, tmp_path / f"slow-{each.name}", every=3) for each in originals))
    assert groups_by_name(project) == {f"slow-{each.name}": each.name for each in originals}
