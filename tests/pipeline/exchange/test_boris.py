import gzip
import json

import pytest

from pipeline.errors import FileError
from pipeline.exchange.writing import export_boris
from pipeline.progress import Progress
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, edit, mark, said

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


def test_an_offset_does_not_lose_the_events_whose_file_boris_could_not_find(takes, tmp_path):
    row = "player #1:/v/take0.mp4;/v/take1.mp4,5,9.000;9.000,,catch,,,POINT,{},{},,"
    add_labels(takes, export(tmp_path, row.format(12, "/v/take1.mp4"), row.format(21, "Not found")))
    assert said(takes, "recording", "key_frame") == [(id_, 70) for id_ in takes.recordings.by_id]


def test_the_aggregated_export_gives_each_event_at_its_start(takes, tmp_path):
    header = "Source,Time offset (s),Media duration (s),Subject,Behavior,Behavior type,Start (s),Stop (s),Comment start"
    (path := tmp_path / "a.csv").write_text(f"{header}\nplayer #1:take1.mp4,-2,9.000,07,drop,STATE,-0.500,4.000,late")
    assert add_labels(takes, path).problems == []
    assert said(takes, "key_frame", "outcome", "athlete", "note") == [(15, "drop", "07", "late")]


def test_a_project_defines_its_athletes_as_text_and_keeps_any_subclass(takes, tmp_path):
    odd = ("100%2C", "None", "low, left (late)|far")
    attempts = [mark(takes, "take0.mp4", 10, athlete="07", subclasses=odd), mark(takes, "take0.mp4", 20, athlete="12")]
    export_boris(takes.root, path := tmp_path / "a.boris", Progress())
    written = json.loads(path.read_text("ascii"))
    assert [subject["name"] for subject in written["subjects_conf"].values()] == ["07", "12"]
    assert [len(each["events"]) for each in written["observations"].values()] == [2, 0]
    assert (add_labels(takes, path).unchanged, attempts_of(takes)) == (2, attempts)


def test_a_workbook_takes_one_recording_unless_boris_would_misread_its_athletes(takes, tmp_path):
    attempt = mark(takes, "take0.mp4", 10, athlete="07")
    with pytest.raises(FileError, match=r"reads as numbers; export a \.boris file"):
        export_boris(takes.root, path := tmp_path / "events.xlsx", Progress())
    edit(takes, attempt, athlete="Zoë")
    export_boris(takes.root, path, Progress())
    assert add_labels(takes, path).unchanged == 1


def project_file(path, **observation):
    behaviors = {"0": {"code": "catch", "type": "Point event"}, "1": {"code": "drop", "type": "State event"}}
    files = ["C:/v/take0.mp4", "C:/v/take1.mp4"]
    info = {"length": dict.fromkeys(files, 9.0), "media_creation_time": {files[0]: 1.7e9, files[1]: 1.7e9 + 60}}
    observations = {"Monday": {"type": "MEDIA", "file": {"1": files}, "media_info": info} | observation}
    text = json.dumps({"behaviors_conf": behaviors, "observations": observations}).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


@pytest.mark.parametrize(
    ("name", "clock", "times_s"),
    [
        ("a.boris", {"time offset": 100.0}, (101, 103, 111)),
        ("a.boris.gz", {"time offset": None}, (1, 3, 11)),
        ("a.boris", {"media_creation_date_as_offset": True}, (1.7e9 + 1, 1.7e9 + 3, 1.7e9 + 62)),
    ],
)
def test_a_projects_events_are_placed_in_their_files_and_a_state_counts_once(takes, tmp_path, name, clock, times_s):
    events = [[time_s, "07", code, "None", ""] for time_s, code in zip(times_s, ("drop", "drop", "catch"), strict=True)]
    assert add_labels(takes, project_file(tmp_path / name, events=events, **clock)).problems == []
    first, second = takes.recordings.by_id
    assert said(takes, "recording", "key_frame", "outcome") == [(first, 10, "drop"), (second, 20, "catch")]


@pytest.mark.parametrize("text", ["", "[]", '{"observations": {}}', '{"behaviors_conf": {}, "observations": {"a": 1}}'])
def test_a_damaged_project_is_refused_by_name(takes, tmp_path, text):
    (path := tmp_path / "a.boris").write_text(text)
    with pytest.raises(FileError, match=r"a\.boris: is not a BORIS project"):
        add_labels(takes, path)
