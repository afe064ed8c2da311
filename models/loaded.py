"""A run's model, kept in memory by a worker that is asked about it again and again."""

from functools import lru_cache
from pathlib import Path

from models.learner import Learner
from models.model_file import MODEL_NAME, SavedModel, load_model, read_settings
from pipeline.store.project import Project
from pipeline.store.runs import Run


@lru_cache(maxsize=3)
def _load(path: Path, _changed_ns: int) -> tuple[SavedModel, Learner]:
    return load_model(path)


def model_of(project: Project, run: Run) -> tuple[SavedModel, Learner]:
    path = project.runs.folder(run.id) / MODEL_NAME
    return _load(path, path.stat().st_mtime_ns)


def sliding_run(project: Project, simulated: bool) -> Run | None:
    """The newest that was trained on sliding windows."""
    runs = (run for run in reversed(project.runs.all()) if run.model == "zone" and run.simulated == simulated)
    return next(
        (r for r in runs if read_settings(project.runs.folder(r.id) / MODEL_NAME).get("windows") == "sliding"), None
    )
