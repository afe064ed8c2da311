from PySide6.QtWidgets import QLabel

from pipeline.catch.attempts import Outcome
from pipeline.store.project import Project
from tests.support.projects import attempts_of
from tests.support.throws import edit
from tests.support.user import wait_until


def test_train_says_why_it_counts_fewer_attempts_than_label(window, labelled):
    with Project(labelled) as project:
        edit(project, attempts_of(project)[:3], outcome=Outcome.UNCLEAR)
        edit(project, attempts_of(project)[3:4], outcome=Outcome.BAD_THROW)
    user = window(labelled)
    user.press("Ctrl+4")
    wait_until(lambda: not user.workspace.data.counting)
    said = " ".join(each.text() for each in user.workspace.data.findChildren(QLabel) if each.isVisible())
    assert "4 labelled attempts left out, as neither catch nor drop: 1 marked bad throw, 3 marked unclear." in said
