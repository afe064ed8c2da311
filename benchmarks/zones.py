"""How well and how fast the soccer models learn: `python -m benchmarks.zones [--rhythm] [PART...]`."""

import os
import shutil
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.measure import ROOT, Result, print_table
from models.catalogue import MODELS
from models.evaluation import Evaluation
from models.explaining import explain_item
from models.loaded import model_of
from models.options import complete
from models.prediction import readable
from models.report import Report
from models.training import train
from pipeline.demo import real_match_files
from pipeline.importing.matches import convert, import_match
from pipeline.progress import Progress
from pipeline.soccer.graph import load_kernel
from pipeline.soccer.simulation import simulate_match
from pipeline.soccer.table_units import TableUnits
from pipeline.store.project import Project

PAPER_MATCHES, HALF_S = 10, 1130
"""That gives the paper's size: about 1,000 eligible possessions in 20 halves."""
RHYTHM = {"backbone": "fine-tuned", "rate": "1e-3"}
"""The paper's own point of the grid. A search would take twelve more fits a round."""


class _Clock(Progress):
    """Notes when the rounds begin and end, and the process's own time, which other programs do not inflate."""

    def __init__(self):
        self._started, self._started_cpu = time.perf_counter(), time.process_time()
        self.marks = []

    def report(self, fraction, text):
        self.marks.append((fraction, time.perf_counter() - self._started))

    def stop(self):
        self.total_s, self.cpu_s = time.perf_counter() - self._started, time.process_time() - self._started_cpu

    @property
    def rounds_s(self):
        """`train` gives the rounds its progress from 0.4 to 0.85."""
        start_s, end_s = (next(at_s for fraction, at_s in self.marks if fraction >= edge) for edge in (0.4, 0.85))
        return end_s - start_s


@dataclass
class Inputs:
    ball_matches: Path
    scratch: Path
    with_rhythm: bool

    def project(self, name, *matches):
        """Each of `matches` is the files of one, or a simulated one."""
        project = Project(self.scratch / name, create=True)
        for each in matches:
            if isinstance(each, list):
                import_match(project.root, each, TableUnits(), "", Progress()).store(project)
            else:
                convert(project.root, each, Progress()).store(project)
        return project

    @cached_property
    def simulated(self):
        return self.project("simulated", *(simulate_match(seed, HALF_S) for seed in range(PAPER_MATCHES)))

    def models(self, **for_rhythm):
        return {"zone-ball": {}, "zone": {}} | ({"zone-rhythm": RHYTHM | for_rhythm} if self.with_rhythm else {})


def _train(project, model, settings):
    shutil.rmtree(project.root / "cache", ignore_errors=True)
    clock = _Clock()
    (trained := train(project.root, model, settings, clock)).store(project)
    clock.stop()
    return trained.run, Report.load(project.runs.folder(trained.run.id)), clock


def _accuracy(name, report, **target):
    scores, rounds = report.scores, report.by_round[:, 0]
    about = f"{scores.balanced_accuracy}; {scores.count} possessions, {scores.groups} {report.group_name}"
    about += f"; mean of {len(rounds)} rounds {np.mean(rounds):.3f}" if len(rounds) > 1 else "; 1 round"
    if "zone-ball" in report.rounds[0].baselines:
        about += f"; `zone-ball` {report.baseline_scores('zone-ball').balanced_accuracy}"
    return Result(name, scores.balanced_accuracy.value, "", beside=about, **target)


def ball(inputs):
    project = inputs.project("ball", *([path] for path in sorted(inputs.ball_matches.glob("*.csv.gz"))))
    for protocol, target in (("paper", 0.66), ("forecast", None)):
        report = _train(project, "zone-ball", {"protocol": protocol, "hold_out": "matches"})[1]
        yield _accuracy(f"A-League, `zone-ball`, {protocol}", report, at_least=target)


