import pytest

from pipeline.store.project import Project
from tests.support.projects import add_clips


@pytest.fixture
def ours(project, practice):
    """Open, with take0.mp4 to take2.mp4 and no labels."""
    add_clips(project, *(practice / f"take{n}.mp4" for n in range(3)))
    return project


@pytest.fixture
def theirs(tmp_path):
    with Project(tmp_path / "theirs", create=True) as opened:
        yield opened
