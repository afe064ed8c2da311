"""This step makes the changes that format 2 brings to recordings."""

from pathlib import PureWindowsPath
from sqlite3 import Connection


def upgrade_recordings(connection: Connection) -> None:
    """Recordings gain the marks that tell their files from others, where they came from, and slow motion."""
    for column in ("origin", "video_sample", "video_streams", "sound_sample", "sound_streams"):
        connection.execute(f"ALTER TABLE recordings ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    connection.execute("ALTER TABLE recordings ADD COLUMN slowdown REAL NOT NULL DEFAULT 1")
    # Only a linked file's path still says where it came from.
    linked = connection.execute("SELECT id, path FROM recordings WHERE path NOT LIKE 'media/%'").fetchall()
    for id_, path in linked:
        origin = "/".join(PureWindowsPath(path).parts[1:][-4:])
        connection.execute("UPDATE recordings SET origin = ? WHERE id = ?", (origin, id_))
