import json

from pipeline.catch.attempts import Outcome
from pipeline.store.project import Project
from tests.support.projects import attempts_of
from tests.support.teams import edit


def listed(cli, root, what):
    return json.loads(cli("list", root, what, "--json").stdout)


def test_a_bundle_goes_out_and_a_conflict_is_settled(cli, labelled, tmp_path):
    cli("export", labelled, "bundle", bundle := tmp_path / "a.sideline")
    assert "6 recordings copied, 24 attempts added" in cli("merge", tmp_path / "second", bundle).stdout
    with Project(tmp_path / "second") as second:
        edit(second, attempts_of(second)[0], outcome=Outcome.DROP, author="second")
    assert "1 conflict" in cli("merge", labelled, second.root).stdout
    assert "unnamed and second" in cli("agreement", labelled).stdout
    [conflict] = listed(cli, labelled, "conflicts")
    cli("settle", labelled, conflict["id"], "theirs")
    assert listed(cli, labelled, "attempts")[0]["outcome"] == "drop"


def test_a_folder_of_exports_is_previewed_and_imported_with_one_line(cli, labelled, tmp_path):
    cli("export", labelled, "sportscode", tmp_path / "xml")
    assert cli("import", "labels", labelled, tmp_path / "xml").stdout == "0 attempts added, 0 updated, 24 unchanged\n"
    shown = cli("import", "labels", labelled, tmp_path / "xml", "--map", "drop=unclear", "--preview").stdout
    assert "12 updated" in shown
    assert "unclear" not in {attempt["outcome"] for attempt in listed(cli, labelled, "attempts")}


def test_removal_needs_yes_and_deleting_can_be_taken_back(cli, labelled):
    with Project(labelled) as project:
        edit(project, attempts_of(project)[0], athlete="07")
    assert "With --yes" in cli("remove-athlete", labelled, "07").stdout
    assert "Kept, as it has other attempts: take0.mp4" in cli("remove-athlete", labelled, "07", "--yes").stdout
    cli("delete", labelled, "recording", "take1.mp4")
    cli("undelete", labelled, *(item["id"] for item in listed(cli, labelled, "bin")))
    assert len(listed(cli, labelled, "attempts")) == 23
