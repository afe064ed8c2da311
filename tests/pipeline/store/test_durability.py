import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.labelling import edits
from pipeline.media.reader import read_picture
from pipeline.store import backups
from pipeline.store.database import DamagedDatabaseError
from pipeline.store.project import Project, restore_backup
from tests.support.projects import attempts_of
from tests.support.videos import number_in

SAVING_FOREVER = """
import itertools, pathlib, sys
from pipeline.labelling.edits import set_fields
from pipeline.store.project import Project
project = Project(pathlib.Path(sys.argv[1]))
for n in itertools.count():
    project.attempts.apply(set_fields(list(project.attempts.by_id.values()), note=str(n)), "Note", "tester")
    print(n, flush=True)
    project.back_up()
"""


@pytest.mark.parametrize("delay_s", [0, 0.003, 0.011, 0.04, 0.13])
def test_every_confirmed_label_survives_a_kill_during_save(labelled, delay_s):
    command = [sys.executable, "-c", SAVING_FOREVER, labelled]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as writer:
        confirmed = writer.stdout.readline()
        time.sleep(delay_s)
        writer.kill()
        last = int((confirmed + writer.stdout.read()).split()[-1])
    for writable in (False, True):
        with Project(labelled, writable=writable) as project:
            notes = [attempt.note for attempt in attempts_of(project)]
        assert notes in ([str(last)] * 24, [str(last + 1)] * 24)
    assert not list(labelled.rglob(".partial-*"))


def test_a_full_disk_refuses_the_whole_edit_and_loses_nothing(labelled):
    with Project(labelled) as project:
        before = attempts_of(project)
        project.database.rows("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk
        with pytest.raises(SidelineError, match=r"Could not save.*disk is full"):
            project.attempts.apply(edits.set_fields(before, note="x" * 5000), "Note", "tester")
        assert attempts_of(project) == before
    with Project(labelled) as project:
        assert attempts_of(project) == before


DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "header overwritten": lambda data: b"\xff" * 100 + data[100:],
    "pages zeroed": lambda data: data[:8192] + bytes(len(data) - 8192),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_database_is_kept_and_the_backup_brings_the_labels_back(labelled, damage):
    database = labelled / "project.db"
    database.write_bytes(damaged := DAMAGES[damage](database.read_bytes()))
    with pytest.raises(DamagedDatabaseError):
        Project(labelled)
    assert database.read_bytes() == damaged
    assert restore_backup(labelled).kept.read_bytes() == damaged
    with Project(labelled) as project:
        assert len(attempts_of(project)) == 24


def test_each_restore_takes_back_one_more_visit_until_none_is_left(labelled):
    def notes():
        with Project(labelled) as project:
            return {attempt.note for attempt in attempts_of(project)}

    for note in ("first", "second"):
        with Project(labelled) as project:
            project.attempts.apply(edits.set_fields(attempts_of(project), note=note), "Import", "tester")
    for expected in ("first", ""):
        restore_backup(labelled)
        assert notes() == {expected}
    with pytest.raises(SidelineError, match="no usable backup from before"):
        restore_backup(labelled)


def test_a_damaged_backup_is_passed_over_for_the_one_before(labelled):
    database = labelled / "project.db"
    backups.back_up(database)
    backups.list_backups(database)[-1].write_bytes(b"lost with the same disk fault")
    database.write_bytes(b"")
    restore_backup(labelled)
    with Project(labelled) as project:
        assert len(attempts_of(project)) == 24


def test_backups_roll_and_looking_makes_none(labelled):
    database = labelled / "project.db"
    for _ in range(backups.KEPT + 2):
        backups.back_up(database)
    kept = backups.list_backups(database)
    Project(labelled).close()
    assert (len(kept), backups.list_backups(database)) == (backups.KEPT, kept)


def test_a_moved_project_just_opens(labelled, tmp_path):
    with Project(shutil.move(labelled, tmp_path / "clé USB #1 100% 练习?")) as project:
        source = project.recordings.source(project.recordings.named("take2.mp4").id)
        assert (len(attempts_of(project)), number_in(read_picture(source, 7))) == (24, 207)


def test_a_second_writer_is_refused_while_readers_see_each_edit(labelled):
    with Project(labelled) as project:
        with pytest.raises(SidelineError, match="open in another Sideline"):
            Project(labelled)
        project.attempts.apply(edits.toggle_flag(attempts_of(project)[:1]), "Flag", "tester")
        with Project(labelled, writable=False) as reader:
            assert attempts_of(reader)[0].flagged


def test_a_project_from_a_newer_version_is_refused_untouched(labelled):
    with closing(sqlite3.connect(labelled / "project.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = (labelled / "project.db").read_bytes()
    with pytest.raises(SidelineError, match="newer Sideline"):
        Project(labelled)
    assert (labelled / "project.db").read_bytes() == before


def test_history_keeps_every_state_with_its_author(labelled):
    with Project(labelled) as project:
        made = Attempt(project.recordings.named("take0.mp4").id, subclasses=("dive",))
        dropped = replace(made, outcome=Outcome.DROP)
        for author, change in {"a": Change(None, made), "b": Change(made, dropped), "c": Change(dropped, None)}.items():
            project.attempts.apply([change], "Edit", author)
    with Project(labelled) as project:
        history = [(revision.author, revision.attempt) for revision in project.attempts.history.of(made.id)]
        assert history == [("a", made), ("b", dropped), ("c", None)]
        assert "dive" in project.attempts.subclasses


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "labels.csv").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as partial:
        partial.write_text("ne")
        raise OSError("full")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
