"""A run's models are kept in memory by a worker that is asked about them again and again."""

from functools import lru_cache
from pathlib import Path

from models.learner import Learner
from models.model_file import SavedModel, load_model
from pipeline.store.project import Project
from pipeline.store.runs import MODEL_NAME, Run


@lru_cache(maxsize=3)
def _load(path: Path, _changed_ns: int) -> tuple[SavedModel, Learner]:
    return load_model(path)


def model_at(path: Path) -> tuple[SavedModel, Learner]:
    return _load(path, path.stat().st_mtime_ns)


def model_of(project: Project, run: Run) -> tuple[SavedModel, Learner]:
    """Return the run's final model, which was refitted on every labelled example."""
    return model_at(project.runs.folder(run.id) / MODEL_NAME)


def sliding_run(project: Project, simulated: bool) -> Run | None:
    """Return the newest run that was trained on sliding windows."""
    runs = (run for run in reversed(project.runs.all()) if run.model == "zone" and run.simulated == simulated)
    return next((run for run in runs if project.runs.settings(run.id).get("windows") == "sliding"), None)
