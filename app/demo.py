"""The demo is made in the background, so that each workspace fills while the user looks around."""

from collections.abc import Callable

from app.jobs.queue import Job, State
from app.operations.demo import make_demo
from app.train.model_jobs import ModelJobs
from app.workspace import Shell
from pipeline.demo import demo_root
from pipeline.labelling.searching import Request

_MADE = "demo made"


def is_demo(shell: Shell) -> bool:
    return shell.document.project.root == demo_root().resolve()


def complete_demo(shell: Shell, model_jobs: ModelJobs) -> str | None:
    """Go on from wherever an earlier start was closed. Return the workspace that fills first, if any does."""
    project = shell.document.project
    if project.settings.get(_MADE):
        return None

    def then(job: Job, step: Callable[[], None]) -> None:
        job.expendable = True
        job.ended.connect(lambda: step() if job.state is State.DONE else None)

    def train() -> None:
        trained = {run.model for run in project.runs.all()}
        if model := next((name for name in ("catch", "zone") if name not in trained), None):
            then(model_jobs.train(model, {}), train)
            return
        project.settings.set(_MADE, True)
        model_jobs.suggest(Request())
        shell.say("The demo is ready. File ▸ New project starts your own.")

    then(shell.start(make_demo(shell.editor)), train)
    return "replay"
