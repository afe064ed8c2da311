"""A whole session: the capture process on a network camera, and the firmware on a pseudo-terminal."""

import os
import signal
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pipeline.catch.passes import QUADRANTS
from pipeline.errors import SidelineError
from pipeline.media.reader import read_picture
from pipeline.rig.drill import DrillPlan
from pipeline.rig.session import Session
from pipeline.rig.setup import CameraSetup, MachineSetup, MicrophoneSetup, RigSetup, TriggerSetup
from pipeline.rig.takes import PendingTake, recover_takes
from resources.firmware.controller import DISARMED, TONE_MS
from tests.support.rigs import BRIEF, LOB, Bench, Driver, network_camera, until
from tests.support.videos import SOUND_RATE, clicks, number_in

LONG = PendingTake(replace(LOB, distance_m=80))


def camera_alone(camera):
    return RigSetup(CameraSetup(camera.url, 160, 96, 30), MicrophoneSetup(""), timing=BRIEF)


@pytest.fixture(scope="module")
def _rig(tmp_path_factory):
    root = tmp_path_factory.mktemp("Entraînement 練習")
    with network_camera() as camera, closing(Bench(root / "port")) as bench:
        setup = replace(camera_alone(camera), machine=MachineSetup("serial", str(bench.port)))
        with closing(Session(root, setup)) as session:
            yield session, camera, bench


@pytest.fixture
def rig(_rig):
    """Armed. The devices are shared, since they take seconds to start."""
    session, camera, bench = _rig
    driver = Driver(session)
    driver.camera, driver.bench, driver.board, session.next_take = camera, bench, bench.board, PendingTake(LOB)
    bench.board.feeds.clear()
    driver.arm()
    yield driver
    session.end_drill()
    session.stop()
    camera.state, bench.board.stop_pressed, bench.board.has_ball = "live", False, True
    bench.board.on_feed = lambda: None
    bench.mend()
    driver.until(lambda: not session.takes_due)


def announce(rig):
    rig.session.start_drill(DrillPlan(LOB, 3, 0))
    rig.until(lambda: rig.board.sounding)


def assert_called_off(rig, alarm):
    rig.until(lambda: not rig.session.armed and rig.bench.controller.state == DISARMED)
    assert alarm in rig.session.alarm
    assert (rig.session.drill.paused, rig.session.drill.done, rig.board.feeds) == (True, 0, [])


def test_a_drill_waits_for_each_athlete_stores_each_pass_and_disarms_at_its_end(rig):
    session = rig.session
    session.next_take = PendingTake(location="North field", background="trees")
    session.start_drill(DrillPlan(LOB, 2, 0, ["A", "B"], 1, QUADRANTS, reach_m=0.2))
    planned = session.drill.throws
    rig.until(lambda: session.drill.awaits_ready)
    with pytest.raises(SidelineError, match="not over"):
        session.resume()
    rig.until(lambda: rig.takes and not session.recording)
    session.pause()
    session.resume()
    rig.wait(0.4)
    assert not session.throwing and len(rig.board.feeds) == 1
    session.resume()
    rig.until(lambda: len(rig.takes) == 2 and not session.armed)
    assert [(t.attempt.athlete, replace(t.attempt.thrown, release_s=None)) for t in rig.takes] == planned
    assert [aim[0] / 10 for aim in rig.board.aims[-2:]] == [thrown.azimuth_deg for _, thrown in planned]
    assert len(rig.board.feeds) == 2 and min(rig.board.feeds) > TONE_MS - 50
    attempt, recording = rig.takes[0].attempt, rig.takes[0].clip.recording
    assert (attempt.location, attempt.background, attempt.outcome, session.alarm) == ("North field", "trees", None, "")
    assert attempt.thrown.release_s == pytest.approx(BRIEF.before_s, abs=0.1)
    assert recording.duration_s == pytest.approx(BRIEF.before_s + LOB.flight_s + BRIEF.after_s, abs=0.2)


