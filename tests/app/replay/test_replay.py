from dataclasses import replace

import av
import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDoubleSpinBox, QLabel, QToolTip

from app.operations.possessions import flip_directions
from pipeline.soccer.match import NOBODY
from pipeline.store.project import Project
from tests.support.matches import KLOPPY, add_simulated, add_table, ball_rows, joined, player_rows
from tests.support.user import click_button, pause, pick, wait_until
from tests.support.videos import make_video

LEFT = Qt.MouseButton.LeftButton
SPELLS = ("home", 0.5, -40), ("home", 5.5, -25), ("home", 6, 30), ("away", 12, 0), ("home", 1, 0), ("away", 1, 0)


def at_replay(window, root):
    user = window(root)
    user.press("Ctrl+3")
    if user.project.matches.by_id:
        wait_until(lambda: user.workspace.stage.passage, 120)
    return user


@pytest.fixture
def user(window, tmp_path):
    """In front of a success, a failure and two short possessions, and a fifth in the second period."""
    second = player_rows(3, period=2, direction=-1), ball_rows(("home", 3, 0), period=2, direction=-1)
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, joined(player_rows(26), ball_rows(*SPELLS), *second))
    return at_replay(window, project.root)


def shown(user):
    return user.workspace.stage.passage.possession


def choose(box, text):
    QTest.mouseClick(box, LEFT)
    for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * box.findText(text), Qt.Key.Key_Return):
        QTest.keyClick(box.view(), key)
    pause(0.02)  # for the window to take the keyboard back
    assert box.currentText() == text


def from_menu(user, name, *answers):
    user.will_answer(*answers)
    user.window.commands[name].trigger()


def filling(values, button):
    def answer(dialog):
        for field, value in zip(dialog.findChildren(QDoubleSpinBox), values, strict=False):
            field.setValue(value)
        click_button(dialog, button)

    return answer


def picture(widget):
    return widget.grab().toImage()


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(500, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *how))


def test_dropped_files_are_replayed_and_a_partial_set_says_what_is_missing(window, tmp_path):
    Project(tmp_path / "p", create=True).close()
    user = window(tmp_path / "p")
    drop(user, KLOPPY / "sportec_positional_w_referee.xml")
    assert "match information file is missing" in wait_until(lambda: user.messages)[0]
    drop(user, KLOPPY / "sportec_positional_w_referee.xml", KLOPPY / "sportec_meta.xml")
    # The message is read first, since it can expire while the pass graphs' kernel is compiled.
    wait_until(lambda: "Ctrl+Shift+Q shows its quality and 1 note" in user.window.strip.message.text(), 120)
    wait_until(lambda: hasattr(user.workspace, "stage") and user.workspace.stage.passage, 120)


def test_keys_step_play_and_walk_the_list(user):
    stage = user.workspace.stage
    user.press("PgDown", "Shift+Right", "Left")
    assert (shown(user).start_s, stage.playhead.time_s) == (12, 12.9)
    user.press("G", "Space")
    wait_until(lambda: stage.playhead.time_s > 12.1)
    user.press("Space", "PgDown")
    assert not stage.playhead.playing
    assert stage.status.text() == "Not used for training: it lasts under 10 s."


@pytest.mark.parametrize("key", ["Q", "W", "V", "R", "J"])
def test_each_layer_is_switched_by_its_key(user, key):
    user.press("Shift+Right")
    before = picture(user.workspace.stage.pitch)
    user.press(key)
    assert picture(user.workspace.stage.pitch) != before


def test_a_player_shows_values_on_hover_and_a_curve_on_a_click(user):
    stage = user.workspace.stage
    choose(stage.size_by, "Entropy")
    keeper = QPointF(*stage.pitch._scene._pixels(stage.passage.positions.xy[0, 0, 0])).toPoint()
    QTest.mouseMove(stage.pitch, keeper)
    assert all(word in QToolTip.text() for word in ("h1 (home)", "Betweenness", "Vulnerability"))
    QTest.mouseClick(stage.pitch, LEFT, pos=keeper)
    assert stage.curve.caption == "h1, Entropy"
    np.testing.assert_array_equal(stage.curve.values, stage.passage.graphs.metrics[:, 0, 0, 3])
    QTest.mouseClick(stage.pitch, LEFT, pos=QPoint(2, 40))
    assert stage.selected == NOBODY


