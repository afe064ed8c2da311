import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipeline.errors import FileError
from pipeline.exchange.label_studio import attempt_rows, config_path
from pipeline.exchange.writing import export_label_studio
from pipeline.progress import Progress
from tests.support.projects import add_clips
from tests.support.teams import add_labels, said
from tests.support.videos import make_video


def key(frame, id_="Ab3", label="Key frame"):
    value = {"ranges": [{"start": frame, "end": frame + 5}], "timelinelabels": [label]}
    return {"id": id_, "from_name": "marks", "type": "timelinelabels", "value": value}


def choice(name, *values, id_="Zz9"):
    return {"id": id_, "from_name": name, "type": "choices", "value": {"choices": list(values)}}


def export(folder, *results, video="/data/upload/3/1a2b3c4d-take0.mp4"):
    annotations = [{"result": list(results), "was_cancelled": False}, {"result": [key(1)], "was_cancelled": True}]
    (folder / "tasks.json").write_text(json.dumps([{"data": {"video": video}, "annotations": annotations}]))
    return folder / "tasks.json"


@pytest.mark.parametrize(("rate", "frame"), [(None, 20), (12, 40)])
def test_frames_count_from_one_at_its_own_rate_and_cancelled_work_is_skipped(takes, tmp_path, rate, frame):
    add_labels(takes, export(tmp_path, key(49), choice("class", "Catch"), choice("subclass", "run")), rate=rate)
    assert said(takes, "key_frame", "outcome", "subclasses") == [(frame, "catch", ("run",))]


def test_other_choices_are_not_taken_for_the_outcome_or_for_subclasses(takes, tmp_path):
    others = choice("athlete", "07"), choice("weather", "wet")
    add_labels(takes, export(tmp_path, *others, key(25, label="drop"), choice("wind", "none")))
    assert said(takes, "outcome", "subclasses", "athlete") == [("drop", (), "07")]


def test_a_region_drawn_again_under_another_id_updates_its_attempt(takes, tmp_path):
    add_labels(takes, export(tmp_path, key(49, "a"), choice("outcome", "catch", id_="a"), key(97, "b")))
    add_labels(takes, export(tmp_path, key(52, "c"), choice("outcome", "drop", id_="c"), key(97, "d")))
    assert said(takes, "key_frame", "outcome") == [(21, "drop"), (40, None)]


def test_a_problem_names_its_task(takes, tmp_path):
    [problem] = add_labels(takes, export(tmp_path, key(1), video="s3://film/other.mp4?signed")).problems
    assert problem == "tasks.json, task 1: the project has no recording named other.mp4"


def test_the_export_ships_a_config_that_matches_it(original, tmp_path):
    export_label_studio(original.root, tmp_path / "a.json", Progress())
    view, tasks = ElementTree.parse(tmp_path / "a.config.xml").getroot(), json.loads((tmp_path / "a.json").read_text())
    results = tasks[1]["annotations"][0]["result"]
    assert {result["from_name"] for result in results} <= {tag.get("name") for tag in view}
    assert (view.find("Video").get("frameRate"), tasks[1]["data"]["fps"]) == ("$fps", pytest.approx(59.94, 1e-5))
    assert {result["value"]["ranges"][0]["start"] for result in results} == {1, 50, 51, 100}


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ('[{"video": "a.mp4"}]', "not JSON-MIN"),
        ('{"data": {"fps": null}}', "--rate"),
        ('{"data": {"fps": 1e999}}', "--rate"),
    ],
)
def test_an_export_that_cannot_be_placed_is_refused_with_the_cure(tmp_path, text, cure):
    (path := tmp_path / "a.json").write_text(text)
    with pytest.raises(FileError, match=cure):
        attempt_rows(path, None, [])


ANY = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2)
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(field=st.sampled_from(["id", "from_name", "type", "value"]), value=ANY, frame=ANY)
def test_a_mangled_result_gives_text_or_a_refusal(tmp_path, field, value, frame):
    mark = key(1) | {"value": {"ranges": [{"start": frame}]}}
    with suppress(FileError):
        rows = attempt_rows(export(tmp_path, mark, choice("class", "catch") | {field: value}), None, [])
        assert all(isinstance(text, str) for row in rows for text in row.cells.values())


def text(name, *entries):
    return {"id": "Ab3", "from_name": name, "type": "textarea", "value": {"text": list(entries)}}


def test_the_last_entry_corrects_an_athlete_and_notes_add_up(takes, tmp_path):
    add_labels(takes, export(tmp_path, key(1), text("athlete", "12", "33"), text("note", "late", "wet ball")))
    assert said(takes, "athlete", "note") == [("33", "late\nwet ball")]


def test_our_own_marks_in_a_format_1_export_keep_their_frames(project, tmp_path):
    add_clips(project, make_video(tmp_path / "late.mp4", times_s=np.arange(60) / 30 + 0.2))
    data = {"video": "/data/local-files/?d=media/late.mp4", "fps": 30, "simulated": False}
    results = [key(21, str(uuid4())), key(41, "drawn")]
    (path := tmp_path / "a.json").write_text(json.dumps({"data": data, "annotations": [{"result": results}]}))
    add_labels(project, path)
    assert said(project, "key_frame") == [(20,), (34,)]


def test_linked_videos_are_addressed_from_the_root_that_the_config_names(project, rates, tmp_path):
    add_clips(project, rates, link=True)
    export_label_studio(project.root, path := tmp_path / "a.json", Progress())
    root = re.search(r"LOCAL_FILES_DOCUMENT_ROOT=(.*)", config_path(path).read_text())[1]
    addresses = [unquote(task["data"]["video"].partition("?d=")[2]) for task in json.loads(path.read_text())]
    assert [Path(root, address) for address in addresses] == sorted(rates.iterdir())