def test_throws_keep_their_interval(rig):
    rig.session.start_drill(DrillPlan(LOB, 2, 2.2))
    rig.until(lambda: rig.board.feeds)
    first_s = time.monotonic()
    rig.until(lambda: len(rig.board.feeds) == 2)
    assert 2 < time.monotonic() - first_s < 3


def test_nothing_is_thrown_while_disarmed_or_beyond_the_limits(rig):
    session = rig.session
    with pytest.raises(SidelineError, match="azimuth"):
        session.start_drill(
            DrillPlan(replace(LOB, azimuth_deg=44.9, elevation_deg=15, distance_m=20), 4, 0, quadrants=QUADRANTS)
        )
    session.next_take = PendingTake(replace(LOB, speed_m_s=31))
    with pytest.raises(SidelineError, match="speed"):
        session.throw()
    session.stop()
    for action in (session.throw, session.resume, lambda: session.start_drill(DrillPlan(LOB, 1, 0))):
        with pytest.raises(SidelineError, match="Arm the machine first"):
            action()


def test_a_second_press_of_throw_is_refused(rig):
    rig.session.throw()
    with pytest.raises(SidelineError, match="not over"):
        rig.session.throw()


def test_arming_again_after_a_stop_does_not_resume_the_drill(rig):
    announce(rig)
    rig.session.stop()
    assert_called_off(rig, "")
    rig.arm()
    rig.wait(0.4)
    assert not (rig.session.throwing or rig.board.sounding)


def test_a_stray_trigger_during_the_tone_does_not_keep_pause_from_calling_off_the_throw(rig):
    announce(rig)
    rig.session.release(time.monotonic())
    rig.session.pause()
    assert_called_off(rig, "")
    assert not rig.session.takes_due


def test_triggers_without_a_throw_make_one_take_that_does_not_count_in_the_drill(rig):
    rig.session.start_drill(DrillPlan(LOB, 3, 600))
    for _ in range(3):
        rig.session.release(time.monotonic())
    rig.until(lambda: not rig.session.takes_due)
    assert (len(rig.takes), rig.session.drill.done) == (1, 0)


def test_a_frozen_program_lets_the_controller_disarm_itself(rig):
    announce(rig)
    until(lambda: rig.bench.controller.state == DISARMED)
    time.sleep(0.2)
    assert_called_off(rig, "The program froze")


def test_a_lost_link_disarms_both_ends(rig):
    announce(rig)
    rig.bench.inbound = lambda _: b""
    assert_called_off(rig, "machine")


def test_a_cut_in_the_line_back_feeds_no_ball(rig):
    announce(rig)
    rig.bench.outbound = lambda _: b""
    assert_called_off(rig, "The link to the machine is lost")
    assert not (rig.session.ball_in_doubt or rig.session.takes_due)


def test_a_ball_that_leaves_as_the_link_is_cut_is_recorded_and_counted_when_the_link_is_back(rig):
    rig.board.on_feed = rig.bench.cut
    announce(rig)
    rig.until(lambda: rig.session.recording)
    assert rig.session.ball_in_doubt and not rig.session.armed
    rig.bench.mend()
    [take] = rig.until(lambda: rig.takes)
    assert (rig.session.drill.done, rig.session.ball_in_doubt, take.attempt.note) == (1, False, "")


def test_a_second_take_is_refused_with_the_reason(rig):
    rig.session.record_now()
    with pytest.raises(SidelineError, match="already being recorded"):
        rig.session.record_now()


def test_the_emergency_stop_is_named(rig):
    announce(rig)
    rig.board.stop_pressed = True
    assert_called_off(rig, "The emergency stop is pressed")


def test_a_full_disk_stops_the_drill_before_the_next_throw(rig, monkeypatch):
    rig.session.start_drill(DrillPlan(LOB, 3, 0))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=10**6))
    assert_called_off(rig, "The disk is full")
    with pytest.raises(SidelineError, match="The disk is full"):
        rig.session.arm()


