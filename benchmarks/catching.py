"""The catch models' accuracy and speed, and how well contacts are found."""

import multiprocessing
import os
import shutil
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from scipy.optimize import linear_sum_assignment

from benchmarks.catch_inputs import AWAY, HARD_STORIES, ONE_PLACE_THROWS, Inputs, development_recordings
from benchmarks.measure import ROOT, Result, peak_memory_mb, print_table, timed_ms
from models.catalogue import MODELS
from models.catch.attempt_windows import windows_of
from models.evaluation import splits_for
from models.explaining import explain_item
from models.model_file import MODEL_NAME
from models.options import complete
from models.prediction import predict_with_file
from models.report import Report
from models.scores import score
from models.training import train
from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.catch.contacts import every_contact
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import SURE
from tests.support.projects import attempts_of
from tests.support.throws import add_run, edit

PAPER_ATTEMPTS = 2276


def _accuracy(name, labels, called, groups, at_least=None):
    scores = score(np.asarray(labels), np.asarray(called), groups)
    estimate = scores.balanced_accuracy
    about = f"{estimate.low:.2f}–{estimate.high:.2f}; {scores.count} events, {scores.groups} recordings"
    return Result(name, estimate.value, "", at_least=at_least, beside=about)


def _held_out(project, run):
    """Labels, calls, recordings and probabilities."""
    report = Report.load(project.runs.folder(run.id))
    rows = np.concatenate([each.test for each in report.rounds])
    called = np.concatenate([np.array(each.probabilities) >= each.threshold for each in report.rounds])
    chances = np.concatenate([each.probabilities for each in report.rounds])
    return np.array(report.labels)[rows], called, np.array(report.groups)[rows], chances


def accuracy(inputs):
    with Project(inputs.hits()) as project:
        run = add_run(project, split="5-fold")
        labels, called, groups, chances = _held_out(project, run)
        yield _accuracy("`catch`, 5-fold, balanced accuracy", labels, called, groups, 0.8)
        fresh = ~np.isin(groups, list(development_recordings(project)))
        yield _accuracy(
            "the same, recordings not used in its design", labels[fresh], called[fresh], groups[fresh], 0.83
        )
        bins = (chances * 10).astype(int)
        yield Result("calibration error, ten bins", np.abs(np.bincount(bins, chances - labels)).sum() / len(bins), "")
        sure = np.where(called, chances, 1 - chances) >= SURE
        about = f"{(~sure).mean():.0%} are called unsure"
        yield Result("right when sure", 100 * (called == labels)[sure].mean(), "%", beside=about)
        yield _called_unlike("`hits`, held out", list(project.runs.predictions(run.id).values()))
        yield from _tolerance(project)


def _tolerance(project):
    spec = MODELS["catch"]
    settings = complete(spec.options, {"split": "5-fold"})
    examples, learner = spec.examples(project, settings), spec.build(settings)
    views = learner.inputs(project, examples, Progress())
    variants = {"without sound": views | {"sound": np.full_like(views["sound"], np.nan)}}
    offs = np.random.default_rng(0).choice([-3, -2, 2, 3], len(examples))
    moved = replace(examples, frames=(examples.frames + offs).clip(0).tolist())
    variants["key frames 2 or 3 frames off"] = learner.inputs(project, moved, Progress())
    called = {name: np.zeros(len(examples), bool) for name in variants}
    for split in splits_for(settings, examples):
        learner.fit(views, examples, split, Progress())
        for name, altered in variants.items():
            called[name][split.test] = learner.predict(altered, split.test) >= learner.threshold
    for name in variants:
        yield _accuracy(f"5-fold, judging {name}", examples.labels, called[name], examples.groups)


def paper(inputs):
    """Hours at the paper's settings."""
    errors = {}
    with Project(inputs.hits()) as project:
        for model in ("catch", "catch-audio", "catch-video", "catch-fused"):
            given = {o.name: inputs.settings[o.name] for o in MODELS[model].options if o.name in inputs.settings}
            result = _accuracy(f"`{model}`, one split", *_held_out(project, add_run(project, model, **given))[:3])
            errors[model] = 1 - result.value
            yield result
    yield Result("`catch`'s errors over `catch-fused`'s", errors["catch"] / errors["catch-fused"], "×", at_most=0.5)


def _model_of(root):
    with Project(root) as project:
        return project.runs.folder(add_run(project).id) / MODEL_NAME


