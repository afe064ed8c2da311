from configparser import ConfigParser
from pathlib import Path

import platformdirs
import pytest

from tests.support.user import wait_until


@pytest.mark.slow
def test_the_first_start_makes_a_demo_with_something_in_every_workspace(window):
    user = window()
    assert user.window.jobs.active[0].title == "Make the demo"
    user.wait_for_jobs(280)
    project = user.project
    assert [match.simulated for match in project.matches.by_id.values()] == [False, True]
    assert {run.model: run.simulated for run in project.runs.all()} == {"catch": True, "zone": False}
    waiting = [attempt for attempt in project.attempts.by_id.values() if not attempt.labelled]
    assert waiting
    assert all(project.suggestions.pending(attempt) for attempt in waiting)
    wait_until(lambda: user.workspace.stage.passage)
    user.press("Ctrl+5")
    assert len(user.workspace.models.runs.keys) == 2
    user.press("Ctrl+1")
    wait_until(lambda: user.workspace.live.picture is not None)
    assert not user.messages


def test_the_desktop_entry_starts_the_installed_command_and_has_its_icon(cli):
    cli("desktop")
    home, entry = platformdirs.user_data_path(), ConfigParser(interpolation=None)
    entry.read(home / "applications" / "sideline.desktop")
    assert Path(entry["Desktop Entry"]["Exec"].split('"')[1]).is_file()
    assert list(home.glob(f"icons/**/{entry['Desktop Entry']['Icon']}.svg"))
