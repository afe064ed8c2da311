"""The dispatcher runs one command, and turns its failure into one line."""

import gc
import io
import logging
import os
import sys
from argparse import Namespace

from app.logs import log_path
from models.weights_folder import WEIGHTS_VARIABLE
from pipeline.cluster import CLUSTER_VARIABLE
from pipeline.errors import SidelineError, describe
from pipeline.installation import describe_missing
from pipeline.store.database import DamagedDatabaseError

_STATUS_AFTER_CTRL_C = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""A season's many small objects would otherwise be searched for cycles again and again."""


def run_command(arguments: Namespace) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for name, variable in (("weights", WEIGHTS_VARIABLE), ("cluster", CLUSTER_VARIABLE)):
        if value := getattr(arguments, name, None):
            os.environ[variable] = str(value)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would use a code page that lacks many names' letters
    try:
        return arguments.load()(arguments) or 0
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        cause, status = "cancelled", _STATUS_AFTER_CTRL_C
    except DamagedDatabaseError as error:
        cause, status = f"{error}; `sideline restore PROJECT` goes back to the last backup", 1
    except (SidelineError, OSError) as error:
        cause, status = describe(error), 1
    except ModuleNotFoundError as error:
        cause, status = describe_missing(error), 1
    except Exception as error:
        logging.getLogger(__name__).exception("A command failed")
        cause, status = f"unexpected {type(error).__name__} (details in {log_path()})", 1
    print(f"sideline: {cause}", file=sys.stderr)
    return status
