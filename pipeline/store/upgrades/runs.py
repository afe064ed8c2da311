"""Format 2 changes runs: predictions say more of themselves, and no run's id is used twice."""

import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

import numpy as np

_STATEMENTS = (
    "ALTER TABLE predictions ADD COLUMN threshold REAL",
    "ALTER TABLE predictions ADD COLUMN beats_chance INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE predictions ADD COLUMN team INTEGER",
    "ALTER TABLE predictions ADD COLUMN direction INTEGER",
    """UPDATE predictions
        SET frame = unpacked(frame, 'frame'), team = unpacked(frame, 'team'), direction = unpacked(frame, 'direction')
        WHERE run IN (SELECT id FROM runs WHERE sport = 'soccer')""",
    # Format 1 never measured how a model that had learnt with sound does without it.
    """WITH silent AS (
            SELECT attempts.id FROM attempts JOIN recordings ON recordings.id = recording WHERE NOT has_sound
        ), learnt_with_sound AS (
            SELECT id FROM runs WHERE model = 'catch' AND (
                balanced_accuracy IS NULL
                OR id IN (SELECT run FROM predictions WHERE basis != 'new' AND item NOT IN silent)
            )
        )
        UPDATE predictions SET beats_chance = 0 WHERE item IN silent AND run IN learnt_with_sound""",
)
_NETWORK_THRESHOLD = 0.5


def unpacked_stamp(stamp: int) -> dict[str, int]:
    """Format 1 packed a possession's first frame, its team and its direction into one number."""
    return {"frame": stamp // 4, "team": stamp // 2 % 2, "direction": 1 if stamp % 2 else -1}


def upgrade_runs(connection: Connection) -> None:
    connection.create_function("unpacked", 2, lambda stamp, name: unpacked_stamp(stamp)[name])
    for statement in _STATEMENTS:
        connection.execute(statement)
    used_ids = {id_ for (id_,) in connection.execute("SELECT id FROM runs")}
    for (flagged,) in connection.execute("SELECT value FROM settings WHERE name = 'flagged runs'").fetchall():
        used_ids.update(json.loads(flagged))
    for id_, text in connection.execute("SELECT id, rows FROM bin WHERE kind = 'run'").fetchall():
        rows = json.loads(text)
        used_ids.update(run["id"] for run in rows["runs"])
        if any(run["sport"] == "soccer" for run in rows["runs"]):
            rows["predictions"] = [each | unpacked_stamp(each["frame"]) for each in rows["predictions"]]
            connection.execute("UPDATE bin SET rows = ? WHERE id = ?", (json.dumps(rows), id_))
    if used_ids:
        connection.execute("INSERT INTO settings VALUES ('used run ids', ?)", (json.dumps(sorted(used_ids)),))


@dataclass
class Format1Thresholds:
    """These are a run's thresholds, which format 1 kept in the run's files and not beside its predictions."""

    final: float | None = None
    held_out: dict[str, float] = field(default_factory=dict)
    """For each item, this is that of the first round that held it out."""

    @classmethod
    def read(cls, folder: Path) -> "Format1Thresholds":
        """Whatever is missing or damaged stays unknown."""
        found = cls()
        with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(folder / "model.zip") as archive:
            has_own = "threshold.npy" in archive.namelist()
            found.final = float(np.load(archive.open("threshold.npy"))) if has_own else _NETWORK_THRESHOLD
        with suppress(OSError, ValueError, LookupError, TypeError):
            report = json.loads((folder / "run.json").read_bytes())
            for round_ in report["rounds"]:
                for row in round_["test"]:
                    found.held_out.setdefault(report["ids"][row], round_["threshold"])
        return found
