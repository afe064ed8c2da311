"""Label and Replay share their playback buttons and keys."""

from PySide6.QtWidgets import QWidget

from app.actions import Actions, Handlers
from widgets.parts import label, row, tool_button
from widgets.playhead import Playhead, clock_text
from widgets.theme import set_icon

_LEAP_FRAMES = 10


class Transport(QWidget):
    """The transport is a row of buttons that move a playhead, with its clock and speed."""

    def __init__(self, playhead: Playhead, actions: Actions, extras: tuple[str, ...]) -> None:
        """`extras` names further actions to show at the right."""
        super().__init__()
        self._playhead, self._actions = playhead, actions
        self.first_frame = 0
        """This number is shown for the playhead's frame 0."""
        self._clock, self._speed = label(), label()
        self._clock.setFixedWidth(190)  # a changing size would lay the window out again at every frame

        def buttons(*names: str) -> list[QWidget]:
            return [tool_button(actions[name]) for name in names]

        steps = buttons("previous", "step_back", "play", "step_on", "next")
        speed = [*buttons("slower"), self._speed, *buttons("faster")]
        self.setLayout(row(*steps, label(" "), self._clock, None, *speed, *buttons(*extras), spacing=1))
        playhead.moved.connect(self._show_position)
        playhead.restarted.connect(self._show_state)
        self._show_state()

    def handlers(self) -> Handlers:
        playhead = self._playhead
        return {
            "play": playhead.toggle,
            "step_back": lambda: playhead.step(-1),
            "step_on": lambda: playhead.step(1),
            "leap_back": lambda: playhead.step(-_LEAP_FRAMES),
            "leap_on": lambda: playhead.step(_LEAP_FRAMES),
            "to_start": lambda: playhead.seek(0),
            "to_end": lambda: playhead.step(len(playhead.times_s)),
            "faster": lambda: playhead.change_speed(1),
            "slower": lambda: playhead.change_speed(-1),
        }

    def _show_position(self) -> None:
        playhead = self._playhead
        self._clock.setText(f"{clock_text(playhead.time_s, 3)}   frame {self.first_frame + playhead.frame}")

    def _show_state(self) -> None:
        set_icon(self._actions["play"], "pause" if self._playhead.playing else "play")
        self._speed.setText(f"{self._playhead.speed:g}×")
