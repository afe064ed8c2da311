"""A run's model, kept in memory by a worker that is asked about it again and again."""

from functools import lru_cache
from pathlib import Path

from models.learner import Learner
from models.model_file import MODEL_NAME, SavedModel, load_model
from pipeline.store.project import Project
from pipeline.store.runs import Run


@lru_cache(maxsize=3)
def _load(path: Path, _changed_ns: int) -> tuple[SavedModel, Learner]:
    return load_model(path)


def model_of(project: Project, run: Run) -> tuple[SavedModel, Learner]:
    path = project.runs.folder(run.id) / MODEL_NAME
    return _load(path, path.stat().st_mtime_ns)
