import os

import psutil
import pytest
from PySide6.QtCore import QObject

from app.jobs.resident import Resident
from tests.support.user import wait_until


@pytest.fixture
def resident(qtbot):
    parent = QObject()
    yield (started := Resident(parent))
    started.close()


def ask(resident, heard, task, *arguments, topic="why"):
    resident.ask(topic, f"tests.support.{task}", *arguments, on_answer=heard.append, on_error=heard.append)


def test_one_warm_process_answers_only_the_newest_question_on_each_topic(resident):
    heard = []
    for word in ("old", "older", "new"):
        ask(resident, heard, "questions:echo", word)
    ask(resident, heard, "questions:echo", "other", topic="curve")
    wait_until(lambda: not resident.busy)
    [(first, pid), (second, same_pid)] = heard
    assert (first, second) == ("new", "other")
    assert pid == same_pid != os.getpid()
    resident.close()
    assert not psutil.pid_exists(pid)


def test_a_refusal_and_a_death_are_told_and_the_next_question_is_answered(resident):
    heard = []
    for question in (("tasks:refuse",), ("tasks:die",), ("questions:echo", "again")):
        ask(resident, heard, *question)
        wait_until(lambda: not resident.busy)
    assert (heard[0], heard[2][0]) == ("There is nothing to do", "again")
    assert "worker failed" in heard[1]
