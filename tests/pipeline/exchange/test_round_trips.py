import polars as pl
import pytest

from app.operations import exports
from app.operations.export_options import ExportOptions
from pipeline.errors import SidelineError
from pipeline.exchange import writing
from pipeline.exchange.reading import Translation, label_files, preview
from pipeline.progress import Progress
from pipeline.reports import listed_tables
from pipeline.store.runs import Basis, Prediction, Run, Sport
from tests.support.matches import add_table, ball_rows, possessions_of
from tests.support.projects import add_clips
from tests.support.teams import add_labels, mark, said

EVERYWHERE = ("recording", "key_frame", "key_time_s", "outcome", "subclasses", "athlete", "note")
MOSTLY = (*EVERYWHERE, "id", "location", "background", "author")
FORMATS = {
    "out.csv": (writing.export_labels, MOSTLY),
    "sportscode": (writing.export_sportscode, MOSTLY),
    "boris": (writing.export_boris, EVERYWHERE),
    "out.json": (writing.export_label_studio, MOSTLY),
}


@pytest.mark.parametrize("name", FORMATS)
def test_frames_and_odd_names_come_back_at_every_frame_rate(original, project, rates, tmp_path, name):
    export, kept = FORMATS[name]
    export(original.root, tmp_path / name, Progress())
    add_clips(project, rates, link=True)
    assert add_labels(project, tmp_path / name).problems == []
    assert said(project, *kept) == said(original, *kept)
    assert add_labels(project, tmp_path / name).changes == []
    at_home = preview(original, label_files(tmp_path / name), Translation(), {}).plan
    assert (at_home.changes, at_home.unchanged) == ([], 12)


def test_a_folder_imports_past_a_broken_file_and_label_studios_config(original, project, rates, tmp_path):
    writing.export_label_studio(original.root, tmp_path / "out" / "tasks.json", Progress())
    (tmp_path / "out" / "broken.xml").write_text("<file>")
    add_clips(project, rates, link=True)
    plan = add_labels(project, tmp_path / "out")
    assert (len(plan.changes), [problem.partition(":")[0] for problem in plan.problems]) == (12, ["broken.xml"])


def test_a_workbook_named_for_another_video_does_not_land_on_the_only_one(original, project, rates, tmp_path):
    writing.export_boris(original.root, tmp_path / "out", Progress())
    add_clips(project, rates / "c variable.mp4", link=True)
    assert len(add_labels(project, tmp_path / "out").problems) == 2
    assert said(project, "key_frame", "athlete") == said(original, "key_frame", "athlete")[-4:]


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pl.read_csv), (".parquet", pl.read_parquet)])
def test_possessions_and_predictions_are_plain_tables(takes, tmp_path, suffix, read):
    [first, _] = possessions_of(takes, add_table(takes, ball_rows(("home", 12, 40), ("away", 3, 0))))
    attempt = mark(takes, "take0.mp4", 10)
    of_possession = Prediction(first.id, first.span.first, 0.25, Basis.NEW, False, team=0, direction=first.direction)
    predictions = {Sport.CATCH: Prediction(attempt.id, 10, 0.25, Basis.NEW, False), Sport.SOCCER: of_possession}
    for sport, prediction in predictions.items():
        takes.runs.add(Run(sport, sport, sport, "", False, None), [prediction])
    listed_tables.export_possessions(takes.root, path := tmp_path / f"a{suffix}", Progress())
    assert read(path).select("team", "start_s", "success").rows() == [("home", 0, True), ("away", 12, None)]
    listed_tables.export_predictions(takes.root, path, Progress())
    assert read(path).select("id", "label", "predicted", "probability", "predicted_on").rows() == [
        (attempt.id, "catch", "drop", 0.25, "new"),
        (first.id, "success", "failure", 0.25, "new"),
    ]


@pytest.mark.parametrize("name", ["sportscode", "boris", "possessions", "predictions"])
def test_an_empty_project_says_so_and_writes_nothing(empty, tmp_path, name):
    with pytest.raises(SidelineError, match="yet"):
        exports.export(empty, name, tmp_path / "out.csv", ExportOptions()).run_here(Progress())
    assert not (tmp_path / "out.csv").exists()
