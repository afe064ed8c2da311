import shutil

import pytest

from pipeline.store.project import Project
from tests.support.matches import add_simulated
from tests.support.zones import trained


@pytest.fixture(scope="session")
def _league(tmp_path_factory):
    with Project(tmp_path_factory.mktemp("league") / "project", create=True) as project:
        for seed in (1, 2, 3):
            add_simulated(project, seed, half_s=600)
        trained(project, "zone", rounds=5)
    return project.root


@pytest.fixture
def league(_league, tmp_path):
    """Three simulated matches, and a run of `zone` in use."""
    with Project(shutil.copytree(_league, tmp_path / "league")) as project:
        yield project


@pytest.fixture
def run(league):
    return league.runs.choose(None)
