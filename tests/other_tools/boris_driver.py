"""This drives BORIS's own window. It runs in BORIS's environment, as `python boris_driver.py PROJECT.boris FOLDER`.

It saves the picture that BORIS shows for each event. Then it gives each observation a time offset, marks new events
as a user would and saves their pictures. Last, it saves the project and makes both of BORIS's exports.
"""

import faulthandler
import json
import locale
import sys
import time
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

project_path, folder = map(Path, sys.argv[1:])
del sys.argv[1:]  # BORIS reads the command line as it is imported

from boris import config, core, export_events, observation_operations, project_functions, write_event  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

GIVE_UP_AFTER_S = 120
OFFSET_S = Decimal(100)
MARKED_AT_SHARES = (0.35, 0.6, 0.9)


def wait(seconds):
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        app.processEvents()
        time.sleep(0.005)


def save_picture(name):
    wait(0.1)
    player = window.dw_player[0].player
    while player.seeking:
        wait(0.02)
    player.screenshot_to_file(str(folder / f"{name}.png"), includes="video")
    return f"{name}.png"


def visit(name, observation):
    assert not observation_operations.load_observation(window, obs_id=name, mode=config.OBS_START)
    wait(0.5)
    shown, marked = [], []
    for row in range(len(observation["events"])):
        window.tv_events.selectRow(row)
        window.tv_events_doubleClicked()
        shown.append(save_picture(f"{name} shown {row}"))
    observation["events"].clear()
    observation["time offset"] = OFFSET_S
    point_event = {**window.pj[config.ETHOGRAM]["1"], "modifiers": {}, "subject": "07"}
    for share in MARKED_AT_SHARES:
        window.seek_mediaplayer(Decimal(window.dw_player[0].player.duration * share))
        marked.append(save_picture(f"{name} marked {share}"))
        assert not write_event.write_event(window, point_event, window.getLaps())
    observation_operations.close_observation(window)
    return {"shown": shown, "marked": marked}


def export(prefix, kind, ending):
    """Answer the dialogs of File ▸ Export events with every observation, subject and behavior."""
    chosen = {
        config.SELECTED_SUBJECTS: [subject["name"] for subject in window.pj[config.SUBJECTS].values()],
        config.SELECTED_BEHAVIORS: [behavior["code"] for behavior in window.pj[config.ETHOGRAM].values()],
        "time": config.TIME_EVENTS,
    }
    (out := folder / f"{prefix} tabular {ending}").mkdir()
    aggregated = str(folder / f"{prefix} aggregated.{ending}")
    with (
        patch("boris.select_observations.select_observations2", return_value=("", list(window.pj["observations"]))),
        patch("boris.select_subj_behav.choose_obs_subj_behav_category", return_value=chosen),
        patch("boris.dialog.MessageDialog", return_value=config.YES),
        patch("boris.export_events.QFileDialog") as files,
        patch("boris.export_events.QInputDialog.getItem", return_value=(kind, True)),
    ):
        files.getSaveFileName.return_value = (aggregated, kind)
        files.getExistingDirectory.return_value = files().getExistingDirectory.return_value = str(out)
        export_events.export_aggregated_events(window)
        export_events.export_tabular_events(window, mode="tabular")


def save_and_export(prefix):
    window.save_project_json(str(folder / f"{prefix}.boris"))
    for kind, ending in ((config.CSV, "csv"), (config.XLSX, "xlsx"), (config.ODS, "ods")):
        export(prefix, kind, ending)


faulthandler.dump_traceback_later(GIVE_UP_AFTER_S, exit=True)  # as when a dialog waits for an answer
app = QApplication(sys.argv)
locale.setlocale(locale.LC_NUMERIC, "C")
with patch("boris.dialog.MessageDialog", return_value=config.NO):  # it asks whether to look for new versions
    window = core.MainWindow("ffmpeg")
window.MPV_IPC_MODE = False
path, changed, project, message = project_functions.open_project_json(str(project_path))
complaints = project.get("error", "") + message + project_functions.check_project_integrity(project, "s", path)
window.load_project(path, changed, project)
window.show()
save_and_export("untouched")
pictures = {name: visit(name, observation) for name, observation in window.pj["observations"].items()}
save_and_export("offset")
(folder / "report.json").write_text(json.dumps({"complaints": complaints, "pictures": pictures}))
