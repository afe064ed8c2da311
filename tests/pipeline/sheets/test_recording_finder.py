import pytest

from pipeline.exchange import writing
from pipeline.exchange.reading import Translation, preview
from pipeline.progress import Progress
from pipeline.sheets.label_sheet import SHORT_ID_DIGITS
from pipeline.store.project import Project
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, mark, said
from tests.support.videos import make_video


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """Three different videos named IMG_0001.MOV. Each is as many frames long as DAYS says."""
    folder = tmp_path_factory.mktemp("namesakes") / "card"
    for day, frames in DAYS.items():
        make_video(folder / day / "IMG_0001.MOV", frames, first_number=frames)
    return folder


DAYS = {"day1": 21, "day2": 22, "day3": 23}


@pytest.fixture
def days(project, card):
    add_clips(project, card / "day1", card / "day2")
    return project


def load(project, *files, folder=None, **how):
    rows = [f"{file},{frame},catch" for frame, file in enumerate(files)]
    (path := (folder or project.root.parent) / "sheet.csv").write_text("\n".join(["file,key_frame,outcome", *rows]))
    return add_labels(project, path, **how)


def labelled_days(project):
    """The day of each attempt's recording, in the order of their key frames."""
    day_of = {frames: day for day, frames in DAYS.items()}
    attempts = sorted(attempts_of(project), key=lambda attempt: attempt.key_frame)
    return [day_of[project.recordings.by_id[attempt.recording].frames] for attempt in attempts]


def forget_origins(project):
    """As in a project of format 1."""
    project.database.rows("UPDATE recordings SET origin = ''")
    project.database.reload()


@pytest.mark.parametrize(
    "file", ["day2/IMG_0001.MOV", r"D:\film\DAY2\img_0001.mov", "./card/day2/IMG_0001", "IMG_0001 (2).MOV"]
)
def test_the_folder_decides_between_namesakes(days, file):
    assert (load(days, file).problems, labelled_days(days)) == ([], ["day2"])


@pytest.mark.parametrize("file", ["IMG_0001.MOV", "img_0001", "videos/IMG_0001.MOV", "day3/IMG_0001.MOV"])
def test_a_name_that_stays_ambiguous_is_refused_with_the_names_that_would_do(days, file):
    [problem] = load(days, file).problems
    assert "card/day1/IMG_0001.MOV or " in problem
    assert attempts_of(days) == []


@pytest.mark.parametrize("files", [["day2/IMG_0001.MOV"], ["day1/IMG_0001.MOV", "tuesday/IMG_0001.MOV"]])
def test_a_namesake_that_was_never_imported_does_not_land_on_the_one_that_was(project, card, files):
    add_clips(project, card / "day1")
    [problem] = load(project, *files).problems
    assert f"the project has no {files[-1]}" in problem
    assert len(attempts_of(project)) == len(files) - 1


def test_the_only_video_of_its_name_may_have_lain_in_any_folder(project, card):
    add_clips(project, card / "day1")
    assert (load(project, r"C:\clips\IMG_0001.MOV").problems, labelled_days(project)) == ([], ["day1"])


def test_a_sheet_beside_a_video_means_that_video(days, card):
    load(days, "IMG_0001.MOV", folder=card / "day2")
    assert labelled_days(days) == ["day2"]


def test_a_sheet_that_comes_with_videos_means_those_unless_its_folder_says_otherwise(days, card, tmp_path):
    imported = add_clips(days, card / "day3").recordings
    (sheet := tmp_path / "a.csv").write_text("file,key_frame\nIMG_0001.MOV,0\nday1/IMG_0001.MOV,1")
    days.attempts.apply(preview(days, [sheet], Translation(), imported).plan.changes, "Import", "tester")
    assert labelled_days(days) == ["day3", "day1"]


def test_the_projects_own_names_hold_where_the_sheet_uses_them_or_the_user_picks_one(days):
    load(days, "IMG_0001.MOV", "IMG_0001 (2).MOV")
    assert labelled_days(days) == ["day1", "day2"]
    assert load(days, "other.mov", recording="IMG_0001.MOV").unchanged == 1


def test_copies_of_format_1_are_refused_by_folder_and_found_by_their_place_in_the_project(days):
    forget_origins(days)
    [problem] = load(days, "day2/IMG_0001.MOV").problems
    assert "write media/IMG_0001 (2).MOV or media/IMG_0001.MOV" in problem
    load(days, "media/IMG_0001.MOV")
    assert labelled_days(days) == ["day1"]


def test_linked_videos_of_format_1_are_told_apart_by_their_folders(project, card):
    add_clips(project, card, link=True)
    forget_origins(project)
    load(project, "day3/IMG_0001.MOV", "day1/IMG_0001.MOV")
    assert labelled_days(project) == ["day3", "day1"]


EXPORTS = {
    "out.csv": writing.export_labels,
    "out.xlsx": writing.export_labels,
    "sportscode": writing.export_sportscode,
    "boris": writing.export_boris,
    "out.json": writing.export_label_studio,
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_finds_its_videos_in_a_project_that_named_them_the_other_way_round(days, card, tmp_path, name):
    mark(days, "IMG_0001.MOV", 3, "catch")
    mark(days, "IMG_0001 (2).MOV", 5, "drop")
    EXPORTS[name](days.root, tmp_path / name, Progress())
    at_home = add_labels(days, tmp_path / name)
    assert (at_home.unchanged, at_home.problems) == (2, [])
    with Project(tmp_path / "other", create=True) as other:
        add_clips(other, card / "day2")
        [problem] = add_labels(other, tmp_path / name).problems
        assert ("is another video" in problem, labelled_days(other)) == (True, ["day2"])
        add_clips(other, card / "day1")
        add_labels(other, tmp_path / name)
        assert sorted(said(other, "recording", "outcome")) == sorted(said(days, "recording", "outcome"))


def test_an_export_of_format_1_finds_its_videos_by_its_attempts_ids(days, tmp_path):
    attempt = mark(days, "IMG_0001.MOV", 3, "catch")
    (sheet := tmp_path / "a.csv").write_text(f"file,key_frame,id,outcome\nIMG_0001.MOV,3,{attempt.id},drop")
    add_labels(days, sheet)
    assert (said(days, "outcome"), labelled_days(days)) == ([("drop",)], ["day1"])


def test_a_copied_row_goes_to_the_file_that_was_typed_over_it(project, practice, tmp_path):
    add_clips(project, practice / "take0.mp4", practice / "take1.mp4")
    first, second = project.recordings.by_id
    (sheet := tmp_path / "a.csv").write_text(f"file,key_frame,recording_id\ntake1.mp4,3,{first[:SHORT_ID_DIGITS]}")
    add_labels(project, sheet)
    assert said(project, "recording") == [(second,)]
