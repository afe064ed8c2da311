import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PySide6.QtWidgets import QMessageBox

from app.jobs.process import JobProcess
from app.jobs.queue import Job, State
from app.jobs.worker import Delivery, Done, Failed
from app.operations.work import Lane, Work, as_it_is
from tests.support import tasks
from tests.support.projects import attempts_of
from tests.support.user import wait_until


def start(user, task, lane=Lane.MODELS):
    return user.window.jobs.add(Job(Work(task.__name__, task, as_it_is, lane=lane)))


def hanging(user):
    job = start(user, tasks.hang)
    wait_until(lambda: job.status.startswith("pid"))
    return job


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_gives_way_to_the_window():
    assert list(JobProcess(tasks.niceness).events()) == [Done(19)]


def test_stopping_early_keeps_the_result():
    process, events = JobProcess(tasks.count_until_stopped), []
    for event in process.events():
        events.append(event)
        process.stop_early()
    assert (events[0], events[-1]) == (Delivery(1), Done("stopped"))


def test_an_expected_failure_is_one_line_and_a_bug_brings_its_traceback():
    assert list(JobProcess(tasks.refuse).events()) == [Failed("There is nothing to do")]
    [failure] = JobProcess(tasks.divide_by_zero).events()
    assert "ZeroDivisionError" in failure.cause
    assert "divide_by_zero" in failure.log


def test_cancel_ends_a_stuck_job_within_5_s_and_starts_the_next(window, labelled):
    user = window(labelled)
    stuck, waiting = hanging(user), start(user, tasks.niceness)
    assert waiting.state is State.WAITING
    user.click(user.window.strip.chips[Lane.MODELS].cancel)
    wait_until(lambda: has_ended(stuck.process.pid), timeout_s=5)
    user.wait_for_jobs()
    assert (stuck.state, waiting.state, user.messages) == (State.CANCELLED, State.DONE, [])


def test_labelling_and_file_jobs_go_on_beside_a_long_job(window, labelled):
    user = window(labelled)
    long, short = hanging(user), start(user, tasks.niceness, Lane.FILES)
    user.press("U")
    wait_until(lambda: short.state is State.DONE)
    assert (long.state, attempts_of(user.project)[0].outcome) == (State.RUNNING, "unclear")


def test_a_dead_worker_is_reported_with_its_log(window, labelled):
    user = window(labelled)
    start(user, tasks.die)
    [message] = wait_until(lambda: user.messages)
    assert "worker process died" in message
    assert "last words of a native library" in user.window.findChild(QMessageBox).detailedText()


def test_a_job_that_cannot_start_fails_instead_of_waiting(window, labelled):
    user = window(labelled)
    job = user.window.jobs.add(Job(Work("Odd", lambda _: "cannot be sent", print)))
    user.wait_for_jobs(timeout_s=30)
    assert job.state is State.FAILED


def test_quitting_asks_about_a_running_job_and_leaves_no_process(window, labelled):
    user = window(labelled)
    job = hanging(user)
    user.will_answer("Cancel", "End it and close")
    user.press("Ctrl+Q")
    assert (user.window.isVisible(), has_ended(job.process.pid)) == (True, False)
    user.press("Ctrl+Q")
    assert (user.window.isVisible(), has_ended(job.process.pid)) == (False, True)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_worker_does_not_outlive_its_parent(how):
    code = (
        "from app.jobs.process import JobProcess\n"
        "from tests.support.tasks import hang\n"
        "for event in JobProcess(hang).events(): print(event.text, flush=True)"
    )
    root = Path(tasks.__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", code], cwd=root, stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline().split()[1])
        os.kill(parent.pid, how)
    deadline = time.monotonic() + 10
    while not has_ended(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)
