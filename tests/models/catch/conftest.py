import pytest

from pipeline.store.project import Project
from tests.support.throws import trained_throws


@pytest.fixture
def throws(tmp_path_factory):
    with Project(trained_throws(tmp_path_factory)) as project:
        yield project
