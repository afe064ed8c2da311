import os
from functools import partial

import psutil
import pytest
from PySide6.QtCore import QObject

from app.jobs.inference import InferenceWorker
from tests.support import questions, tasks
from tests.support.user import wait_until


@pytest.fixture
def worker(qtbot):
    parent = QObject()
    yield (started := InferenceWorker(parent))
    started.close()


def ask(worker, heard, task, *arguments, topic="why"):
    worker.ask(topic, partial(task, *arguments), heard.append, heard.append)


def test_one_warm_process_answers_only_the_newest_question_on_each_topic(worker):
    heard = []
    for word in ("old", "older", "new"):
        ask(worker, heard, questions.echo, word)
    ask(worker, heard, questions.echo, "other", topic="curve")
    wait_until(lambda: not worker.busy)
    [(first, pid), (second, same_pid)] = heard
    assert (first, second) == ("new", "other")
    assert pid == same_pid != os.getpid()
    worker.close()
    assert not psutil.pid_exists(pid)


def test_a_refusal_and_a_death_are_told_and_the_next_question_is_answered(worker):
    heard = []
    for question in ((tasks.refuse,), (tasks.die,), (questions.echo, "again")):
        ask(worker, heard, *question)
        wait_until(lambda: not worker.busy)
    assert (heard[0], heard[2][0]) == ("There is nothing to do", "again")
    assert "worker failed" in heard[1]
