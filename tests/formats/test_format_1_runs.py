"""Runs of format 1 give today's answers, or say plainly why they cannot."""

import shutil
from pathlib import Path

import pytest

from models import findings
from models.data_changes import changes_since
from models.explaining import explain_item
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.reports import listings
from pipeline.store.project import Project
from pipeline.store.runs import Basis


@pytest.fixture(params=["catch-1", "zone-ball-1"])
def old(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("1.zip"), tmp_path)
    with Project(tmp_path / "project") as project:
        yield project, project.runs.choose(request.param), Report.load(project.runs.folder(request.param))


def test_its_held_out_predictions_stand_and_have_their_rounds_thresholds(old):
    project, run, report = old
    stored = project.runs.predictions(run.id)
    for row in report.held_out:
        assert stored[report.ids[row]].threshold == report.thresholds[row]
        assert (stored[report.ids[row]].frame, stored[report.ids[row]].team) == (
            report.frames[row],
            report.examples.team(row),
        )
    rows = list(listings.predictions(project, [], run))
    assert rows and all(
        (row["probability"] >= row["threshold"]) == (row["predicted"] in ("catch", "success")) for row in rows
    )
    assert "example changed" not in changes_since(project, run, report)
    assert "examples changed" not in changes_since(project, run, report)
    assert findings.facet_tables(project, run, report)


def test_why_says_that_its_rounds_models_were_not_kept(old):
    project, run, _ = old
    held_out = next(row for row in listings.predictions(project, [], run) if row["predicted_on"] is Basis.HELD_OUT)
    with pytest.raises(SidelineError, match="has not kept the model that made this held-out prediction"):
        explain_item(project.root, run, held_out["id"], Progress())
