"""What format 2 changes about runs."""

from sqlite3 import Connection


def upgrade_runs(connection: Connection) -> None:
    """Their tables are the same in both formats."""
