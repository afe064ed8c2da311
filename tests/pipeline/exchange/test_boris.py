import pytest

from tests.support.projects import add_clips
from tests.support.teams import add_labels, said

HEADER = "Source,Time offset (s),Media duration (s),Subject,Behavior,Modifier #1,Modifier #2,Behavior type,Time"


def export(folder, *rows, name="events.csv"):
    (folder / name).write_text("\n".join([f"{HEADER},Media file name,Image index,Comment", *rows]))
    return folder / name


def test_events_are_placed_by_time_and_na_is_missing(takes, tmp_path):
    path = export(
        tmp_path,
        'x,0,9,07,catch,"jump,run",None,POINT,1.500,C:/film/take0.mp4,99,good',
        "x,0,9,No focal subject,drop,NA,NA,START,3.000,C:/film/take0.mp4,NA,NA",
        "x,0,9,No focal subject,drop,NA,NA,STOP,4.000,C:/film/take0.mp4,NA,NA",
    )
    assert add_labels(takes, path).problems == []
    assert said(takes, "key_frame", "outcome", "subclasses", "athlete", "note") == [
        (15, "catch", ("jump", "run"), "07", "good"),
        (30, "drop", (), "", ""),
    ]


def test_the_clock_of_several_files_and_an_offset_is_taken_back_to_each_file(takes, tmp_path):
    row = "player #1:/v/take0.mp4;/v/take1.mp4|player #2:/v/side.mp4,100,9.000;9.000|5.000,,catch,,,POINT,{},/v/{},,"
    add_labels(takes, export(tmp_path, row.format(102, "take0.mp4"), row.format(112, "take1.mp4")))
    assert said(takes, "key_frame") == [(20,), (30,)]


@pytest.mark.parametrize(("media", "cause"), [("NA", "say which recording"), ("b.mp4", "no recording named b.mp4")])
def test_an_event_without_a_known_video_waits_for_the_user_to_choose(takes, tmp_path, media, cause):
    path = export(tmp_path, f"NA,0,NA,,catch,,,POINT,2,{media},,")
    [problem] = add_labels(takes, path).problems
    assert (cause in problem, said(takes)) == (True, [])
    add_labels(takes, path, recording="take1.mp4")
    assert said(takes, "recording", "key_frame") == [(takes.recordings.named("take1.mp4").id, 20)]


def test_an_event_without_a_video_belongs_to_the_only_recording(project, practice, tmp_path):
    add_clips(project, practice / "take0.mp4")
    add_labels(project, export(tmp_path, "NA,0,NA,,catch,,,POINT,2,,,"))
    assert said(project, "key_frame") == [(20,)]


@pytest.mark.parametrize("time", ["soon", "NA", ""])
def test_an_event_without_a_readable_time_is_reported(takes, tmp_path, time):
    [problem] = add_labels(takes, export(tmp_path, f"x,0,9,,catch,,,POINT,{time},take0.mp4,,")).problems
    assert f"line 2: time_s “{time or 'NA'}”" in problem
