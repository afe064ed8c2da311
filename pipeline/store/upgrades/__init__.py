"""These steps bring a database from nothing to today's format. A released step never changes."""

from collections.abc import Callable
from sqlite3 import Connection

from pipeline.store.upgrades import attempts, format_1, matches, recordings, runs, throws

APPLICATION_ID = 0x53494445


def _to_format_2(connection: Connection) -> None:
    attempts.name_binned_columns(connection)  # first, while the tables still have the columns that the bin has
    attempts.upgrade_attempts(connection)
    recordings.upgrade_recordings(connection)
    matches.upgrade_matches(connection)
    runs.upgrade_runs(connection)


STEPS: tuple[Callable[[Connection], None], ...] = (format_1.create_tables, _to_format_2, throws.add_throws)
"""Each runs in a transaction of its own, and gives the same result every time."""

FORMAT_VERSION = len(STEPS)
