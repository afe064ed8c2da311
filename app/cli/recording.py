"""`sideline record` runs a drill without the window."""

import signal
import sys
import threading
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.console import warn
from app.operations.editor import Editor
from app.operations.recording import file_take
from pipeline.catch.passes import QUADRANTS
from pipeline.errors import SidelineError
from pipeline.rig.drill import MAX_THROWS, DrillPlan
from pipeline.rig.ledger import TakeLost
from pipeline.rig.presets import presets
from pipeline.rig.session import TICK_S, Session
from pipeline.rig.setup import INTERVALS_S, SIMULATED, RigSetup, load_setup
from pipeline.rig.takes import Take, recover_takes
from pipeline.store.project import Project
from pipeline.texts import counted, folded

_CONNECT_WITHIN_S = 15


def record(arguments: Namespace) -> None:
    setup = SIMULATED if arguments.rig == "simulated" else load_setup(Path(arguments.rig))
    if setup.has_machine and not (setup.simulated or arguments.arm):
        raise SidelineError("This rig has a real machine. Clear the field, then add --arm")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Project(arguments.project, create=True) as project:
        editor = Editor(project, author=lambda: "rig")
        plan = _plan(project, setup, arguments)
        if recovered := recover_takes(project):
            warn(f"{counted(recovered, 'interrupted take')} recovered")
        session = Session(project.root, setup)
        session.next_take = replace(session.next_take, location=arguments.location, background=arguments.background)
        try:
            _Operator(editor, session).run(plan)
        finally:
            for take in session.close():
                file_take(editor, take)
    print(f"{counted(plan.throws, 'simulated take' if setup.simulated else 'take')} recorded")


def _plan(project: Project, setup: RigSetup, arguments: Namespace) -> DrillPlan:
    if not (0 < arguments.passes <= MAX_THROWS and arguments.turn > 0):
        raise SidelineError(f"--passes and --turn take 1 to {MAX_THROWS:,}")
    saved = presets(project)
    aimed = next((each for each in saved if folded(arguments.preset or each.name) == folded(each.name)), None)
    if aimed is None:
        raise SidelineError(f"There is no preset {arguments.preset}; there are {', '.join(p.name for p in saved)}")
    interval_s = setup.timing.interval_s if arguments.interval is None else arguments.interval
    shortest_s, longest_s = INTERVALS_S
    if not shortest_s <= interval_s <= longest_s:
        raise SidelineError(f"--interval takes {shortest_s} to {longest_s} seconds")
    athletes, quadrants = arguments.athlete or [""], QUADRANTS if arguments.quadrants else ()
    return DrillPlan(aimed, arguments.passes, interval_s, athletes, arguments.turn, quadrants)


class _Operator:
    """The operator runs one drill, with the terminal in place of the window."""

    def __init__(self, editor: Editor, session: Session) -> None:
        self._editor, self._session = editor, session
        self._typed: list[str] = []
        self._asked = self._warned = ""

    def run(self, plan: DrillPlan) -> None:
        session = self._session
        deadline_s = time.monotonic() + _CONNECT_WITHIN_S
        while (session.problem or not session.health.rate) and time.monotonic() < deadline_s:
            self._tick()
        if problem := session.health.microphone_problem:
            raise SidelineError(f"{problem}; leave its source empty to record without sound")
        session.arm()
        session.start_drill(plan)
        drill, (width, height) = session.drill, session.health.size
        assert drill
        warn(f"the camera gives {width}×{height} at {session.health.rate:.1f} fps; Ctrl+C stops")
        by_key = not session.machine and session.setup.trigger.kind == "key"
        if by_key or len(set(plan.athletes)) > 1:  # reading its terminal would suspend a background job
            threading.Thread(target=self._read_lines, daemon=True).start()
        while session.takes_due or not (drill.finished or session.alarm):
            if not session.capture.process.is_alive():
                raise SidelineError(session.problem)
            self._tick()
            if drill.awaits_ready and not (drill.paused or session.recording):
                self._await_ready(drill.coming.athlete)
            elif by_key and drill.running:
                self._await_key()
            elif "" not in self._typed:
                self._typed.clear()  # a word typed early answers no later question
        if session.alarm:
            doubt = ", and one more ball may have left" if session.ball_in_doubt else ""
            raise SidelineError(f"{session.alarm}; stopped after {drill.done} of {plan.throws} passes{doubt}")

    def _tick(self) -> None:
        time.sleep(TICK_S)
        for event in self._session.tick():
            if isinstance(event, Take):
                file_take(self._editor, event)
                recording = event.clip.recording
                warn(f"recorded {recording.name}, {counted(recording.dropped_frames or 0, 'frame')} dropped")
            elif isinstance(event, TakeLost):
                warn(f"a throw has no take: {event.cause}")
        warning = (self._session.warning or self._session.advice) if self._session.armed else ""
        if warning not in ("", self._warned):
            warn(warning)
        self._warned = warning

    def _read_lines(self) -> None:
        """Read unbuffered, so that this thread holds no lock when the program ends. An empty line marks the end."""
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                self._typed.append(line.decode(errors="replace"))
        self._typed.append("")

    def _next_line(self, prompt: str) -> str | None:
        if prompt != self._asked:
            self._asked = prompt
            warn(prompt)
        if self._typed[:1] == [""] and not self._session.takes_due:
            raise SidelineError(f"there is no input to read, and the drill needs it ({prompt})")
        return self._typed.pop(0) if self._typed and self._typed[0] else None

    def _await_ready(self, athlete: str) -> None:
        if folded(self._next_line(f"type ready when {athlete} is in place") or "") == "ready":
            self._session.resume()
            self._asked = ""

    def _await_key(self) -> None:
        if not self._session.recording and self._next_line("press Enter as each ball is thrown"):
            self._session.release(time.monotonic())
