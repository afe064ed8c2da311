"""What format 2 changes about matches."""

from sqlite3 import Connection


def upgrade_matches(connection: Connection) -> None:
    """A linked video gains the mark that tells its file from another of the same size."""
    connection.execute("ALTER TABLE video_indexes ADD COLUMN sample TEXT NOT NULL DEFAULT ''")
