"""This step makes the changes that format 2 brings to matches."""

from sqlite3 import Connection


def upgrade_matches(connection: Connection) -> None:
    """A linked video gains the mark that tells its file from another of the same size."""
    connection.execute("ALTER TABLE video_indexes ADD COLUMN sample TEXT NOT NULL DEFAULT ''")