def _judged(root, model):
    """The predictions in the order of the project's seeds, and whether each is right."""
    by_id = {each.item: each for each in predict_with_file(root, model, Progress()).predictions}
    with Project(root, writable=False) as project:
        attempts = attempts_of(project)
    right = [by_id[attempt.id].positive == (attempt.outcome is Outcome.CATCH) for attempt in attempts]
    return [by_id[attempt.id] for attempt in attempts], np.array(right)


def _in_turn(names, right):
    each_of = {name: right[n :: len(names)] for n, name in enumerate(names)}
    return ", ".join(f"{name} {some.sum()} of {len(some)}" for name, some in each_of.items())


def _called_unlike(name, predictions):
    reasons = Counter(str(each.unlike) for each in predictions if each.unlike)
    about = (
        f"{reasons.total()} of {len(predictions)} {dict(reasons)}; {sum(not p.unsure for p in predictions)} are sure"
    )
    return Result(
        f"called unlike the training data: {name}", 100 * reasons.total() / len(predictions), "%", beside=about
    )


def hard_throws(inputs):
    _, right = _judged(inputs.hard_throws(), _model_of(inputs.throws()))
    about = _in_turn(HARD_STORIES, right)
    yield Result("simulated bobbles and late drops right", 100 * right.mean(), "%", at_least=95, beside=about)


def other_place(inputs):
    predictions, right = _judged(inputs.other_places(), _model_of(inputs.one_place()))
    about = _in_turn([f"{place} {angle}" for place, angle in AWAY], right)
    yield Result("simulated, right in other places and angles", 100 * right.mean(), "%", at_least=95, beside=about)
    yield _called_unlike("the same throws", predictions)


def unfamiliar(inputs):
    with Project(inputs.hits()) as project:
        model = project.runs.folder(add_run(project).id) / MODEL_NAME
    yield _called_unlike("`phone-clips`, by a model of `hits`", _judged(inputs.marked("phone-clips"), model)[0])
    with Project(inputs.marked("catches")) as project:
        # There are no real drops. What is familiar does not depend on the labels, so every other clip is called one.
        edit(project, attempts_of(project)[::2], outcome=Outcome.DROP)
        run = add_run(project, split="5-fold")
        yield _called_unlike("`catches`, held out", list(project.runs.predictions(run.id).values()))
        model = project.runs.folder(run.id) / MODEL_NAME
    yield _called_unlike("`phone-clips`, by a model of `catches`", _judged(inputs.marked("phone-clips"), model)[0])


def real_suggestions(inputs):
    counts, listed = {}, inputs.onsets_s()
    with Project(inputs.hits(), writable=False) as project:
        for recording in project.recordings.by_id.values():
            source, listed_s = project.recordings.source(recording.id), listed[recording.name]
            found_s = source.index.times_s[every_contact(source, (recording.width, recording.height))]
            near = np.abs(found_s[:, None] - listed_s) <= 0.1 + 1e-9
            inside = (found_s >= min(listed_s) - 0.1) & (found_s <= max(listed_s) + 0.1)
            matched = near[linear_sum_assignment(near, maximize=True)].sum()
            counts[recording.id] = matched, len(listed_s), len(found_s), inside.sum()
        fresh = counts.keys() - development_recordings(project)
    for name, ids in (("all recordings", counts), ("recordings not used in its design", fresh)):
        matched, true, found, inside = np.sum([counts[id_] for id_ in ids], axis=0)
        about = f"precision {matched / found:.2f}, recall {matched / true:.2f}; "
        about += f"F1 {2 * matched / (true + inside):.3f} between each recording's first and last listed contact"
        yield Result(f"real contacts, F1, {name}", 2 * matched / (true + found), "", at_least=0.9, beside=about)


def _in_new_process(function, *arguments):
    """Its result, and the seconds that it took, starting Python included."""
    started = time.perf_counter()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result(), time.perf_counter() - started


def _train(root):
    train(root, "catch", {}, Progress())
    return peak_memory_mb(), f"{time.process_time():.0f} s of processor time, load {psutil.getloadavg()[0]:.1f}"


