"""The accounting for balls, with a list in place of the capture process."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from pipeline.rig.capture import Standby
from pipeline.rig.drill import Drill, DrillPlan
from pipeline.rig.ledger import TakeBegun, TakeLedger, TakeLost, TakeWithdrawn
from pipeline.rig.ordered_ball import BallFate, OrderedBall, Status
from pipeline.rig.take_writer import TakeFailed
from pipeline.rig.takes import PendingTake, finish_take
from resources.firmware.controller import ARMED, DISARMED, FEEDING, WARNING
from tests.support.rigs import BRIEF, LOB, written_take

DUE_S = 100.0


@pytest.fixture
def due(project):
    """A drill's first ball is due, and `record` writes the take that capture stands by for."""
    sent, drill = [], Drill(DrillPlan(LOB, 3, 0))
    ledger = TakeLedger(project.root, BRIEF, sent.append)
    ledger.order(PendingTake(LOB), drill)
    ledger.expect_ball(DUE_S)
    pending = replace(sent[0].order.pending, thrown=replace(LOB, release_s=BRIEF.before_s))

    def record():
        ledger.receive(finish_take(written_take(project.root, range(9), pending), pending))

    return SimpleNamespace(ledger=ledger, sent=sent, drill=drill, id=pending.attempt_id, record=record)


def test_a_take_made_during_a_freeze_waits_for_the_machines_word_and_gets_the_true_release(due):
    due.record()
    assert due.ledger.events() == []
    for _ in range(2):  # a trigger and the machine both report it
        due.ledger.ball_left(DUE_S + 0.3)
    begun, take = due.ledger.events()
    assert (begun.pending.attempt_id, due.drill.done, due.ledger.takes_due) == (due.id, 1, 0)
    assert (take.attempt.thrown.release_s, take.attempt.flagged) == (pytest.approx(BRIEF.before_s + 0.3), False)


def test_a_take_whose_ball_never_left_is_deleted(due, project):
    due.ledger.follow(BallFate.UNKNOWN)
    due.ledger.follow(BallFate.STAYED)
    due.record()
    assert due.ledger.events()[1:] == [TakeWithdrawn(due.id)]
    assert (due.drill.done, list(project.root.glob("media/*"))) == (0, [])


def test_a_take_that_stays_in_doubt_is_kept_and_flagged_and_its_ball_is_counted_when_confirmed(due):
    due.ledger.follow(BallFate.UNKNOWN)
    due.record()
    _, take = due.ledger.events(closing=True)
    assert take.attempt.flagged and "did not confirm" in take.attempt.note and due.drill.done == 0
    due.ledger.ball_left(DUE_S)
    assert (due.drill.done, due.ledger.events(), due.ledger.takes_due) == (1, [], 0)


def test_a_throw_that_is_called_off_cancels_the_standby(due):
    due.ledger.follow(BallFate.STAYED)
    assert (due.sent[-1], due.ledger.takes_due, due.ledger.events()) == (Standby(None), 0, [])


def test_a_ball_that_the_camera_missed_is_counted_and_named(due):
    due.ledger.ball_left(DUE_S)
    due.ledger.receive(TakeFailed(due.id, "No picture", None))
    begun, lost = due.ledger.events()
    assert (type(begun), lost, due.drill.done) == (TakeBegun, TakeLost(due.id, "No picture"), 1)


@pytest.mark.parametrize(
    ("version", "heard", "fate"),
    [
        (2, [{"session": 8, "epoch": 4, "throws": 1}], BallFate.LEFT),
        (2, [{"session": 8, "epoch": 4}], BallFate.STAYED),
        (2, [{"session": 8, "epoch": 2}], BallFate.UNKNOWN),  # it has restarted
        (2, [{"state": FEEDING}, {"epoch": 3}], BallFate.STAYED),
        (1, [{"state": FEEDING}, {"epoch": 3}], BallFate.UNKNOWN),  # it stopped watching for the ball
    ],
)
def test_a_due_balls_fate_is_read_from_the_controllers_counts(version, heard, fate):
    before = Status(version, session=7, sequence=1, state=ARMED, fault=0, epoch=2, throws=0, age_ms=0)
    ball = OrderedBall(before, 0)
    ball.hear(replace(before, state=WARNING), 0)
    assert ball.note_heartbeat(0.95) == 1
    assert ball.fate(connected=False) is BallFate.UNKNOWN
    for number, changes in enumerate([*heard, heard[-1], {"epoch": 1}]):  # a restart long afterwards changes nothing
        ball.hear(replace(before, **{"state": DISARMED} | changes), 2 + 2 * number)
    assert ball.fate(connected=True) is fate
