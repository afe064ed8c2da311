"""Label wires the attempt list, the player, the timeline and the inspector together."""

from contextlib import suppress
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.dialogs.files import file_to_save
from app.label.attempt_list import LOOKS, SUGGESTED, AttemptList
from app.label.ball_clicks import BallClicks
from app.label.dialogs import ask_subclasses, show_history
from app.label.editing import Editing
from app.label.finding import Finding
from app.label.inspector import Inspector
from app.operations.labelling import set_subclasses
from app.throw_view import SWITCH_HANDLERS, SWITCHES, ThrowView
from app.train.model_jobs import ModelJobs
from app.transport import Transport
from app.workspace import Shell, Workspace
from pipeline.catch.attempts import BallMark, Recording
from pipeline.catch.watching import Watching
from pipeline.errors import SidelineError
from pipeline.labelling.drawing import area_overlays
from pipeline.labelling.edits import Moment
from pipeline.media.frame_server import FrameAddress
from pipeline.media.overlays import Badge, Region, marking
from pipeline.media.reader import read_picture
from pipeline.media.writer import write_png
from widgets.empty_view import EmptyView
from widgets.media_timeline import MediaTimeline
from widgets.parts import button, column, holder, splitter
from widgets.playhead import Playhead
from widgets.theme import set_icon
from widgets.timeline import Mark
from widgets.video_player import VideoPlayer

_FIRST_SPAN_S = 6.0
_PICTURE_ZOOM_STEP = 1.25
_TIME_ZOOM_STEP = 1.5