def test_a_hung_capture_process_disarms(rig):
    os.kill(rig.session.capture.process.pid, signal.SIGSTOP)
    try:
        rig.until(lambda: not rig.session.armed)
    finally:
        os.kill(rig.session.capture.process.pid, signal.SIGCONT)
    assert rig.session.alarm == "Capture does not answer"
    rig.wait(0.5)


def test_a_failed_camera_disarms_keeps_its_part_of_the_take_and_reconnects(rig):
    rig.session.next_take = PendingTake(replace(LOB, distance_m=20))
    rig.session.release(time.monotonic())
    rig.wait(0.4)
    rig.camera.state = "frozen"
    rig.until(lambda: rig.takes and not rig.session.armed)
    [take] = rig.takes
    assert "The camera" in rig.session.alarm
    assert take.attempt.flagged and take.attempt.note.startswith("Cut short. The camera")
    assert 0.3 < take.clip.recording.duration_s < 1.3
    rig.camera.state = "live"
    rig.until(lambda: not rig.session.problem)
    assert not rig.session.armed


@pytest.mark.parametrize("found", ["at the next start", "on reconnecting"])
def test_a_killed_take_is_recovered_less_half_a_second_at_most(project, found):
    with network_camera() as camera:
        driver = Driver(session := Session(project.root, camera_alone(camera)))
        driver.until(lambda: not session.problem)
        session.next_take = LONG
        session.release(time.monotonic())
        driver.wait(1.2)
        last_seen = number_in(session.capture.preview.picture())
        session.capture.process.kill()
        session.capture.process.join()
    assert "died" in session.problem
    if found == "on reconnecting":
        session.close()[0].store(project)
    assert recover_takes(project) == (found == "at the next start")
    [attempt] = project.attempts.by_id.values()
    source = project.recordings.source(attempt.recording)
    assert last_seen - number_in(read_picture(source, len(source.index) - 1)) <= 0.5 * camera.rate
    assert attempt.flagged


def test_without_a_machine_a_loud_sound_starts_a_take_and_closing_keeps_it(project, loopback):
    import sounddevice

    with network_camera() as camera:
        setup = replace(camera_alone(camera), microphone=MicrophoneSetup(), trigger=TriggerSetup("sound"))
        driver = Driver(session := Session(project.root, setup))
        try:
            driver.until(lambda: not (session.problem or session.warning))
            session.next_take = LONG
            session.arm()
            sounddevice.play(clicks([0.5], 0.6), SOUND_RATE)
            driver.until(lambda: session.recording)
            driver.wait(0.3)
        finally:
            sounddevice.stop()
            takes = session.close()
    [take] = takes
    assert take.clip.recording.has_sound and take.attempt.note == "Cut short. Recording was ended."
    assert session.health.peaks.max() == pytest.approx(0.8, abs=0.1)


def test_a_contact_machine_is_recorded_around_its_release_and_throws_no_quadrants(project, loopback, chip):
    machine, trigger = MachineSetup("contact", gpio_chip=chip.path), TriggerSetup(release_after_s=0.4)
    with network_camera() as camera:
        setup = replace(camera_alone(camera), machine=machine, trigger=trigger)
        with closing(Session(project.root, setup)) as session:
            (driver := Driver(session)).arm()
            with pytest.raises(SidelineError, match="aimed by hand"):
                session.start_drill(DrillPlan(LOB, 1, 0, quadrants=QUADRANTS))
            session.start_drill(DrillPlan(LOB, 1, 0))
            driver.until(lambda: 1 in chip.levels)
            at_pulse = number_in(session.capture.preview.picture())
            driver.until(lambda: driver.takes)[0].store(project)
    [attempt] = project.attempts.by_id.values()
    first = number_in(read_picture(project.recordings.source(attempt.recording), 0))
    assert (first - at_pulse) / camera.rate + attempt.thrown.release_s == pytest.approx(0.4, abs=0.2)
    assert chip.levels == [0, 1, 0]
