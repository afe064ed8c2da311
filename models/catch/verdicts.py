"""A fresh take is given its key frame here, and a verdict: a model's if one fits, or else the untrained one."""

import tempfile
from functools import lru_cache
from pathlib import Path

import numpy as np

from models.catalogue import MODELS, Need
from models.catch.default import CatchModel
from models.catch.masks import Explainable
from models.catch.views import HeadStart
from models.examples import UNLABELLED, Examples
from models.learner import Learner
from models.loaded import model_of
from models.prediction import fresh_predictions
from pipeline.catch.attempts import WINDOW_AFTER_S, box_in
from pipeline.catch.throw_search import arrived_by_s, frames_of_take, throw_of_take
from pipeline.catch.throws import Fate, Hints
from pipeline.catch.windows import Window, window_at
from pipeline.errors import SidelineError
from pipeline.labelling.searching import Search
from pipeline.labelling.suggesting import Found, JudgedTake, Suggested
from pipeline.media.index import Source
from pipeline.progress import Progress
from pipeline.rig.growing_take import GrowingTake
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run
from pipeline.store.searches import Sought
from pipeline.tasks import CATCHES
from pipeline.vision.scene import load_networks

_TAKES_AT_ONCE = 2  # the next ball may leave before a take is filed


def warm_up(root: Path, _: Progress) -> None:
    """Load now what the first verdict would wait for."""
    load_networks()
    with Project(root, writable=False) as project:
        for run in filter(None, (project.runs.fitting(CATCHES.sport, simulated) for simulated in (True, False))):
            model_of(project, run)


@lru_cache(maxsize=_TAKES_AT_ONCE)
def _head_start_on(_attempt_id: str) -> HeadStart:
    """What was read of a take while it grew still serves when it is filed."""
    return HeadStart()


def _can_judge(run: Run, source: Source) -> bool:
    return source.sound is not None or MODELS[run.model].needs is not Need.SOUND


def _verdict(learner: Learner, run: Run, attempt_id: str, window: Window) -> Prediction:
    """This is the one way to an early and to a final verdict, so that both say the same of the same frame."""
    if not isinstance(learner, Explainable):
        raise SidelineError(f"{run.model} cannot give live verdicts")
    if isinstance(learner, CatchModel):
        inputs: object = learner.inputs_of(window, _head_start_on(attempt_id))
    else:
        inputs = learner.inputs_of(window)
    example = Examples([attempt_id], [window.key_frame], np.array([UNLABELLED]), [""], "", run.simulated)
    [prediction] = fresh_predictions(learner, inputs, example)
    return prediction


def judge_growing_take(root: Path, run: Run | None, attempt_id: str, _: Progress) -> Prediction | Fate | None:
    """Watch it as it is written, and judge it as soon as its window is on disk.

    Return None if the take ends first: `judge_take` has the last word anyway.
    """
    with Project(root, writable=False) as project:
        if attempt_id in project.attempts.by_id or (take := GrowingTake.find(root, attempt_id)) is None:
            return None
        learner = model_of(project, run)[1] if run else None
    thrown, area, head_start = take.pending.thrown, take.pending.receiver_area, _head_start_on(attempt_id)
    frame, watcher = None, head_start.watcher
    with tempfile.TemporaryDirectory() as folder:
        for source, size in take.copies(Path(folder)):
            hints, times_s = Hints(thrown, box_in(area, size) if area else None), source.index.times_s
            if frame is None and times_s[-1] >= arrived_by_s(thrown, source.index):
                frame = throw_of_take(source, size, hints, watcher).frame
            window = None if frame is None else Window(source, frame, attempt_id, size)
            if window and times_s[-1] >= window.key_time_s + WINDOW_AFTER_S:
                if run and learner and _can_judge(run, source):
                    return _verdict(learner, run, attempt_id, window)
                return throw_of_take(source, size, hints, watcher).fate
            watcher.look_ahead(source, size, frames_of_take(thrown, source.index))
            if window and isinstance(learner, CatchModel):
                learner.look_ahead(window, head_start)
    return None


def judge_take(root: Path, attempt_id: str, _: Progress) -> JudgedTake:
    """Judge a take that is filed. One that has been deleted meanwhile gets an empty verdict."""
    with Project(root, writable=False) as project:
        if (attempt := project.attempts.by_id.get(attempt_id)) is None:
            return JudgedTake(Suggested())
        recording, source = project.recordings.by_id[attempt.recording], project.recordings.source(attempt.recording)
        suggested, frame = Suggested(), attempt.key_frame
        if frame is None:
            search = Search.of(project, recording, [attempt], Sought.THROW)
            throw = throw_of_take(source, recording.size, search.hints, _head_start_on(attempt_id).watcher)
            suggested, frame = Suggested([Found(search.searched, [throw])]), throw.frame
        run = project.runs.fitting(CATCHES.sport, bool(recording.simulated))
        if run is None or not _can_judge(run, source):
            return JudgedTake(suggested)
        _saved, learner = model_of(project, run)
    return JudgedTake(suggested, run, _verdict(learner, run, attempt_id, window_at(recording, source, frame)))
