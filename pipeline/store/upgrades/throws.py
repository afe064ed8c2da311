"""Format 3 adds what is seen of a throw, and what people say about that."""

from sqlite3 import Connection

_STATEMENTS = (
    "ALTER TABLE attempts ADD COLUMN ball TEXT",
    "ALTER TABLE attempts ADD COLUMN quadrant TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE suggestions ADD COLUMN strength REAL",
    "ALTER TABLE predictions ADD COLUMN unlike TEXT",
    """CREATE TABLE sightings (
        attempt TEXT PRIMARY KEY, recording TEXT NOT NULL, frame INTEGER NOT NULL, ball_x REAL, ball_y REAL,
        fate TEXT NOT NULL, quadrant TEXT NOT NULL, movements TEXT NOT NULL, through TEXT
    )""",
    "CREATE INDEX sightings_by_recording ON sightings (recording)",
    """CREATE TABLE tracks (
        recording TEXT NOT NULL, subject TEXT NOT NULL, attempt TEXT,
        first_frame INTEGER NOT NULL, last_frame INTEGER NOT NULL, boxes BLOB NOT NULL
    )""",
    "CREATE INDEX tracks_by_frame ON tracks (recording, first_frame)",
    "CREATE INDEX tracks_by_attempt ON tracks (attempt)",
    # No recording has a row here yet, so the next search replaces the suggestions of earlier formats.
    """CREATE TABLE searches (
        recording TEXT PRIMARY KEY, sought TEXT NOT NULL, hints TEXT NOT NULL, confirmed INTEGER NOT NULL
    )""",
    "CREATE TABLE receiver_areas (recording TEXT NOT NULL, box TEXT, at TEXT NOT NULL, author TEXT NOT NULL)",
    "CREATE INDEX areas_by_recording ON receiver_areas (recording)",
)


def add_throws(connection: Connection) -> None:
    for statement in _STATEMENTS:
        connection.execute(statement)