def test_rhythms_and_timeline_share_the_playhead(user):
    stage = user.workspace.stage
    size = stage.rhythms.size()
    QTest.mouseClick(stage.rhythms, LEFT, pos=QPoint(size.width() * 3 // 4, size.height() - 21))
    assert stage.curve.caption == "a1, Vulnerability"
    assert stage.playhead.time_s == pytest.approx(2.5, abs=0.3)
    before = picture(stage.rhythms)
    QTest.mouseClick(stage.timeline, LEFT, pos=QPoint(round(stage.timeline.to_x(4.05)), 40))
    assert stage.playhead.time_s == 4
    assert picture(stage.rhythms) != before


def test_the_rhythms_have_a_scale_that_brightens_from_least_to_most(user):
    shown = picture(user.workspace.stage.rhythms)
    across = [shown.pixelColor(shown.width() * share // 10, shown.height() - 9).lightness() for share in (3, 5, 7)]
    assert across == sorted(set(across))


def test_the_match_box_shows_the_end_of_a_long_name(user):
    box, pictures = user.workspace.list.match, []
    for day in ("2019-11-09", "2019-11-23"):
        box.setItemText(box.currentIndex(), f"{'Bayern v Dortmund ' * 5}{day}")
        pictures.append(picture(box))
    assert pictures[0] != pictures[1]


def test_play_goes_on_through_the_filtered_list(user):
    choices, playhead = user.workspace.list, user.workspace.stage.playhead
    choose(choices.team, "away")
    choose(choices.order, "Longest")
    assert (len(choices.rows.keys), shown(user).start_s) == (2, 12)
    user.press("End", "Left", "P")
    wait_until(lambda: shown(user).start_s == 25)
    assert playhead.playing


def test_an_empty_list_leaves_nothing_of_the_last_possession(user):
    user.press("PgDown", "PgDown")
    choose(user.workspace.list.filter, "Not for training")
    user.press("Ctrl+F")
    user.type("nothing")
    user.workspace.take_keyboard()
    user.press("Space", "T")
    stage = user.workspace.stage
    assert (stage.passage, stage.status.text(), len(stage.playhead.times_s)) == (None, "", 1)
    assert not user.window.view.shell.document.undo_stack.count()


def test_corrections_outlive_a_change_of_rules_and_are_undone_in_turn(user):
    found = shown(user)
    user.press("Shift+Right", "I", "End", "O", "S", "T", "E")
    corrected = replace(found.span, first=10, last=149, success=False, team=1, excluded=True)
    assert shown(user).span == corrected
    from_menu(user, "possession_rules", filling([0, 3], "Apply"))
    assert (user.project.matches.rules.window_s, shown(user).span) == (3, corrected)
    user.press(*["Ctrl+Z"] * 6)
    assert (user.project.matches.rules.window_s, shown(user)) == (5, found)
    user.press(*["Ctrl+Shift+Z"] * 5)
    assert shown(user).span == corrected


def test_an_end_before_the_start_is_refused_in_the_strip(user):
    user.press("PgDown", "Home", "O")
    assert not shown(user).corrected
    assert "cannot end before it starts" in user.window.strip.message.text()


def test_tags_and_notes_are_stored_without_saving_and_can_be_searched(user):
    workspace = user.workspace
    workspace.tabs.setCurrentIndex(1)
    for field, text in ((workspace.corrections.tags, "set piece, wide"), (workspace.corrections.note, "<b>see it")):
        user.click(field)
        user.type(text)
    user.press("Ctrl+F")
    user.type("PIECE")
    assert len(workspace.list.rows.keys) == 1
    assert (shown(user).span.tags, shown(user).span.note) == (("set piece", "wide"), "<b>see it")


def test_the_quality_report_corrects_a_direction_with_undo(user):
    def flip(dialog):
        assert any("10 Hz" in label.text() for label in dialog.findChildren(QLabel))
        choose(dialog.findChildren(QComboBox)[0], "home attack to the left")
        click_button(dialog, "Save")

    user.will_answer(flip)
    user.press("Ctrl+Shift+Q")
    assert (shown(user).direction, shown(user).success) == (-1, False)
    user.press("Ctrl+Z")
    assert (shown(user).direction, shown(user).success) == (1, True)


def test_the_match_video_keeps_step_by_each_periods_offset(user, tmp_path):
    video, player = make_video(tmp_path / "match.mp4", 400, rate=10), user.workspace.stage.video.player
    from_menu(user, "match_video", pick(video), filling([2, 35], "Save"))
    wait_until(lambda: player.painted_frame == 20)
    user.press("PgDown", "Shift+Right")
    wait_until(lambda: player.painted_frame == 150)
    user.press("Space")
    wait_until(lambda: player.painted_frame > 151)
    user.press("Space", *["PgDown"] * 3)
    assert (shown(user).span.period, wait_until(lambda: player.painted_frame == 350)) == (2, True)

    def try_then_remove(dialog):
        dialog.findChild(QDoubleSpinBox).setValue(7)
        tried.append(player.playhead.frame)
        click_button(dialog, "Remove the video")

    tried = []
    from_menu(user, "video_offsets", try_then_remove)
    assert tried == [70]
    assert not player.isVisible()
    user.press("Ctrl+Z")
    assert player.isVisible()


def test_undoing_an_earlier_edit_keeps_a_video_that_was_linked_since(user, tmp_path):
    def match():
        return next(iter(user.project.matches.by_id.values()))

    directions, player = match().directions, user.workspace.stage.video.player
    flip_directions(user.window.view.shell.editor, match(), [1])
    from_menu(user, "match_video", pick(make_video(tmp_path / "first.mp4", 20)), "Cancel")
    wait_until(lambda: player.source)
    pause(0.1)
    from_menu(user, "video_offsets", "Remove the video")
    from_menu(user, "match_video", pick(make_video(tmp_path / "second.mp4", 30)), "Cancel")
    wait_until(lambda: len(player.source.index) == 30)
    pause(0.1)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (match().directions, len(user.project.matches.video(match()).index)) == (directions, 30)


def test_a_frame_and_a_replay_are_exported(user, tmp_path):
    user.press("PgDown", "PgDown")
    from_menu(user, "export_frame", pick(tmp_path / "frame.png"))
    assert QImage(tmp_path / "frame.png").pixelColor(500, 150).greenF() > 0.3
    from_menu(user, "export_replay", pick(tmp_path / "replay.mp4"))
    user.wait_for_jobs()
    with av.open(tmp_path / "replay.mp4") as container:
        assert (container.streams.video[0].frames, container.streams.video[0].cctx.width) == (28, 1600)


def test_the_passes_played_are_shown_and_exported(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_simulated(project)
    stage = (user := at_replay(window, project.root)).workspace.stage
    counts = []
    for view, action in (("Passes played", "export_passes"), ("Passes in the match", "export_match_passes")):
        choose(stage.view, view)
        picture(stage.pitch)
        from_menu(user, action, pick(tmp_path / f"{action}.graphml"))
        counts.append(nx.read_graphml(tmp_path / f"{action}.graphml").size("passes"))
        assert stage.pitch.look.network.size("passes") == counts[-1]
    assert 0 < counts[0] < counts[1]
    user.press("Space")
    assert stage.pitch.look.network is None


def test_a_match_of_the_ball_alone_replays_and_says_what_it_lacks(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, ball_rows(*SPELLS))
    stage = (user := at_replay(window, project.root)).workspace.stage
    user.press("R", "J", "Shift+Right")
    choose(stage.size_by, "PageRank")
    assert not picture(user.window).isNull()
    assert "too few players" in stage.status.text()


def test_a_missing_match_file_is_named_in_the_list(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        project.matches.file(add_table(project, ball_rows(*SPELLS)).id).path.unlink()
    (user := window(project.root)).press("Ctrl+3")
    assert "import the match again" in user.workspace.list.count.text()


def listed(user):
    matches = user.project.matches
    found = (matches.possession(key) for key in user.workspace.list.rows.keys)
    return [(each.span.team, each.start_s, each.end_s) for each in found if each.span.period == 1]


def test_a_false_turnover_is_joined_with_both_sides_in_one_undo_step(user):
    user.press("B")
    user.type("early")
    user.press("Return", "PgDown", "E")
    before = listed(user)
    user.press("Shift+T")
    assert listed(user) == [(0, 0, 24.9), (1, 25, 25.9)]
    assert (shown(user).span.tags, shown(user).span.excluded, user.workspace.stage.playhead.time_s) == (
        ("early",),
        False,
        12,
    )
    user.press("Ctrl+Z")
    assert (listed(user), shown(user).start_s, shown(user).span.excluded) == (before, 12, True)
    user.press("Ctrl+Shift+Z")
    assert shown(user).end_s == 24.9


def test_a_possession_is_split_at_the_playhead_and_joined_again(user):
    before = listed(user)
    user.press("Shift+Right", "Shift+S")
    assert (listed(user), shown(user).start_s) == ([(0, 0, 0.9), (0, 1, 11.9), *before[1:]], 1)
    assert "now two" in user.window.strip.message.text()
    user.press("PgUp", "Shift+J")
    assert listed(user) == before
    user.press("Ctrl+Z")
    assert len(listed(user)) == len(before) + 1
    user.press("Ctrl+Z")
    assert (listed(user), shown(user).corrected) == (before, False)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [(["Shift+S"], "inside the possession"), (["Shift+T"], "between two"), ([*["PgDown"] * 3, "Shift+J"], "the last")],
)
def test_a_join_or_split_that_cannot_be_is_refused_in_the_strip(user, keys, cause):
    user.press(*keys)
    assert cause in user.window.strip.message.text()
    assert not user.window.view.shell.document.undo_stack.count()


def test_the_list_stays_with_the_play_on_the_screen_when_other_rules_regroup_it(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, ball_rows(("away", 12, 0), ("home", 3, 0), (None, 3, 0), ("home", 3, 0)))
    (user := at_replay(window, project.root)).press("PgDown", "PgDown")
    from_menu(user, "possession_rules", filling([5], "Apply"))
    assert (shown(user).start_s, shown(user).end_s, user.workspace.stage.playhead.time_s) == (12, 20.9, 18)


def test_playing_through_waits_for_a_tag_to_be_typed(user):
    user.press("End", *["Left"] * 3, "B")
    user.type("pre")
    user.window.commands["play_through"].trigger()
    wait_until(lambda: not user.workspace.stage.playhead.playing)
    user.type("ss")
    user.press("Return")
    assert (shown(user).start_s, shown(user).span.tags) == (0, ("press",))


def test_an_import_that_ends_while_the_user_works_leaves_the_keys_where_they_are(user, tmp_path):
    ball_rows(("away", 40, 5)).write_csv(tmp_path / "other.csv")
    drop(user, tmp_path / "other.csv")
    pause(0.02)  # for the import to start
    user.press("PgDown")
    watched = shown(user).id
    user.wait_for_jobs()
    user.press("E")
    assert (len(user.project.matches.by_id), shown(user).id, shown(user).span.excluded) == (2, watched, True)


def test_a_new_version_takes_the_place_of_the_one_on_the_screen_and_says_what_changed(user, tmp_path):
    user.press("PgDown", "E")
    joined(player_rows(26), ball_rows(*SPELLS)).write_csv(tmp_path / "again.csv")
    drop(user, tmp_path / "again.csv")
    assert "period 2 is gone" in wait_until(lambda: user.messages)[0]
    user.press("Ctrl+Z")
    assert list(user.project.matches.by_id) == [shown(user).span.match]
    assert (shown(user).start_s, shown(user).span.excluded) == (12, True)
