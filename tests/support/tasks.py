"""Work for a job's process, which must be able to import it."""

import os
import signal
import time

from pipeline.errors import SidelineError


def count_until_stopped(progress):
    count = 0
    while not progress.stop_requested:
        count += 1
        progress.deliver(count)
        time.sleep(0.01)
    return "stopped"


def hang(progress):
    """Deaf to every polite request, as a library is inside one long call."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    progress.report(0, f"pid {os.getpid()}")
    time.sleep(600)


def die(_):
    os.write(2, b"last words of a native library\n")
    os.kill(os.getpid(), signal.SIGKILL)


def refuse(_):
    raise SidelineError("There is nothing to do")


def divide_by_zero(_):
    return 1 / 0


def niceness(_):
    return os.nice(0)
