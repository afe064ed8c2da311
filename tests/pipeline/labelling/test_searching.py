from concurrent.futures import CancelledError

import pytest

from pipeline.labelling.searching import Search
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.searches import Sought
from tests.support.sightings import still_recordings


def test_the_search_of_a_long_recording_reports_as_it_goes_and_can_be_cancelled_there(tmp_path_factory):
    class Cancelling(Progress):
        def report(self, fraction, text):
            raise CancelledError(fraction)

    with Project(still_recordings(tmp_path_factory)) as project:
        search = Search.of(project, project.recordings.named("long.mp4"), [], Sought.THROW)
    with pytest.raises(CancelledError) as cancelled:
        search.run(Cancelling())
    assert 0 < cancelled.value.args[0] < 0.3
