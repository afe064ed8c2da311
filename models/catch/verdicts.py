"""Judging a fresh take: its key frame and, if there is a model for it, catch or drop."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.catalogue import MODELS
from models.examples import UNLABELLED, Examples
from models.loaded import model_of
from pipeline.catch.suggesting import Suggested, suggest_for
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport


@dataclass(frozen=True)
class Verdict:
    suggested: Suggested
    run: Run | None = None
    prediction: Prediction | None = None

    def store(self, project: Project) -> None:
        """Unless the attempt was deleted while it was being judged."""
        if all(suggestion.attempt in project.attempts.by_id for suggestion in self.suggested.suggestions):
            self.suggested.store(project)
            if self.run and self.prediction:
                project.runs.show_predictions(self.run, [self.prediction])


def warm_up(root: Path, _: Progress) -> None:
    """Load now what the first verdict would wait for."""
    import pipeline.catch.contacts  # noqa: F401

    with Project(root, writable=False) as project:
        for run in filter(None, (project.runs.fitting(Sport.CATCH, simulated) for simulated in (True, False))):
            model_of(project, run)


def judge_take(root: Path, attempt_id: str, _: Progress) -> Verdict:
    with Project(root, writable=False) as project:
        attempt = project.attempts.by_id[attempt_id]
        recording = project.recordings.by_id[attempt.recording]
        suggested, run = (
            suggest_for(project, recording, [attempt]),
            project.runs.fitting(Sport.CATCH, bool(recording.simulated)),
        )
        frame = suggested.suggestions[0].frame if suggested.suggestions else attempt.key_frame
        if run is None or frame is None or (MODELS[run.model].needs == "sound" and not recording.has_sound):
            return Verdict(suggested)
        learner, row = model_of(project, run)[1], np.zeros(1, int)
        examples = Examples([attempt_id], [frame], np.array([UNLABELLED]), [""], "", run.simulated)
        inputs = learner.inputs(project, examples, Progress())
    [probability], [subclasses] = learner.predict(inputs, row).tolist(), learner.predict_subclasses(inputs, row)
    positive = probability >= learner.threshold
    return Verdict(suggested, run, Prediction(attempt_id, frame, probability, Basis.NEW, positive, subclasses))
