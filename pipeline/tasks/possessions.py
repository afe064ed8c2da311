"""The task of telling whether a possession reaches the final quarter."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.soccer.possessions import EPSILON_S, Possession, Protocol, Rules
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.tasks.task import Task, Whereabouts

_NAMELESS_TEAMS = ("home", "away")


class PossessionTask(Task[Possession]):
    """Does the possession succeed? What counts as a success depends on the protocol that a run was trained for."""

    sport = Sport.SOCCER
    classes = ("failure", "success")
    chance_name = "success"
    facets = ("team", "match")

    def rules_of(self, project: Project, run_id: str) -> Rules:
        """Return the project's rules, with the run's own protocol and window."""
        rules, settings = project.matches.rules, project.runs.settings(run_id)
        protocol = Protocol(str(settings.get("protocol", rules.protocol)))
        return replace(rules, protocol=protocol, window_s=float(settings.get("window_s", rules.window_s)))

    def find(self, project: Project, run_id: str, item_id: str) -> Possession | None:
        return project.matches.possession(item_id, self.rules_of(project, run_id))

    def items(self, project: Project, run_id: str) -> Iterator[tuple[str, Possession]]:
        rules = self.rules_of(project, run_id)
        for match_id in project.matches.by_id:
            yield from project.matches.possessions(match_id, rules).items()

    def stands(self, project: Project, item: Possession, prediction: Prediction) -> bool:
        """It stands while the model would be shown the same window of the same attack."""
        window_s = float(project.runs.settings(prediction.run).get("window_s", 0))
        return prediction.frame == item.stamp and item.duration_s >= window_s - EPSILON_S

    def label_name(self, item: Possession) -> str | None:
        return None if item.success is None else self.classes[item.success]

    def whereabouts(self, project: Project, item: Possession) -> Whereabouts:
        return Whereabouts(project.matches.by_id[item.span.match].name, item.span.period, item.start_s)

    def facet_values(self, project: Project, item: Possession) -> dict[str, tuple[str, ...]]:
        match = project.matches.by_id[item.span.match]
        team = project.matches.file(match.id).facts.teams[item.span.team]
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

    def verdict_in_list(self, project: Project, prediction: Prediction) -> str:
        """Return the verdict, with its protocol if the outcomes that it is listed beside follow the other one."""
        protocol = self.rules_of(project, prediction.run).protocol
        verdict = self.verdict(prediction)
        return verdict if protocol is project.matches.rules.protocol else f"{protocol}: {verdict}"