class LabelWorkspace(Workspace):
    """Annotators mark and label attempts in this workspace."""

    def __init__(self, shell: Shell, model_jobs: ModelJobs) -> None:
        super().__init__(shell)
        actions = shell.actions
        self._recording: Recording | None = None
        self._suggestions = self.project.suggestions
        self._shown_key: str | None = None
        self._shown_frame: int | None = None
        """This is the current attempt's key frame, marked or suggested, as it was last shown."""
        self._watching: Watching | None = None
        self.playhead = Playhead(self)
        self.list = AttemptList(self.document, actions["suggest"])
        self.player = VideoPlayer(self.playhead)
        self.timeline = MediaTimeline(self.playhead)
        self.inspector = Inspector(shell)
        self._transport = Transport(self.playhead, actions, ("to_key_frame", "loop", "mute", *SWITCHES, "zoom_fit"))
        self._throw_view = ThrowView(shell, self.player)
        self._finding = Finding(shell, model_jobs, self.list, self)
        self.clicks = BallClicks(shell, self.list, self)
        self._editing = Editing(shell, self.list, self._moment)
        lower = holder(column(self._transport, self.timeline, grow=self.timeline, spacing=4, margin=8), "card")
        centre = splitter("label-centre", {self.player: 430, lower: 250}, grow=self.player, vertical=True)
        self._content = splitter("label", {self.list: 270, centre: 700, self.inspector: 280}, grow=centre)
        advice = "Drop videos or a folder here, with a label sheet if you have one. Every edit is saved as you make it."
        choose = button("Import videos…", actions["import_clips"].trigger, "movie-plus-outline", "primary")
        folder = button("Import a folder…", actions["import_folder"].trigger, "folder-outline")
        self.addWidget(EmptyView("movie-open-outline", "No recordings yet", advice, choose, folder))
        self.addWidget(self._content)
        self.list.rows.chosen.connect(self._show_selection)
        self.playhead.moved.connect(self._follow_playhead)
        self.player.sound_failed.connect(shell.say)
        self.player.invite_clicks()
        self.player.clicked.connect(self._point_out_ball)
        self.player.double_clicked.connect(lambda: self.clicks.withdraw(self.list.rows.current or ""))
        self.player.region_answered.connect(self._mark_area)
        self.clicks.changed.connect(self._show_throw)
        self.clicks.changed.connect(self.handlers_changed)
        self.clicks.corrected.connect(self._show_corrected)
        self._follow_mute()
        self.document.areas_changed.connect(self._show_throw)
        self.document.attempts_changed.connect(self._show_labels)
        self.document.subclasses_changed.connect(self._show_labels)
        self.document.runs_changed.connect(self._show_labels)
        self.document.suggestions_changed.connect(self._follow_suggestions)
        self.document.recordings_changed.connect(self._recordings_changed)
        self._recordings_changed()
        if (last := self.document.preferences.text("last_attempt")) in self.project.attempts.by_id:
            self.list.reveal([last])

    def handlers(self) -> Handlers:
        if self.currentWidget() is not self._content:
            return {}
        rows, player, timeline = self.list.rows, self.player, self.timeline
        return {
            **self._transport.handlers(),
            **self._editing.handlers(),
            **self._finding.handlers(),
            **self.clicks.handlers(),
            **SWITCH_HANDLERS,
            "mark_area": self._ask_area,
            "previous": lambda: rows.move_by(-1),
            "next": lambda: rows.move_by(1),
            "search": self.list.search.setFocus,
            "select_all": self.list.select_all,
            "athlete": self._type_athlete,
            "to_key_frame": self._go_to_key_frame,
            "loop": self._toggle_loop,
            "mute": self._follow_mute,
            "zoom_in": lambda: player.zoom_by(_PICTURE_ZOOM_STEP),
            "zoom_out": lambda: player.zoom_by(1 / _PICTURE_ZOOM_STEP),
            "zoom_fit": self._fit,
            "time_in": lambda: timeline.zoom_by(_TIME_ZOOM_STEP),
            "time_out": lambda: timeline.zoom_by(1 / _TIME_ZOOM_STEP),
            "history": self._show_history,
            "edit_subclasses": self._edit_subclasses,
            "export_frame": self._export_frame,
        }

    def home(self) -> QWidget:
        return self.list.rows

    def take_keyboard(self) -> None:
        super().take_keyboard()
        self._follow_playhead()  # it may have moved on while a name was being typed

    def hideEvent(self, _: QHideEvent) -> None:
        self.playhead.pause()

    def shut_down(self) -> None:
        self.inspector.flush()
        self.document.preferences.setValue("last_attempt", self.list.rows.current or "")
        self.clicks.shut_down()
        self.player.shut_down()
        self.timeline.shut_down()

    def _recordings_changed(self) -> None:
        if self.project.recordings.by_id and self.currentWidget() is not self._content:
            self.setCurrentWidget(self._content)
            self.take_keyboard()
            self.handlers_changed.emit()
        if self.player.source is None:
            self._recording = self._shown_key = None
            self._show_selection()

    def _show_selection(self) -> None:
        self.inspector.flush()
        key = self.list.rows.current
        self.inspector.setEnabled(key is not None)
        if key is None:
            self._recording = None
            self.player.unload("")
            self.timeline.set_source(None)
        elif key != self._shown_key:
            self._open(key)
        self._shown_key = key
        self._show_labels()

    def _follow_playhead(self) -> None:
        """A loop, a selection of several and a half-typed name all belong to the attempts that they began on."""
        current = self.list.rows.current
        if self._watching is None or current is None or self.playhead.is_in_loop or self.inspector.is_typing:
            return
        watched = self._watching.attempt_at(float(self.playhead.times_s[self.playhead.frame]), current)
        if watched != current and len(self.list.rows.selected) == 1:
            self._shown_key = watched  # it is on screen already, so nothing is opened and play goes on
            self.list.go_to_watched(watched)

    def _open(self, key: str) -> None:
        self._watching = None
        recording = self.project.recordings.by_id[self.list.recording_of(key)]
        same_recording, self._recording = recording == self._recording, recording
        try:
            address = self._address(key)
        except SidelineError as error:
            self.player.unload(f"{error}.\nChoose File ▸ Relink missing media. Its labels are safe.")
            self.timeline.set_source(None)
            return
        source, frame = address.source, address.number
        attempt, timeline = self._editing.current(), self.timeline
        if same_recording and (
            attempt is None or self._suggestions.frame(attempt) in (None, self.player.painted_frame)
        ):
            return  # it was made here, or has nowhere to go: the picture stays
        if not same_recording:
            timeline.set_source(source, recording.width * source.index.pixel_aspect / recording.height)
        time_s = source.index.times_s[frame]
        span_s = timeline.span_s if same_recording else _FIRST_SPAN_S * recording.slowdown
        view_start_s, view_end_s = timeline.view_s
        start_s, end_s = recording.window_s(time_s)
        if not (same_recording and view_start_s <= start_s and end_s <= view_end_s):
            timeline.show_span(time_s - span_s / 4, span_s)
        self.player.upcoming = self._upcoming()
        if not self.shell.actions["loop"].isChecked():
            self.playhead.pause()
        self.player.load(source, frame)

    def _address(self, key: str) -> FrameAddress:
        attempt = self.project.attempts.by_id.get(key)
        frame = self._suggestions.frame(attempt) if attempt else None
        return FrameAddress(self.project.recordings.source(self.list.recording_of(key)), frame or 0)

    def _upcoming(self) -> list[FrameAddress]:
        rows, addresses = self.list.rows, []
        likely_next = (rows.neighbour(1), rows.neighbour(2), self.list.next_unlabelled(), rows.neighbour(-1))
        for key in filter(None, dict.fromkeys(likely_next)):
            with suppress(SidelineError):
                addresses.append(self._address(key))
        return addresses

    def _show_labels(self) -> None:
        attempt = self._editing.current()
        save = partial(self._editing.set_text, self.list.rows.selected)
        prediction = self.list.prediction(attempt) if attempt else None
        self.inspector.show_attempts(self._editing.selected(), self._recording, prediction, save)
        marked = self.list.attempts_of(self._recording.id) if self._recording else []
        self.timeline.marks = [Mark(a.key_time_s, *LOOKS[a.outcome]) for a in marked if a.key_time_s is not None]
        self.timeline.marks += [
            Mark(found.time_s, *SUGGESTED) for a in marked if (found := self._suggestions.pending(a))
        ]
        times_s = {a.id: time_s for a in marked if (time_s := self._suggestions.time_s(a)) is not None}
        self._watching = Watching(self._recording, times_s) if self._recording else None
        key_s = self._suggestions.time_s(attempt) if attempt else None
        self.timeline.shaded_s = self._recording.window_s(key_s) if self._recording and key_s is not None else None
        self.timeline.redraw()
        self._set_loop()
        self._show_throw()

    def _show_throw(self) -> None:
        attempt, recording = self._editing.current(), self._recording
        overlays = [*marking(recording.simulated), *area_overlays(self.project, recording)] if recording else []
        self._shown_frame = frame = self._suggestions.frame(attempt) if attempt else None
        if attempt and frame is not None:
            name = "Suggested key frame" if attempt.key_frame is None else "Key frame"
            overlays.append(Badge(name, frames=range(frame, frame + 1)))
        self._throw_view.show(attempt, [*overlays, *self.clicks.overlays(self.list.rows.current)])

    def _follow_suggestions(self) -> None:
        """A picture that rests on a suggestion goes along when a search moves that."""
        was_resting_on_it = not self.playhead.playing and self.playhead.frame == self._shown_frame
        self._show_labels()
        if was_resting_on_it and self.playhead.frame != self._shown_frame:
            self._go_to_key_frame()

    def _fit(self) -> None:
        self.shell.actions["follow_athlete"].setChecked(False)
        self.player.fit()

    def _point_out_ball(self, frame: int, x: float, y: float) -> None:
        key, recording = self.list.rows.current, self._recording
        if self.inspector.is_typing or self.list.search.hasFocus():  # the click was to get out of the field
            self.take_keyboard()
        elif self.playhead.playing:
            self.shell.say("To mark the ball, pause and then click it.")
        elif key and recording:
            ball = BallMark(frame, round(x * recording.width, 1), round(y * recording.height, 1))
            self.clicks.add(key, recording, ball)

    def _show_corrected(self, clicked_key: str, attempt_id: str) -> None:
        """Go to the touch, unless the user has moved on."""
        if self.list.rows.current in (clicked_key, attempt_id) and not self.playhead.playing:
            self.reveal([attempt_id], "")

    def _ask_area(self) -> None:
        if self.player.source:
            self.player.ask_region()

    def _mark_area(self, region: Region | None) -> None:
        if self.player.hasFocus():
            self.take_keyboard()
        if region and self._recording:
            self._finding.mark_area(self._recording.id, region)

    def _moment(self) -> Moment | None:
        if not (self._recording and self.player.source):
            return None
        frame = self.player.frame_to_mark
        return Moment(self._recording.id, frame, float(self.playhead.times_s[frame]))

    def reveal(self, keys: list[str], title: str) -> None:
        self.list.reveal(keys, title)
        self._go_to_key_frame()

    def _go_to_key_frame(self) -> None:
        if (attempt := self._editing.current()) and (frame := self._suggestions.frame(attempt)) is not None:
            self.playhead.seek(frame)

    def _set_loop(self) -> None:
        whole = 0.0, self._recording.duration_s if self._recording else 0.0
        self.playhead.loop_s = (self.timeline.shaded_s or whole) if self.shell.actions["loop"].isChecked() else None

    def _toggle_loop(self) -> None:
        self._set_loop()
        if self.playhead.loop_s:
            self.playhead.play()

    def _follow_mute(self) -> None:
        mute = self.shell.actions["mute"]
        self.player.set_muted(mute.isChecked())
        set_icon(mute, "volume-off" if mute.isChecked() else "volume-high")

    def _type_athlete(self) -> None:
        self.inspector.fields["athlete"].setFocus()
        self.inspector.fields["athlete"].selectAll()

    def _show_history(self) -> None:
        if attempt := self._editing.current():
            areas = self.project.receiver_areas.history(attempt.recording)
            show_history(self, self.project.attempts.history.of(attempt.id), areas)

    def _edit_subclasses(self) -> None:
        if (names := ask_subclasses(self, self.project.attempts.subclasses)) is not None:
            set_subclasses(self.shell.editor, names)

    def _export_frame(self) -> None:
        source, frame = self.player.source, self.player.frame_to_mark
        if source and (path := file_to_save(self, "Export frame", f"{source.video.stem}-{frame}.png", "PNG (*.png)")):
            write_png(path, read_picture(source, frame))
            self.shell.say(f"Frame {frame} written to {path}")
