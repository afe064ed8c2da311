import zipfile
from functools import partial

import av
import pytest

from app.cli.parser import build_parser
from app.operations.export_options import TYPED_OPTIONS
from app.operations.exports import EXPORTS
from pipeline.catch.attempts import Outcome
from pipeline.errors import SidelineError
from pipeline.exchange import DEFAULT_TEMPLATE, writing
from pipeline.exchange.paper_set import export_paper_set
from pipeline.exchange.selection import Selection
from pipeline.progress import Progress
from tests.support.matches import add_table, ball_rows
from tests.support.teams import mark

WRITERS = {
    "labels.csv": writing.export_labels,
    "labels.xlsx": writing.export_labels,
    "sportscode": writing.export_sportscode,
    "boris": writing.export_boris,
    "tasks.json": writing.export_label_studio,
    "paper": lambda root, out, *rest: export_paper_set(root, DEFAULT_TEMPLATE, out, *rest),
}


@pytest.fixture
def squad(takes):
    """Athlete-one shares take0.mp4 with athlete-two, who has take1.mp4 alone. There is a match too."""
    mark(takes, "take0.mp4", 10, athlete="Athlete-one")
    mark(takes, "take0.mp4", 70, "drop", athlete="Athlete-two", note="private-note")
    mark(takes, "take1.mp4", 30, "drop", athlete="Athlete-two", location="private-place")
    takes.database.rows("UPDATE recordings SET session = '2024-03-09' WHERE name = 'take1.mp4'")
    add_table(takes, ball_rows(("home", 12, 40), ("away", 3, 0)))
    return takes


def all_text(folder):
    """The names and contents of every file under `folder`, with workbooks unpacked."""
    parts = []
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        parts += [path.name.encode(), path.read_bytes()]
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                parts += map(book.read, book.namelist())
    return b"\n".join(parts).decode(errors="replace")


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("selection", [Selection(athlete="athlete-ONE"), Selection(outcome=Outcome.CATCH)])
def test_a_filtered_export_holds_nothing_about_anyone_else(squad, tmp_path, name, selection):
    written = WRITERS[name](squad.root, tmp_path / "out" / name, Progress(), selection)
    text = all_text(tmp_path / "out")
    assert (written.what[:2], "Athlete-one" in text) == ("1 ", True)
    assert [word for word in ("Athlete-two", "private-", "take1", "possession") if word in text] == []


@pytest.mark.parametrize("name", WRITERS)
def test_filters_combine_and_one_that_matches_nothing_writes_nothing(squad, tmp_path, name):
    export = partial(WRITERS[name], squad.root, tmp_path / "out" / name, Progress())
    with pytest.raises(SidelineError, match="No attempt has the athlete “Athlete-one” and the session “2024-03-09”"):
        export(Selection("Athlete-one", "2024-03-09"))
    assert not (tmp_path / "out").exists()
    assert export(Selection("Athlete-two", "2024-03-09", Outcome.DROP)).what.startswith("1 ")


@pytest.mark.parametrize("name", ["sportscode", "paper"])
def test_a_filtered_export_can_be_repeated_but_not_mixed_with_other_peoples_files(squad, tmp_path, name):
    export = partial(WRITERS[name], squad.root, tmp_path / "out", Progress())
    assert export(Selection("Athlete-two")) == export(Selection("Athlete-two"))
    with pytest.raises(SidelineError, match="not part of this selection"):
        export(Selection("Athlete-one"))


def test_a_missing_match_is_named_and_the_attempts_are_exported(squad, tmp_path):
    for file in (squad.root / "matches").iterdir():
        file.unlink()
    written = writing.export_sportscode(squad.root, tmp_path / "out", Progress())
    assert (written.what, len(written.passed_over)) == ("3 instances", 1)


def test_a_shared_recording_is_cut_to_the_chosen_athletes_window(squad, tmp_path):
    WRITERS["paper"](squad.root, tmp_path / "out", Progress(), Selection("Athlete-one"))
    with av.open(str(next((tmp_path / "out").glob("*.mp4")))) as video:
        assert video.streams.video[0].frames == 21


def test_a_missing_recording_is_named_and_the_rest_are_exported(squad, cli, tmp_path):
    (squad.root / "media" / "take0.mp4").unlink()
    result = cli("export", squad.root, "paper", tmp_path / "out", status=1)
    assert (result.stdout[:9], result.stderr.count("take0.mp4: is missing")) == ("1 attempt", 1)
    assert sorted(path.suffix for path in (tmp_path / "out").iterdir()) == [".mp4", ".wav"]


def test_the_command_filters_and_refuses_what_it_would_ignore(squad, cli, tmp_path):
    cli("export", squad.root, "labels", tmp_path / "a.csv", "--athlete", "Athlete-two", "--session", "2024-03-09")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 2
    refused = cli("export", squad.root, "possessions", tmp_path / "b.csv", "--athlete", "Athlete-one", status=1)
    assert "`export possessions` does not obey --athlete" in refused.stderr
    assert not (tmp_path / "b.csv").exists()


@pytest.mark.parametrize("option", [("--athlete", ""), ("--session", "9/3/2024"), ("--match", " ")])
def test_an_empty_or_unreadable_filter_is_refused(cli, empty, tmp_path, option):
    assert option[0] in cli("export", empty, "labels", tmp_path / "out.csv", *option, status=1).stderr


def test_every_export_says_which_options_it_obeys():
    arguments = build_parser()[0].parse_args(["export", "project", "labels", "out.csv"])
    assert set(vars(arguments)) - set(TYPED_OPTIONS) == {"version", "load", "project", "what", "out"}
    assert set(TYPED_OPTIONS) <= {option for export in EXPORTS.values() for option in export.obeys}


def test_one_match_is_exported_without_the_attempts(squad, tmp_path):
    [match] = squad.matches.by_id.values()
    writing.export_sportscode(squad.root, tmp_path / "out", Progress(), match_name=match.name)
    assert [path.stem for path in (tmp_path / "out").iterdir()] == [match.name]
