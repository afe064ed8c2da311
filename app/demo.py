"""Making the demo in the background, so that each workspace fills while the user looks around."""

from collections.abc import Callable

from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane, State
from app.train.model_jobs import ModelJobs
from app.workspace import Shell
from pipeline.demo import demo_root, make_demo
from pipeline.rig.takes import Take
from pipeline.soccer.importing import ImportedMatch

_MADE = "demo made"


def is_demo(shell: Shell) -> bool:
    return shell.document.project.root == demo_root().resolve()


def complete_demo(shell: Shell, model_jobs: ModelJobs) -> str | None:
    """Goes on from wherever an earlier start was closed. Returns the workspace that fills first, if any does."""
    document, project = shell.document, shell.document.project
    if project.settings.get(_MADE):
        return None

    def store(part: Take | ImportedMatch) -> None:
        if isinstance(part, Take):
            document.file_take(part)
        else:
            part.store(project)
            document.matches_changed.emit()

    def then(job: Job, step: Callable[[], None]) -> None:
        job.expendable = True
        job.ended.connect(lambda: step() if job.state is State.DONE else None)

    def train() -> None:
        trained = {run.model for run in project.runs.all()}
        if model := next((name for name in ("catch", "zone") if name not in trained), None):
            then(model_jobs.train(model, {}), train)
            return
        project.settings.set(_MADE, True)
        shell.actions["suggest"].trigger()
        shell.say("The demo is ready. File ▸ New project starts your own.")

    process = JobProcess(make_demo, project.root)
    then(shell.jobs.add(Job("Make the demo", Lane.FILES, process, lambda _: None, store)), train)
    return "replay"
