"""The log holds the throws that the operator has seen since opening the project, with their verdicts and labels."""

from collections import Counter
from dataclasses import dataclass, replace

from pipeline.catch.attempts import Change, Outcome
from pipeline.catch.throws import Fate
from pipeline.labelling.accepting import UntrainedVerdict, untrained_verdict, with_key_frame
from pipeline.rig.early_labels import EarlyLabel, early_labels, forget_early_labels, set_early_label
from pipeline.rig.takes import PendingTake
from pipeline.store.history import EditKind
from pipeline.store.project import Project
from pipeline.store.runs import Prediction
from pipeline.tasks import CATCHES


@dataclass
class Throw:
    """A throw is one ball, from the moment that it leaves. Its label is kept in the project, never here."""

    pending: PendingTake
    number: int
    recording: bool = True
    lost_because: str = ""
    """It says why it has no take, if it never will."""
    judging: bool = False
    """It says whether a model has yet to give its last word."""
    prediction: Prediction | None = None
    early_fate: Fate | None = None
    """The picture showed this while the take was still recorded. It stands until the whole take has been judged."""

    @property
    def id(self) -> str:
        return self.pending.attempt_id


@dataclass(frozen=True)
class Tally:
    """The tally says how often the model and the operator have said each thing."""

    model_caught: int
    model_dropped: int
    model_unsure: int
    caught: int
    dropped: int


class ThrowLog:
    """The log lists either real or simulated throws, as the rig is, and knows which one a key is meant for."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._throws: dict[str, Throw] = {}
        self._watched_id: str | None = None
        self.simulated = False

    def get(self, attempt_id: str) -> Throw | None:
        return self._throws.get(attempt_id)

    @property
    def listed(self) -> list[Throw]:
        """Return the throws to show, newest first."""
        return [throw for throw in reversed(self._throws.values()) if self._is_listed(throw)]

    @property
    def watched(self) -> Throw | None:
        """Return the ball that left last, unless the operator has chosen another since."""
        throw = self._throws.get(self._watched_id or "")
        return throw if throw and self._is_listed(throw) else None

    def _is_listed(self, throw: Throw) -> bool:
        exists = throw.recording or bool(throw.lost_because) or throw.id in self._project.attempts.by_id
        return exists and throw.pending.simulated == self.simulated

    def watch(self, attempt_id: str) -> None:
        if (throw := self.get(attempt_id)) and self._is_listed(throw):
            self._watched_id = attempt_id

    def begin(self, pending: PendingTake, judging: bool = False) -> Throw:
        """A ball has left. All eyes are on it, so the keys are for it from now on."""
        earlier = (throw.number for throw in self._throws.values() if throw.pending.simulated == pending.simulated)
        throw = Throw(pending, 1 + max(earlier, default=0), judging=judging)
        self._throws[throw.id] = throw
        self.watch(throw.id)
        return throw

    def file(self, attempt_id: str) -> Throw:
        """Its take is in the project. That never moves the keys off a throw that the operator has gone back to."""
        if (throw := self.get(attempt_id)) is None:  # it began as the rig was closing
            attempt = self._project.attempts.by_id[attempt_id]
            simulated = self._project.recordings.by_id[attempt.recording].simulated
            throw = self.begin(PendingTake(athlete=attempt.athlete, simulated=simulated, attempt_id=attempt_id))
        throw.recording = False
        return throw

    def lose(self, attempt_id: str, cause: str) -> None:
        """It stays in the list, so that a key meant for it cannot land on the throw before."""
        throw = self._throws[attempt_id]
        throw.recording, throw.judging, throw.prediction, throw.lost_because = False, False, None, cause
        throw.early_fate = None
        forget_early_labels(self._project, [attempt_id])

    def withdraw(self, attempt_id: str) -> None:
        """No ball left after all."""
        del self._throws[attempt_id]
        forget_early_labels(self._project, [attempt_id])

    def hear(self, attempt_id: str, prediction: Prediction | None, final: bool) -> None:
        """Take a model's word. An early one may be missing or overtaken; the final one replaces it."""
        if (throw := self.get(attempt_id)) and (final or (throw.judging and prediction)):
            throw.prediction, throw.judging = prediction, not final
            throw.early_fate = None

    def see(self, attempt_id: str, fate: Fate) -> None:
        """Take the early word of the picture, where no model fits."""
        if (throw := self.get(attempt_id)) and not throw.lost_because:
            throw.early_fate = fate

    def verdict(self, throw: Throw) -> Prediction | None:
        attempt = self._project.attempts.by_id.get(throw.id)
        if attempt is None or throw.judging:  # it has no key frame yet, for a prediction to stand or fall by
            return throw.prediction
        return CATCHES.standing(self._project, attempt, throw.prediction)

    def untrained_verdict(self, throw: Throw) -> UntrainedVerdict | None:
        """Return what the picture says of a throw on which no model speaks."""
        if throw.early_fate:
            return UntrainedVerdict(throw.early_fate)
        attempt = self._project.attempts.by_id.get(throw.id)
        if attempt is None or throw.judging:
            return None
        return untrained_verdict(self._project, attempt, self.verdict(throw))

    def label(self, throw: Throw) -> EarlyLabel:
        return _label_of(self._project, throw)

    def confirm_key_frame(self, attempt_id: str, author: str) -> list[Change]:
        """A label confirms its throw's suggested key frame, also when the label came before the suggestion."""
        attempt = self._project.attempts.by_id.get(attempt_id)
        if attempt is None or attempt.outcome is None or not self._project.suggestions.pending(attempt):
            return []
        changes = [Change(attempt, with_key_frame(self._project, attempt))]
        self._project.attempts.apply(changes, "Key frame", author)
        return changes

    def tally(self) -> Tally:
        throws = self.listed
        verdicts = [verdict for throw in throws if (verdict := self.verdict(throw))]
        sure = [verdict for verdict in verdicts if not verdict.unsure]
        model_caught = sum(verdict.positive for verdict in sure)
        outcomes = Counter(self.label(throw).outcome for throw in throws)
        return Tally(
            model_caught=model_caught,
            model_dropped=len(sure) - model_caught,
            model_unsure=len(verdicts) - len(sure),
            caught=outcomes[Outcome.CATCH],
            dropped=outcomes[Outcome.DROP],
        )


