"""An explanation says why a model judged an attempt as it did: by sound and picture, moment and region."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from models.catch.attempt_windows import windows_of
from models.catch.masks import EVERYTHING, MOMENTS, REGIONS, Explainable, Shown
from models.shapley import attribute
from pipeline.catch.attempts import Attempt
from pipeline.catch.windows import Window
from pipeline.errors import FileError
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import CATCHES

_MOMENT_EVALUATIONS = 160
_REGION_EVALUATIONS = 100


@dataclass(frozen=True, eq=False)
class CatchExplanation:
    """An explanation holds one attempt's SHAP values, in probability of a catch.

    `base`, `sound` and `picture` add up to `probability`.
    """

    probability: float
    base: float
    """This is the probability for what it is compared with."""
    sound: np.ndarray
    """The sound has a value for each of the MOMENTS."""
    picture: np.ndarray
    """The picture has a value for each of the MOMENTS."""
    regions: np.ndarray
    """The array has the shape REGIONS. With the sound as one further group, they too add up from `base`."""
    compared_with: str = "a still, silent window"

    @property
    def shares(self) -> dict[str, float]:
        return {"Sound": float(np.abs(self.sound).sum()), "Picture": float(np.abs(self.picture).sum())}

    @property
    def headline(self) -> str:
        sound, picture = (points(values.sum()) for values in (self.sound, self.picture))
        return f"Chance of a catch {self.probability:.0%}: sound {sound}, picture {picture}"

    @property
    def start(self) -> str:
        return f"Points count from {self.base:.0%} for {self.compared_with}"

    def __str__(self) -> str:
        return f"{self.headline}. {self.start}."


def points(value: float) -> str:
    return f"{round(100 * value):+}".replace("-", "−")


def explain_attempt(project: Project, run: Run, model: Explainable, attempt: Attempt, frame: int) -> CatchExplanation:
    """Compare it with an attempt that the run calls the other way: a still, silent window looks like a held ball."""
    [window] = windows_of(project, [attempt.id], [frame])
    positive = model.judge(window)([EVERYTHING])[0] >= model.threshold
    for other in _opposites(project, run, attempt, positive):
        with suppress(FileError):  # its file may be on a drive that is not here
            explanation = explain_catch(model, window, *windows_of(project, [other.item], [other.frame]))
            name = project.recordings.by_id[project.attempts.by_id[other.item].recording].name
            about = f"a clear {CATCHES.classes[other.positive]} ({name}, frame {other.frame})"
            return replace(explanation, compared_with=about)
    return explain_catch(model, window)


def _opposites(project: Project, run: Run, attempt: Attempt, positive: bool) -> list[Prediction]:
    """Those filmed most like `attempt` come first, and among them the surest."""
    attempts, recordings = project.attempts.by_id, project.recordings.by_id
    own, ranked = recordings[attempt.recording], []
    for each in project.runs.predictions(run.id).values():
        other = attempts.get(each.item)
        if other is None or other is attempt or each.positive == positive or each.unsure:
            continue
        if (filmed := recordings[other.recording]).has_sound == own.has_sound:
            likeness = filmed.id == own.id, filmed.session == own.session, other.background == attempt.background
            ranked.append(((*likeness, each.confidence), each))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def explain_catch(model: Explainable, window: Window, other: Window | None = None) -> CatchExplanation:
    judge, always = model.judge(window, other), EVERYTHING.sound
    heard = MOMENTS if window.source.sound else 0  # sampling would give silence a share by chance

    def by_moment(rows: np.ndarray) -> np.ndarray:
        return judge([Shown(row[MOMENTS:] if heard else always, row[:MOMENTS], EVERYTHING.regions) for row in rows])

    def by_region(rows: np.ndarray) -> np.ndarray:
        return judge([Shown(always & row[0], always, row[1:].reshape(REGIONS)) for row in rows])

    base, moments = attribute(by_moment, MOMENTS + heard, _MOMENT_EVALUATIONS)
    picture, sound = np.pad(moments, (0, MOMENTS - heard)).reshape(2, MOMENTS)
    _, regions = attribute(by_region, 1 + EVERYTHING.regions.size, _REGION_EVALUATIONS)
    return CatchExplanation(base + moments.sum(), base, sound, picture, regions[1:].reshape(REGIONS))
