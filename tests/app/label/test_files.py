import shutil

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from pipeline.store.project import Project
from tests.support.projects import add_clips, add_sheet, attempts_of
from tests.support.user import pick, wait_until
from tests.support.videos import make_video, number_in


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons, modifiers = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, modifiers))


def shown_number(user):
    player = user.workspace.player
    wait_until(lambda: player.painted_frame is not None)
    return number_in(player.picture)


def test_a_dropped_folder_shows_its_good_video_and_names_the_broken_one(window, empty, tmp_path):
    make_video(tmp_path / "card" / "good.mp4", 5, first_number=42)
    (tmp_path / "card" / "bad.mp4").touch()
    user = window(empty)
    user.will_answer("Import")
    drop(user, tmp_path / "card")
    [message] = wait_until(lambda: user.messages)
    assert "bad.mp4: is empty" in message
    assert shown_number(user) == 42


def test_a_sheet_import_undoes_as_one_edit(window, labelled, tmp_path):
    (sheet := tmp_path / "more.csv").write_text("file,time_s,outcome\ntake0.mp4,1,drop\ntake0.mp4,8,catch")
    user = window(labelled)
    before = attempts_of(user.project)
    user.will_answer("Import")
    drop(user, sheet)
    wait_until(lambda: len(attempts_of(user.project)) == 25)
    user.press("Ctrl+Z")
    assert attempts_of(user.project) == before


def test_missing_media_keeps_its_labels_and_one_folder_pick_brings_it_back(window, practice, tmp_path):
    with Project(tmp_path / "linked", create=True) as project:
        add_clips(project, old := shutil.copytree(practice, tmp_path / "old"), link=True)
        add_sheet(project, practice / "labels.csv", hit="catch", scratch="drop")
    old.rename(tmp_path / "new")
    user = window(project.root)
    assert (user.workspace.player.picture, len(user.workspace.list.rows.keys)) == (None, 24)
    user.will_answer(pick(tmp_path / "new"))
    user.window.commands["relink"].trigger()
    assert shown_number(user) == 10


def test_a_damaged_database_is_kept_and_its_backup_offered(window, empty, labelled):
    (labelled / "project.db").write_bytes(b"damaged" * 1000)
    user = window(empty)
    user.will_answer(pick(labelled), "Restore the backup")
    user.press("Ctrl+O")
    assert len(attempts_of(user.project)) == 24
    assert [kept.read_bytes() for kept in labelled.glob("replaced-*.db")] == [b"damaged" * 1000]


def test_the_window_reopens_on_the_attempt_it_closed_on(window, labelled):
    user = window(labelled)
    user.press(*["PgDown"] * 5, "Ctrl+Q")
    assert shown_number(window()) == 130