def _label_of(project: Project, throw: Throw) -> EarlyLabel:
    if attempt := project.attempts.by_id.get(throw.id):
        return EarlyLabel(attempt.outcome, attempt.flagged, attempt.author)
    return early_labels(project).get(throw.id, EarlyLabel()) if throw.recording else EarlyLabel()


class ThrowEdit:
    """An edit is one key's change to a throw's label. It can be stored and taken back before or after filing."""

    def __init__(self, project: Project, throw: Throw, label: EarlyLabel, action: str) -> None:
        self._project, self._throw = project, throw
        self.throw_id, self.action = throw.id, action
        self._before, self._after = _label_of(project, throw), label
        attempt = project.attempts.by_id.get(throw.id)
        self._had_key_frame = attempt is not None and attempt.key_frame is not None
        self._sets_outcome = label.outcome != self._before.outcome
        self._sets_flag = label.flagged != self._before.flagged
        self._stored: list[Change] = []

    @property
    def changes_anything(self) -> bool:
        return self._sets_outcome or self._sets_flag

    def store(self) -> list[Change]:
        self._stored = self._put(self._after)
        self._apply(self._stored, self.action, EditKind.EDIT)
        return self._stored

    def unstore(self) -> list[Change]:
        """If the take was filed or got its key frame in between, going back is a new step in its history."""
        if self._stored and not self._project.attempts.are_stale([change.reversed() for change in self._stored]):
            changes, kind = [change.reversed() for change in self._stored], EditKind.UNDO
        else:
            changes, kind = self._put(self._before), EditKind.EDIT
        self._apply(changes, f"Undo: {self.action}", kind)
        return changes

    def _put(self, label: EarlyLabel) -> list[Change]:
        """Return the change that gives the attempt this label. Without an attempt, the label is stored at once."""
        attempt = self._project.attempts.by_id.get(self._throw.id)
        if attempt is None:
            if self._throw.recording:
                set_early_label(self._project, self._throw.id, label)
            return []
        edited = replace(attempt, author=label.author)
        if self._sets_flag:  # otherwise the flag of a take that was cut short would be lost
            edited = replace(edited, flagged=label.flagged)
        if self._sets_outcome:
            edited = replace(edited, outcome=label.outcome)
            if label.outcome:
                edited = with_key_frame(self._project, edited)
            elif not self._had_key_frame:
                edited = replace(edited, key_frame=None, key_time_s=None)
        return [Change(attempt, edited)]

    def _apply(self, changes: list[Change], action: str, kind: EditKind) -> None:
        if changes:
            self._project.attempts.apply(changes, action, self._after.author, kind)
