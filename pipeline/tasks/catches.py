"""The catch task tells catches from drops."""

from collections.abc import Iterator

from pipeline.catch.attempts import Attempt
from pipeline.store.ordering import in_order
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Sport
from pipeline.tasks.task import Task, Whereabouts

NUDGE_FRAMES = 3
"""A prediction outlasts a correction of the key frame by this much, which the models tolerate."""


class CatchTask(Task[Attempt]):
    """This task asks whether the ball was caught. Its items are attempts."""

    sport = Sport.CATCH
    classes = ("drop", "catch")
    chance_name = "a catch"
    facets = ("athlete", "subclass", "location", "background", "session")

    def find(self, project: Project, run_id: str, item_id: str) -> Attempt | None:
        return project.attempts.by_id.get(item_id)

    def items(self, project: Project, run_id: str, passed_over: list[str]) -> Iterator[tuple[str, Attempt]]:
        return ((attempt.id, attempt) for attempt in in_order(project, project.attempts.by_id.values()))

    def stands(self, project: Project, item: Attempt, prediction: Prediction) -> bool:
        frame = project.suggestions.frame(item)
        return frame is not None and abs(prediction.frame - frame) <= NUDGE_FRAMES

    def label_name(self, item: Attempt) -> str | None:
        return str(item.outcome) if item.outcome else None

    def whereabouts(self, project: Project, item: Attempt, prediction: Prediction) -> Whereabouts:
        recording = project.recordings.by_id[item.recording]
        return Whereabouts(recording.name, None, project.suggestions.time_s(item), bool(recording.simulated))

    def facet_values(self, project: Project, prediction: Prediction) -> dict[str, tuple[str, ...]]:
        if (item := project.attempts.by_id.get(prediction.item)) is None:
            return {}
        return {
            "athlete": (item.athlete,),
            "subclass": item.subclasses,
            "location": (item.location,),
            "background": (item.background,),
            "session": (project.recordings.by_id[item.recording].session,),
        }
