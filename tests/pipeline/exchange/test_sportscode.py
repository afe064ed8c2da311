from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kloppy import sportscode as kloppy

from pipeline.errors import FileError
from pipeline.exchange.sportscode import Instance, read_instances, write_instances
from pipeline.exchange.sportscode_possessions import matches_of, plan_possessions
from pipeline.exchange.writing import export_sportscode
from pipeline.progress import Progress
from tests.support.matches import KLOPPY, add_table, ball_rows, possessions_of
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, said

ONE = "<file><ALL_INSTANCES><instance><start>{}</start><end>{}</end><code>{}</code></instance></ALL_INSTANCES></file>"


def test_kloppy_reads_our_attempts_and_we_read_what_it_writes_back(original, project, rates, tmp_path):
    export_sportscode(original.root, tmp_path / "out", Progress())
    dataset, ours = kloppy.load(tmp_path / "out" / "a 29.97.xml"), attempts_of(original)[:4]
    assert [code.code for code in dataset.codes] == ["catch", "drop", "bad_throw", "unclear"]
    assert [code.labels["key_time_s"] for code in dataset.codes] == pytest.approx([a.key_time_s for a in ours], 1e-5)
    assert (dataset.codes[0].labels["athlete"], dataset.codes[0].labels["location"]) == ("=1+1", "<b>&")
    kloppy.save(dataset, str(tmp_path / "back.xml"))
    add_clips(project, rates, link=True)
    add_labels(project, tmp_path / "back.xml")
    assert said(project, "id", "key_frame", "outcome") == said(original, "id", "key_frame", "outcome")[:4]


def test_we_read_kloppys_sample_as_it_does():
    ours, theirs = read_instances(KLOPPY / "code_xml.xml"), kloppy.load(KLOPPY / "code_xml.xml").codes
    assert [(each.code, each.start_s, each.end_s) for each in ours] == [
        (code.code, code.timestamp.total_seconds(), code.end_timestamp.total_seconds()) for code in theirs
    ]
    assert (ours[0].text("receiver"), ours[0].texts("qualifiers")) == ("Klaas Nøme", ["Long ball", "Completed"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_foreign_instance_gets_a_key_frame_a_quarter_of_the_way_in(takes, tmp_path, encoding):
    (path := tmp_path / "take1.xml").write_text(ONE.format(2, 6, "Réception"), encoding)
    add_labels(takes, path, values={"réception": "catch"})
    assert said(takes, "recording", "key_frame", "outcome") == [(takes.recordings.named("take1.mp4").id, 30, "catch")]


def test_a_code_can_be_the_athlete_and_a_label_the_outcome(takes, tmp_path):
    write_instances(path := tmp_path / "take0.xml", [Instance(1, 3, "07", [("Outcome", "Drop"), ("ID", "4")])])
    add_labels(takes, path, columns={"outcome": "athlete", "outcome_label": "outcome"})
    assert said(takes, "athlete", "outcome") == [("07", "drop")]


@pytest.mark.parametrize(
    ("columns", "athlete", "subclasses", "note"),
    [
        ({}, "", ("Long ball", "one-handed"), "Receiver: 07\nReceiver: 12\nZone: Red"),
        ({"Receiver": "athlete", "Zone": "subclasses"}, "07", ("Long ball", "Red", "one-handed"), "Receiver: 12"),
        ({"receiver": ""}, "", ("Long ball", "one-handed"), "Zone: Red"),
    ],
)
def test_no_label_of_a_foreign_instance_is_dropped(takes, tmp_path, columns, athlete, subclasses, note):
    labels = [("", "Long ball"), ("Hands", "One-handed"), ("Receiver", "07"), ("Receiver", "12"), ("Zone", "Red")]
    write_instances(path := tmp_path / "take0.xml", [Instance(1, 3, "catch", labels)])
    add_labels(takes, path, columns=columns)
    assert said(takes, "athlete", "subclasses", "note") == [(athlete, subclasses, note)]


@pytest.mark.parametrize("entity", ['"catch"', 'SYSTEM "secret.txt"'])
def test_entities_are_refused_not_expanded(tmp_path, entity):
    (tmp_path / "secret.txt").write_text("catch")
    (path := tmp_path / "a.xml").write_text(f"<!DOCTYPE file [<!ENTITY a {entity}>]>" + ONE.format(1, 2, "&a;"))
    with pytest.raises(FileError, match="never expanded"):
        read_instances(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "well-formed"),
        ("<a/>", "ALL_INSTANCES"),
        (ONE.format(3, 2, ""), "instance 1"),
        (ONE.format("nan", 2, ""), "1"),
    ],
)
def test_a_file_that_is_not_sportscode_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "a.xml").write_text(text)
    with pytest.raises(FileError, match=cause):
        read_instances(path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text("<>&;'\"]07é =\n", min_size=1).map(str.strip).filter(bool), start_ms=st.integers(0, 10**7))
def test_any_text_and_time_survive_an_instance(tmp_path, text, start_ms):
    write_instances(path := tmp_path / "a.xml", [given := Instance(start_ms / 1000, 10**4, text, [(text, text)])])
    assert read_instances(path) == [given]


@pytest.fixture
def match(project):
    """Its second possession is one frame long, at a time that six decimals cannot hold."""
    rows = ball_rows(("home", 12 + 1 / 30, 40), ("away", 1 / 30, 0), ("home", 11, 0), rate=30)
    project.matches.put(match := replace(add_table(project, rows), video_offsets_s={1: 100.0}))
    return match


def test_possessions_lie_along_the_video_and_come_back_with_their_edits(project, match, tmp_path):
    export_sportscode(project.root, path := tmp_path / "out.xml", Progress())
    codes = kloppy.load(path).codes
    assert [(code.code, round(code.timestamp.total_seconds())) for code in codes][:2] == [("home", 100), ("away", 112)]
    assert matches_of(project, [path]) == {path: match}
    unchanged = plan_possessions(project, path, match)
    assert (unchanged.corrections, unchanged.problems) == ([], [])
    first, *rest = read_instances(path)
    write_instances(path, [replace(first, start_s=101, labels=[*first.labels, ("tag", "=1+1")]), *rest])
    [(_, span)] = plan_possessions(project, path, match).corrections
    assert (span.first, span.tags) == (30, ("=1+1",))


def test_foreign_codes_tag_the_possession_that_they_overlap_most(project, match, tmp_path):
    write_instances(path := tmp_path / "a.xml", [Instance(111, 118, "Press", []), Instance(1, 2, "Warm-up", [])])
    plan = plan_possessions(project, path, match)
    assert [(found, span.tags) for found, span in plan.corrections] == [(possessions_of(project, match)[2], ("Press",))]
    assert "1 instances lie outside" in plan.problems[0]
