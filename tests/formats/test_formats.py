"""Each zip is a simulated project as one format version stored it, with what it listed then. None is ever remade."""

import json
import shutil
from pathlib import Path

import pytest

from models.prediction import predict
from models.report import Report
from pipeline.housekeeping.undeleting import undelete
from pipeline.media.reader import read_picture
from pipeline.progress import Progress
from pipeline.reports.listings import LISTS
from pipeline.store.bin import list_bin
from pipeline.store.project import Project
from pipeline.store.runs import Basis
from pipeline.store.upgrades.__init__ import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_project_of_every_format_opens_whole(version, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{version}.zip"), tmp_path)
    with Project(tmp_path / "project") as project:
        for name, then in json.loads((tmp_path / "listed.json").read_text()).items():
            now = json.loads(json.dumps(list(LISTS[name].rows(project, []))))
            assert then
            assert [{key: new[key] for key in old} for old, new in zip(then, now, strict=True)] == then
        for attempt in project.attempts.by_id.values():
            assert project.attempts.history.of(attempt.id)[-1].attempt == attempt
            assert read_picture(project.recordings.source(attempt.recording), attempt.key_frame or 0).any()
        for run in project.runs.all():
            assert Report.load(project.runs.folder(run.id)).scores.balanced_accuracy.value == run.balanced_accuracy
            stored = project.runs.predictions(run.id)
            fresh = [
                each for each in predict(project.root, run, Progress()).predictions if each.basis != Basis.HELD_OUT
            ]
            assert [stored[each.item].probability for each in fresh] == pytest.approx(
                [p.probability for p in fresh], abs=0.05
            )
        recordings = len(project.recordings.by_id)
        undelete(project, [item.id for item in list_bin(project)], "tester")
    with Project(tmp_path / "project") as project:
        assert len(project.recordings.by_id) == recordings + 1
        assert not project.recordings.missing()
