"""The possession task tells whether a possession reaches the final quarter."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pipeline.errors import FileError
from pipeline.soccer.possessions import EPSILON_S, Possession, Protocol, Rules, match_of
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.tasks.task import Task, Whereabouts

_NAMELESS_TEAMS = ("home", "away")


def window_id(possession_id: str, offset_s: float) -> str:
    """Return the id of the window that starts so many seconds into a possession."""
    return f"{possession_id}@{offset_s:g}"


def split_id(example_id: str) -> tuple[str, float]:
    """Return the possession's id, and how many seconds into it the window starts."""
    possession_id, _, offset = example_id.partition("@")
    try:
        return possession_id, float(offset or 0)
    except ValueError:
        return example_id, 0


class PossessionTask(Task[Possession]):
    """This task asks whether a possession succeeds.

    What counts as a success depends on the protocol that a run was trained for.
    """

    sport = Sport.SOCCER
    classes = ("failure", "success")
    chance_name = "success"
    facets = ("team", "match")

    def rules_of(self, project: Project, run_id: str) -> Rules:
        """Return the project's rules, with the run's own protocol and window."""
        rules, settings = project.matches.rules, project.runs.settings(run_id)
        protocol = Protocol(str(settings.get("protocol", rules.protocol)))
        return replace(rules, protocol=protocol, window_s=float(settings.get("window_s", rules.window_s)))

    def item_id(self, example_id: str) -> str:
        possession_id, _ = split_id(example_id)
        return possession_id

    def find(self, project: Project, run_id: str, item_id: str) -> Possession | None:
        """A possession whose match cannot be read is as good as gone."""
        with suppress(FileError):
            return project.matches.possession(self.item_id(item_id), self.rules_of(project, run_id))
        return None

    def items(self, project: Project, run_id: str, passed_over: list[str]) -> Iterator[tuple[str, Possession]]:
        for _, possessions in project.matches.readable(passed_over, self.rules_of(project, run_id)):
            yield from possessions.items()

    def stands(self, project: Project, item: Possession, prediction: Prediction) -> bool:
        """It stands while the model would be shown the same window of the same attack."""
        attack_then = prediction.frame, prediction.team, prediction.direction
        attack_now = item.span.first, item.span.team, item.direction
        _, offset_s = split_id(prediction.item)
        window_end_s = offset_s + float(project.runs.settings(prediction.run).get("window_s", 0))
        return attack_then == attack_now and window_end_s <= item.duration_s + 2 * EPSILON_S

    def label_name(self, item: Possession) -> str | None:
        return None if item.success is None else self.classes[item.success]

    def whereabouts(self, project: Project, item: Possession, prediction: Prediction) -> Whereabouts:
        match, (_, offset_s) = project.matches.by_id[item.span.match], split_id(prediction.item)
        return Whereabouts(match.name, item.span.period, item.start_s + offset_s, match.simulated)

    def facet_values(self, project: Project, prediction: Prediction) -> dict[str, tuple[str, ...]]:
        match = project.matches.by_id.get(match_of(prediction.item))
        if match is None or prediction.team is None:
            return {}
        team = project.matches.file(match.id).facts.teams[prediction.team]
        if team.lower() in _NAMELESS_TEAMS:
            team = f"{match.name}: {team}"
        return {"match": (match.name,), "team": (team,)}

    def adopt(self, project: Project, run: Run) -> None:
        protocol = self.rules_of(project, run.id).protocol
        if protocol is not project.matches.rules.protocol:
            project.matches.rules = replace(project.matches.rules, protocol=protocol)

    def surprise(self, project: Project, prediction: Prediction) -> float | None:
        """Return how far the chance was from what happened, under the protocol that the prediction was made for."""
        possession = self.find(project, prediction.run, prediction.item)
        if possession is None or possession.success is None:
            return None
        return abs(possession.success - prediction.probability)

    def verdict_in_list(self, project: Project, prediction: Prediction, listed_by: Rules) -> str:
        """Return the verdict, with its protocol if the outcomes that it is listed beside follow the other one."""
        protocol = self.rules_of(project, prediction.run).protocol
        verdict = self.verdict(prediction)
        return verdict if protocol is listed_by.protocol else f"{protocol}: {verdict}"
