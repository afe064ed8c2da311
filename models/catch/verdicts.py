"""A fresh take is given its key frame here and, if there is a model for it, a verdict of catch or drop."""

import tempfile
from pathlib import Path

import numpy as np

from models.catalogue import MODELS, Need
from models.catch.masks import Explainable
from models.examples import UNLABELLED, Examples
from models.learner import Learner
from models.loaded import model_of
from models.prediction import fresh_predictions
from pipeline.catch.attempts import WINDOW_AFTER_S, Recording
from pipeline.catch.contacts import first_touch
from pipeline.catch.windows import Window, window_at
from pipeline.errors import SidelineError
from pipeline.labelling.searching import Search
from pipeline.labelling.suggesting import JudgedTake, Suggested
from pipeline.progress import Progress
from pipeline.rig.growing_take import GrowingTake
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run
from pipeline.store.searches import Sought
from pipeline.tasks import CATCHES

_SEARCH_AFTER_S = 0.6
"""The search goes on so long from the ball's expected arrival. The key frame is then known before its window ends."""


def warm_up(root: Path, _: Progress) -> None:
    """Load now what the first verdict would wait for."""
    with Project(root, writable=False) as project:
        for run in filter(None, (project.runs.fitting(CATCHES.sport, simulated) for simulated in (True, False))):
            model_of(project, run)


def _can_judge(run: Run, recording: Recording) -> bool:
    return recording.has_sound or MODELS[run.model].needs is not Need.SOUND


def _verdict(learner: Learner, run: Run, attempt_id: str, window: Window) -> Prediction:
    """This is the one way to an early and to a final verdict, so that both say the same of the same frame."""
    if not isinstance(learner, Explainable):
        raise SidelineError(f"{run.model} cannot give live verdicts")
    example = Examples([attempt_id], [window.key_frame], np.array([UNLABELLED]), [""], "", run.simulated)
    [prediction] = fresh_predictions(learner, learner.inputs_of(window), example)
    return prediction


def judge_growing_take(root: Path, run: Run, attempt_id: str, _: Progress) -> Prediction | None:
    """Judge it as soon as its window is on disk. None if the take ends first: `judge_take` has the last word anyway."""
    with Project(root, writable=False) as project:
        if attempt_id in project.attempts.by_id or (take := GrowingTake.find(root, attempt_id)) is None:
            return None
        _saved, learner = model_of(project, run)
    thrown = take.pending.thrown
    with tempfile.TemporaryDirectory() as folder:
        if not (copy := take.copy_of((thrown.release_s or 0) + thrown.flight_s + _SEARCH_AFTER_S, Path(folder))):
            return None
        recording, source = copy
        frame = first_touch(source, (recording.width, recording.height), thrown)
        copy = take.copy_of(source.index.times_s[frame] + WINDOW_AFTER_S, Path(folder))
        if not (copy and _can_judge(run, recording)):
            return None
        return _verdict(learner, run, attempt_id, window_at(*copy, frame))


def judge_take(root: Path, attempt_id: str, progress: Progress) -> JudgedTake:
    """Judge a take that is filed. One that has been deleted meanwhile gets an empty verdict."""
    with Project(root, writable=False) as project:
        if (attempt := project.attempts.by_id.get(attempt_id)) is None:
            return JudgedTake(Suggested())
        recording, source = project.recordings.by_id[attempt.recording], project.recordings.source(attempt.recording)
        suggested, frame = Suggested(), attempt.key_frame
        if frame is None:
            suggested = Search.of(project, recording, [attempt], Sought.THROW).run(progress)
            frame = next((throw.frame for found in suggested.found for throw in found.throws), None)
        run = project.runs.fitting(CATCHES.sport, bool(recording.simulated))
        if run is None or frame is None or not _can_judge(run, recording):
            return JudgedTake(suggested)
        _saved, learner = model_of(project, run)
    return JudgedTake(suggested, run, _verdict(learner, run, attempt_id, window_at(recording, source, frame)))
