import json

import pytest

import sideline
from app.operations.export_options import ExportOptions
from app.operations.exports import export
from pipeline.errors import SidelineError, SidelineWarning
from pipeline.progress import Progress
from pipeline.store.matches import match_path
from tests.support.matches import add_table, ball_rows, full_rows

NAMED = "lost: its file is missing or damaged; import the match again"


@pytest.fixture
def damaged(project):
    """The first of its two matches cannot be read."""
    lost = add_table(project, ball_rows(("home", 30, 40), ("away", 3, 0)), "lost")
    add_table(project, full_rows(), "kept")
    match_path(project.root, lost.id).write_bytes(b"damaged")
    return project.root


@pytest.mark.parametrize(
    ("name", "file"), [("possessions", "a.csv"), ("sportscode", "xml"), ("metrics", "a.csv"), ("rhythms", "a.h5")]
)
def test_an_export_names_an_unreadable_match_and_writes_the_rest(damaged, tmp_path, name, file):
    def written(**options):
        return export(damaged, name, tmp_path / file, ExportOptions(**options)).run_here(Progress())

    everything, kept_alone = written(), written(match="kept")
    assert (everything.what, everything.passed_over, kept_alone.passed_over) == (kept_alone.what, [NAMED], [])
    with pytest.raises(SidelineError, match=f"Nothing was exported.*{NAMED}"):
        written(match="lost")


@pytest.mark.parametrize(("name", "column"), [("matches", "name"), ("possessions", "match")])
def test_a_list_names_an_unreadable_match_and_shows_the_rest(damaged, cli, name, column):
    result = cli("list", damaged, name, "--json", status=1)
    assert ([row[column] for row in json.loads(result.stdout)], result.stderr) == (["kept"], f"sideline: {NAMED}\n")
    with sideline.open(damaged) as project, pytest.warns(SidelineWarning, match=NAMED):
        assert project.table(name)[column].to_list() == ["kept"]
