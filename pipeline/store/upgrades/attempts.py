"""Format 2 changes attempts: their fields have names wherever they are kept, and edits have ids."""

import json
from sqlite3 import Connection

from pipeline.store.upgrades.format_1 import named_fields, revision_of

_STATEMENTS = (
    "ALTER TABLE attempt_history ADD COLUMN kind TEXT NOT NULL DEFAULT 'edit'",
    "ALTER TABLE attempt_history ADD COLUMN revision TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE opinions ADD COLUMN revision TEXT NOT NULL DEFAULT ''",
    "CREATE TABLE forgotten (id TEXT PRIMARY KEY) WITHOUT ROWID",
    # Format 1 told the kinds of edit apart by the words that it showed for them.
    """UPDATE attempt_history SET kind = CASE
        WHEN action GLOB 'Undo: *' THEN 'undo'
        WHEN action = 'Merge' THEN 'merge'
        WHEN action = 'Take theirs' THEN 'settlement'
        WHEN action = 'Empty the bin' THEN 'purge'
        ELSE 'edit' END""",
    # It left an annotator's earlier opinions open, and showed only their last.
    """UPDATE opinions SET open = 0
        WHERE rowid NOT IN (SELECT max(rowid) FROM opinions GROUP BY attempt, json_extract(theirs, '$[11]'))""",
    "UPDATE attempt_history SET revision = revision_of(state), state = named(state) WHERE state IS NOT NULL",
    "UPDATE opinions SET revision = revision_of(theirs), ours = named(ours), theirs = named(theirs)",
)


def upgrade_attempts(connection: Connection) -> None:
    connection.create_function("named", 1, lambda state: state and json.dumps(named_fields(json.loads(state))))
    connection.create_function("revision_of", 1, lambda state: revision_of(named_fields(json.loads(state))))
    for statement in _STATEMENTS:
        connection.execute(statement)


def name_binned_columns(connection: Connection) -> None:
    """Each row in the bin changes from a list of values to an object with its table's column names."""
    for id_, text in connection.execute("SELECT id, rows FROM bin").fetchall():
        named = {}
        for table, rows in json.loads(text).items():
            columns = [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            named[table] = [dict(zip(columns, row, strict=True)) for row in rows]
        connection.execute("UPDATE bin SET rows = ? WHERE id = ?", (json.dumps(named), id_))
