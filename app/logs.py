"""The window and the command line write to one log file."""

import logging
import os
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

_LOG_BYTES = 2_000_000
_OLDER_LOGS = 2


def log_path() -> Path:
    return platformdirs.user_log_path("Sideline", appauthor=False, ensure_exists=True) / "sideline.log"


def start_logging() -> None:
    handler = RotatingFileHandler(
        log_path(), maxBytes=_LOG_BYTES, backupCount=_OLDER_LOGS, encoding="utf-8", delay=True
    )
    layout = f"%(asctime)s {os.getpid()} %(levelname)s %(name)s: %(message)s"
    logging.basicConfig(level=logging.INFO, format=layout, handlers=[handler])
    logging.captureWarnings(True)


def empty_log() -> None:
    """Any line may hold a name or a file's. The file itself stays, since another Sideline may be writing to it."""
    for older in log_path().parent.glob(f"{log_path().name}.*"):
        older.unlink()
    log_path().write_bytes(b"")
