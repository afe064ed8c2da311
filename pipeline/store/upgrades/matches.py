"""What format 2 changes about matches."""

from sqlite3 import Connection


def upgrade_matches(connection: Connection) -> None:
    """Their tables are the same in both formats."""
