import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.rig.ordered_ball import Status
from resources.firmware import controller as rules
from resources.firmware.controller import ARMED, DISARMED, TONE_MS, WATCHDOG_MS, Controller
from resources.firmware.wire import Parser, frame
from tests.support.rigs import WatchedBoard

PASS = (-35, 100, 2000, 300)


class Host:
    """Speaks the protocol to a controller, in time of its own."""

    def __init__(self):
        self.now_ms, self.session, self.sequence, self.sent = 0, 0, 0, []
        self.board = WatchedBoard(lambda: self.now_ms)
        self.controller = Controller(self.board)
        self.hello()

    def send(self, data):
        for _, numbers in Parser().feed(self.controller.step(self.now_ms, data)):
            self.status = Status(*numbers)

    def hello(self):
        self.session, self.sequence = self.session + 1, 0
        self.sent.append(frame("HELLO", self.session))
        self.send(self.sent[-1])

    def order(self, word, *numbers):
        self.sequence += 1
        self.sent.append(frame(word, self.session, self.sequence, *numbers))
        self.send(self.sent[-1])

    def arm(self):
        self.order("ARM", self.status.epoch)

    def throw(self, values=PASS):
        self.order("THROW", self.status.epoch, self.status.throws + 1, *values)

    def wait(self, ms, line=None):
        for _ in range(ms // 50):
            self.now_ms += 50
            self.send(frame("BEAT", self.session, 0) if line is None else line)


@pytest.fixture
def host():
    armed = Host()
    armed.arm()
    return armed


def test_it_starts_disarmed_and_refuses_a_throw():
    host = Host()
    assert host.status.state == DISARMED
    host.throw()
    host.wait(3000)
    assert (host.board.feeds, host.status.fault) == ([], rules.REFUSED)


def test_it_cannot_be_armed_without_a_handshake():
    controller = Controller(WatchedBoard())
    controller.step(0, frame("ARM", 0, 1, 1) + frame("ARM", 9, 1, 1))
    assert controller.state == DISARMED


def test_a_throw_is_aimed_then_announced_then_fed(host):
    host.board.is_ready = False
    host.throw()
    host.wait(2000)
    assert (host.board.aims, host.board.sounding) == ([PASS], False)
    host.board.is_ready = True
    host.wait(2000)
    assert (host.board.feeds, host.status.throws, host.status.state) == ([TONE_MS], 1, ARMED)


@pytest.mark.parametrize("values", [(451, 100, 2000, 0), (0, -51, 2000, 0), (0, 100, 3001, 0), (0, 100, 2000, 801)])
def test_a_pass_outside_its_limits_disarms_it(host, values):
    host.throw(values)
    assert (host.status.state, host.status.fault, host.board.aims) == (DISARMED, rules.OUT_OF_RANGE, [])


@pytest.mark.parametrize("line", [b"", b"\xff$$*\n", frame("BEAT", 99, 0)], ids=["silence", "noise", "another's"])
def test_without_its_heartbeat_it_disarms_before_the_tone_ends(host, line):
    host.throw()
    host.wait(WATCHDOG_MS + 50, line)
    assert (host.status.state, host.status.fault) == (DISARMED, rules.WATCHDOG)
    host.wait(3000)
    assert not (host.board.feeds or host.board.sounding or host.board.driven)


@pytest.mark.parametrize("line", [frame("STOP", 99, 0), frame("HELLO", 99)], ids=["stop", "handshake"])
def test_anyone_can_call_off_a_throw_at_the_last_moment(host, line):
    host.throw()
    host.now_ms += 50
    host.wait(TONE_MS - 100)
    host.now_ms += 50
    host.send(line)
    assert (host.status.state, host.board.feeds) == (DISARMED, [])


def test_the_emergency_stop_disarms_it_and_releasing_that_does_not_arm_it(host):
    host.throw()
    host.board.stop_pressed = True
    host.wait(50)
    host.arm()
    host.board.stop_pressed = False
    host.wait(3000)
    assert (host.status.state, host.status.fault, host.board.feeds) == (DISARMED, rules.EMERGENCY, [])


@pytest.mark.parametrize("cut_ms", range(50, TONE_MS, 100))
def test_a_link_that_is_cut_at_any_moment_of_the_tone_feeds_no_ball(host, cut_ms):
    host.throw()
    host.wait(cut_ms)
    host.wait(3000, b"")
    assert (host.board.feeds, host.status.state, host.status.fault) == ([], DISARMED, rules.WATCHDOG)


def test_a_heartbeat_that_comes_long_after_the_tone_feeds_no_ball(host):
    host.throw()
    host.wait(TONE_MS - 50)
    host.wait(rules.GO_AHEAD_WITHIN_MS + 50, b"")
    host.wait(1000)
    assert (host.board.feeds, host.status.state) == ([], DISARMED)


def test_a_ball_that_leaves_just_after_a_stop_is_counted(host):
    host.board.has_ball = False
    host.throw()
    host.wait(TONE_MS + 100)
    host.order("STOP")
    host.board.has_ball = True
    host.wait(50, b"")
    assert (host.status.state, host.status.throws, host.status.age_ms) == (DISARMED, 1, 0)


def test_a_ball_that_does_not_leave_is_not_fed_again(host):
    host.board.has_ball = False
    host.throw()
    host.wait(6000)
    assert (host.status.fault, host.status.throws, len(host.board.feeds)) == (rules.JAMMED, 0, 1)
    assert not host.board.feeding


def test_playing_back_a_whole_session_throws_nothing(host):
    host.throw()
    host.wait(2000)
    played = [frame("HELLO", 99), *host.sent]
    for line in played:
        host.send(line)
    host.wait(3000)
    assert (len(host.board.feeds), host.status.state) == (1, DISARMED)


steps = st.one_of(
    st.tuples(st.sampled_from(["arm", "throw", "pass", "stop", "hello", "button"]), st.none()),
    st.tuples(st.just("pass"), st.none()),
    st.tuples(st.sampled_from(["wait", "silence", "repeat"]), st.integers(0, 1500)),
    st.tuples(st.just("noise"), st.binary(max_size=40)),
    st.tuples(st.sampled_from(["ARM", "THROW", "BEAT", "HELLO", "STATE"]), st.lists(st.integers(-1, 4), max_size=9)),
)


@settings(max_examples=200)
@given(st.lists(steps, min_size=5, max_size=30))
def test_whatever_arrives_the_tone_comes_first_and_no_command_throws_twice(script):
    host = Host()
    for number, (step, value) in enumerate(script):
        if step == "arm" or (step == "pass" and host.controller.state == DISARMED):
            host.arm()
        if step in ("throw", "pass"):
            host.throw((number, *PASS[1:]))  # the azimuth tells the commands apart
            host.wait(1200 * (step == "pass"))
        elif step == "stop":
            host.order("STOP")
        elif step == "hello":
            host.hello()
        elif step == "button":
            host.board.stop_pressed ^= True
        elif step in ("wait", "silence"):
            host.wait(value, None if step == "wait" else b"")
        elif step == "repeat":
            host.send(host.sent[value % len(host.sent)])
        elif step != "arm":
            host.send(value if step == "noise" else frame(step, *value))
        board = host.board
        assert host.controller.state != DISARMED or not (board.feeding or board.sounding or board.driven)
    host.wait(1200)
    assert all(tone_ms >= TONE_MS for tone_ms in host.board.feeds)
    assert len(host.board.feeds) <= len(host.board.aims) == len(set(host.board.aims))