def _fused_uncached_s(root):
    """Its last stage alone, for the fewest epochs that early stopping allows, without validation."""
    from models.catch.audio import waveform
    from models.catch.video import vgg_features

    spec = MODELS["catch-fused"]
    settings = complete(spec.options, {})
    with Project(root, writable=False) as project:
        examples, learner = spec.examples(project, settings), spec.build(settings)
        windows = windows_of(project, examples.ids, examples.frames)
    for part in (learner._audio, learner._video):
        part.model = part.build()
    (model := learner.build()).compile("adam", learner.loss, jit_compile=False)

    def step(batch):
        pictures = [each for _, each in vgg_features(settings["frames"], settings["size"], "none", batch)]
        sound = np.stack([waveform(window) for window in batch])[..., None]
        model.train_on_batch([sound.astype("f"), np.stack(pictures).astype("f")], np.ones((len(batch), 1)))

    _, *steps_ms = (timed_ms(step, windows[n :: len(windows) // 3][: learner.batch_size]) for n in range(4))
    batches = len(splits_for(settings, examples)[0].train) * learner.copies / learner.batch_size
    return min(steps_ms) / 1000 * batches * (learner.patience + 1)


def _add_copies(project, attempts, frames_later):
    """More labels, each with a window that no cache holds."""
    copies = []
    for each in attempts:
        frame, times_s = each.key_frame + frames_later, project.recordings.index(each.recording).times_s
        copies.append(Attempt(each.recording, key_frame=frame, key_time_s=float(times_s[frame]), outcome=each.outcome))
    project.attempts.apply([Change(None, each) for each in copies], "Add", "benchmark")


def _cold(inputs):
    shutil.rmtree(inputs.folder / "cold", ignore_errors=True)
    return Project(inputs.hits("cold"))


def training(inputs):
    with _cold(inputs) as project:
        (_, about), cold_s = _in_new_process(_train, project.root)
        yield Result("training on 680 events from cold", cold_s, "s", at_most=300, beside=about)
        fused_s, _ = _in_new_process(_fused_uncached_s, project.root)
        about = f"it would take at least {fused_s / 3600:.1f} h"
        yield Result("faster than `catch-fused` without caches", fused_s / cold_s, "×", at_least=10, beside=about)
        _add_copies(project, attempts_of(project)[::34], 1)
        (_, about), again_s = _in_new_process(_train, project.root)
        yield Result("retraining after 20 new labels", again_s, "s", at_most=20, beside=about)


def following(inputs):
    """What an attempt costs where the athlete is followed, which `hits` has no call for."""
    shutil.rmtree(inputs.one_place() / "cache", ignore_errors=True)
    (_, about), cold_s = _in_new_process(_train, inputs.one_place())
    yield Result("training from cold, for each simulated throw", cold_s / ONE_PLACE_THROWS, "s", beside=about)


def memory(inputs):
    with _cold(inputs) as project:
        originals = attempts_of(project)
        for frames_later in (1, 2, 3):
            _add_copies(project, originals[: PAPER_ATTEMPTS - len(project.attempts.by_id)], frames_later)
        (peak_mb, about), _ = _in_new_process(_train, project.root)
        yield Result(f"peak memory at {len(project.attempts.by_id):,} attempts", peak_mb, "MB", 4000, beside=about)


def _explanations_s(root, run, ids):
    return [timed_ms(explain_item, root, run, id_, Progress()) / 1000 for id_ in ids]


def explanation(inputs):
    for name, root in (("`hits`", inputs.hits()), ("simulated throws", inputs.one_place())):
        with Project(root) as project:
            run = next((run for run in project.runs.all() if run.model == "catch"), None) or add_run(project)
            attempts = attempts_of(project)
        ids = [attempt.id for attempt in attempts[:: len(attempts) // 6][:6]]
        (_, *warm_s), whole_s = _in_new_process(_explanations_s, root, run, ids)
        about = f"slowest of {len(warm_s)}; the first, with its worker's start, takes {whole_s - sum(warm_s):.1f} s"
        yield Result(f"one explanation, {name}", max(warm_s), "s", at_most=5, beside=about)


def verdicts(inputs):
    from benchmarks.live_verdicts import verdict_delays

    return verdict_delays(inputs)


_PARTS = (
    accuracy,
    hard_throws,
    other_place,
    unfamiliar,
    real_suggestions,
    training,
    following,
    memory,
    explanation,
    verdicts,
)
PARTS = {part.__name__: part for part in _PARTS}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="holds hits and noise")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep projects and caches here for the next run")
    parser.add_argument("--paper", nargs="*", metavar="NAME=VALUE", help="train all four models, with these settings")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    parts = [PARTS[name] for name in arguments.parts] + [paper] * (arguments.paper is not None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch, TF_CPP_MIN_LOG_LEVEL="3")
        inputs = Inputs(arguments.data, (arguments.keep or Path(scratch)).absolute())
        inputs.settings = dict(pair.split("=") for pair in arguments.paper or ())
        print_table(result for part in parts or PARTS.values() for result in part(inputs))


if __name__ == "__main__":
    main()
