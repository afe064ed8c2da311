"""Judging a fresh take: its key frame and, if there is a model for it, catch or drop."""

import tempfile
from pathlib import Path
from typing import cast

import numpy as np

from models.catalogue import MODELS
from models.catch.masks import EVERYTHING, Explainable
from models.examples import UNLABELLED, Examples
from models.loaded import model_of
from pipeline.catch.attempts import WINDOW_AFTER_S, Recording
from pipeline.catch.contacts import first_touch
from pipeline.catch.suggesting import Search, Suggested, Verdict
from pipeline.catch.windows import window_at
from pipeline.progress import Progress
from pipeline.rig.growing_take import GrowingTake
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport

_SEARCH_AFTER_S = 0.6
"""From the ball's expected arrival. The key frame is then known before its window ends."""


def warm_up(root: Path, _: Progress) -> None:
    """Load now what the first verdict would wait for."""
    with Project(root, writable=False) as project:
        for run in filter(None, (project.runs.fitting(Sport.CATCH, simulated) for simulated in (True, False))):
            model_of(project, run)


def _can_judge(run: Run, recording: Recording) -> bool:
    return recording.has_sound or MODELS[run.model].needs != "sound"


def judge_growing_take(root: Path, run: Run, attempt_id: str, _: Progress) -> Prediction | None:
    """As soon as its window is on disk. None if the take ends first: `judge_take` has the last word in any case."""
    with Project(root, writable=False) as project:
        if attempt_id in project.attempts.by_id or (take := GrowingTake.find(root, attempt_id)) is None:
            return None
        model, thrown = cast(Explainable, model_of(project, run)[1]), take.slip.thrown
    with tempfile.TemporaryDirectory() as folder:
        if not (copy := take.copy_of((thrown.release_s or 0) + thrown.flight_s + _SEARCH_AFTER_S, Path(folder))):
            return None
        recording, source = copy
        frame = first_touch(source, (recording.width, recording.height), thrown)
        copy = take.copy_of(source.index.times_s[frame] + WINDOW_AFTER_S, Path(folder))
        if not (copy and _can_judge(run, recording)):
            return None
        [probability] = model.judge(window_at(*copy, frame))([EVERYTHING]).tolist()
    return Prediction(attempt_id, frame, probability, Basis.NEW, probability >= model.threshold)


def judge_take(root: Path, attempt_id: str, _: Progress) -> Verdict:
    with Project(root, writable=False) as project:
        attempt = project.attempts.by_id[attempt_id]
        recording = project.recordings.by_id[attempt.recording]
        suggested = Suggested(Search(recording, [attempt], project.recordings.source(recording.id)).run())
        run = project.runs.fitting(Sport.CATCH, bool(recording.simulated))
        frame = suggested.suggestions[0].frame if suggested.suggestions else attempt.key_frame
        if run is None or frame is None or not _can_judge(run, recording):
            return Verdict(suggested)
        learner, row = model_of(project, run)[1], np.zeros(1, int)
        examples = Examples([attempt_id], [frame], np.array([UNLABELLED]), [""], "", run.simulated)
        inputs = learner.inputs(project, examples, Progress())
    [probability], [subclasses] = learner.predict(inputs, row).tolist(), learner.predict_subclasses(inputs, row)
    positive = probability >= learner.threshold
    return Verdict(suggested, run, Prediction(attempt_id, frame, probability, Basis.NEW, positive, subclasses))
