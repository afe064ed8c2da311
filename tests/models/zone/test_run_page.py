from dataclasses import replace
from html.parser import HTMLParser

import pytest
from scipy.stats import wilcoxon
from sklearn.metrics import balanced_accuracy_score

from models import findings
from models.explaining import explain_run
from models.report import Report
from models.run_page import export_report
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.store.project import Project
from tests.support.zones import trained

TRICK = '<script src="x">&amp;</script>'
INERT = {"html", "meta", "title", "style", "h1", "h2", "p", "table", "tr", "th", "td"}
DRAWN = {"svg", "text", "rect", "path", "polyline", "polygon"}


class Read(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += f"{data}\n"

    def assert_self_contained(self):
        assert self.tags <= INERT | DRAWN
        assert not self.attributes & {"src", "href", "style"}
        assert not any(each in self.text for each in ("url(", "@import"))


@pytest.fixture
def report(league, run):
    return Report.load(league.runs.folder(run.id))


def test_a_soccer_report_stands_alone_and_shows_names_as_typed(league, run, report, tmp_path, monkeypatch):
    league.matches.put(replace(next(iter(league.matches.by_id.values())), name=TRICK))
    monkeypatch.setattr("models.tasks.PossessionLearning.sample_size", 2)
    explain_run(league.root, run, Progress())
    export_report(league, run, tmp_path / "run.html")
    (page := Read(tmp_path / "run.html")).assert_self_contained()
    scores = report.scores.balanced_accuracy, report.baseline_scores("zone-ball").balanced_accuracy
    for text in (
        TRICK,
        *map(str, scores),
        "Simulated data",
        "paper protocol",
        "Wilcoxon",
        str(report.chance_scores.auc),
        str(report.chance_scores.brier),
        "Entropy",
        report.fingerprint,
    ):
        assert text in page.text
    assert page.tags >= DRAWN


def test_a_catch_report_comes_from_the_same_command(labelled, cli, tmp_path):
    with Project(labelled) as project:
        _, report = trained(project, "catch")
    cli("export", labelled, "report", tmp_path / "run.html")
    (page := Read(tmp_path / "run.html")).assert_self_contained()
    for text in ("Really catch", "Scores by session", "Too weak to trust", str(report.scores.balanced_accuracy)):
        assert text in page.text


def test_a_report_needs_scores_and_an_html_name(league, run, tmp_path):
    with pytest.raises(SidelineError, match=r"must end in \.html"):
        export_report(league, run, tmp_path / "run.pdf")
    with pytest.raises(SidelineError, match="came from a file"):
        export_report(league, replace(run, balanced_accuracy=None), tmp_path / "run.html")


def test_the_rounds_table_agrees_with_scikit_learn_and_scipy(run, report):
    table, gains = findings.rounds_table(run, report), []
    for row, round_ in zip(table.rows, report.rounds, strict=False):
        truth, cells = [report.labels[n] for n in round_.test], dict(zip(table.header, row, strict=True))
        ours, coin = (balanced_accuracy_score(truth, calls) for calls in (round_.called, round_.baselines["coin"]))
        assert (cells["zone"], cells["coin"]) == (f"{ours:.2f}", f"{coin:.2f}")
        assert sum(map(int, cells["Success"].split("/"))) == sum(truth)
        gains.append(ours - coin)
    assert f"coin p = {wilcoxon(gains, alternative='greater').pvalue:.3f}" in table.note


@pytest.mark.parametrize("facet", ["team", "match"])
def test_a_breakdown_holds_every_held_out_possession_once(league, run, report, facet):
    [table] = [each for each in findings.facet_tables(league, run, report) if each.title == f"Scores by {facet}"]
    assert sorted(id_ for items in table.items for id_ in items) == sorted(report.ids[row] for row in report.held_out)
    assert len(table.rows) == {"team": 2, "match": 3}[facet]


@pytest.mark.parametrize("label", [0, 1])
def test_surprises_are_mistakes_with_the_worst_first(report, label):
    rows = findings.surprises(report, label)
    errors = [abs(label - report.held_out[row]) for row in rows]
    assert len(rows) == report.scores.confusion[label][1 - label] > 0
    assert errors == sorted(errors, reverse=True)