def match(inputs):
    project = inputs.project("match", real_match_files())
    for model, settings in inputs.models(rounds=2, epochs=10).items():
        yield _accuracy(f"Bayern v Dortmund, `{model}`, paper", _train(project, model, settings)[1])


def signal(inputs):
    project, clocks = inputs.simulated, {}
    for model, settings in inputs.models(rounds=1, epochs=2).items():
        run, report, clocks[model] = _train(project, model, settings)
        target = {"at_most": 0.55} if model == "zone-ball" else {"at_least": 0.8}
        yield _accuracy(f"simulated, `{model}`", report, **target)
        if model != "zone-ball":
            yield from _using(inputs, run, report)
    zone = clocks["zone"]
    beside = f"with reading the matches, the baseline and the refit; {zone.cpu_s:.0f} s of processor time"
    yield Result("10 rounds of `zone`", zone.total_s, "s", at_most=60, beside=beside)
    if rhythm := clocks.get("zone-rhythm"):
        scaled_s = rhythm.total_s + 9 * rhythm.rounds_s
        beside = (
            f"one round of {len(report.epochs)} epochs without a search, {rhythm.rounds_s:.0f} s, counted ten times"
        )
        yield Result("`zone` against `zone-rhythm`", scaled_s / zone.total_s, "×", at_least=20, beside=beside)


def _using(inputs, run, report):
    """With the model in memory, as the window's worker keeps it."""
    saved, model = model_of(inputs.simulated, run)
    root = inputs.project(f"new {run.id}", simulate_match(99, half_s=45 * 60)).root

    def score_match(_):
        shutil.rmtree(root / "cache", ignore_errors=True)
        with Project(root, writable=False) as project:
            examples = readable(project, run, saved)
            model.predict(model.inputs(project, examples, Progress()), np.arange(len(examples)))

    def explain(item):
        explain_item(inputs.simulated.root, run, item, Progress())

    yield _median_time(f"`{run.model}` scores a 90-minute match", score_match, range(4), 1)
    yield _median_time(f"`{run.model}` explains a possession", explain, report.ids[:4], 3)


def _median_time(name, function, items, at_most):
    times = []
    for item in items:
        clock = _Clock()
        function(item)
        clock.stop()
        times.append((clock.total_s, clock.cpu_s))
    taken_s, cpu_s = np.median(times[1:], axis=0)
    beside = f"{cpu_s:.2f} s of processor time; the first call took {times[0][0]:.1f} s"
    return Result(name, taken_s, "s", at_most=at_most, beside=beside)


def shuffled(inputs):
    project = inputs.simulated
    for model, given in inputs.models(rounds=1, epochs=2).items():
        spec = MODELS[model]
        examples = spec.examples(project, settings := complete(spec.options, given))
        labels = examples.labels.copy()
        labels[examples.labelled] = np.random.default_rng(0).permutation(labels[examples.labelled])
        learner = spec.build(settings)
        features = learner.inputs(project, examples, Progress())
        rounds = Evaluation(project, spec, learner, replace(examples, labels=labels), features).run(Progress())
        items = examples.ids, examples.frames, labels.tolist(), examples.groups
        report = Report(model, settings, "", True, examples.group_name, *items, rounds, [], [], 0)
        yield _accuracy(f"shuffled labels, `{model}`", report, at_most=0.55)


PARTS = {part.__name__: part for part in (ball, match, signal, shuffled)}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"all unless given: {', '.join(PARTS)}")
    parser.add_argument("--ball", type=Path, default=ROOT.parent / "shared/data/soccer/aleague-ball", metavar="FOLDER")
    parser.add_argument("--rhythm", action="store_true", help="run zone-rhythm too")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}")
    os.environ.update(KERAS_BACKEND="tensorflow", TF_CPP_MIN_LOG_LEVEL="3")
    load_kernel()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(arguments.ball, Path(scratch), arguments.rhythm)
        print_table(result for name in arguments.parts or PARTS for result in PARTS[name](inputs))


if __name__ == "__main__":
    main()
