"""What a search has found becomes unconfirmed attempts here.

Throws are laid against the project as it is when they are stored, since people go on labelling during a search.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from pipeline.catch.attempts import Attempt, Change, Recording, by_recording
from pipeline.catch.pairing import pair_nearest
from pipeline.catch.throws import Throw
from pipeline.store.history import EditKind
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.store.searches import Searched, Sought
from pipeline.store.sightings import SAME_THROW_S, Sighted
from pipeline.store.suggestions import Suggestion
from pipeline.texts import counted

ONE_ATTEMPT_S = 6.0
_SAME_CONTACT_S = 0.2


def is_one_throw(recording: Recording, attempts: Sequence[Attempt]) -> bool:
    """A take from the rig or a short clip shows one throw at most."""
    real_duration_s = recording.duration_s / recording.slowdown
    return any(attempt.thrown for attempt in attempts) or round(real_duration_s, 1) <= ONE_ATTEMPT_S


def is_marked(recording: Recording, attempts: Sequence[Attempt]) -> bool:
    """Say whether a person has left nothing to find in it."""
    return is_one_throw(recording, attempts) and any(a.key_frame is not None or a.labelled for a in attempts)


@dataclass(frozen=True)
class Found:
    """These are the throws of one recording, in order of time. Contacts are given as throws with only a frame."""

    searched: Searched
    throws: list[Throw]


@dataclass
class Update:
    """An update is all that storing some results changes."""

    suggestions: list[Suggestion] = field(default_factory=list)
    """These are new, or take the place of their attempts' earlier ones."""
    withdrawn: list[str] = field(default_factory=list)
    """These attempts lose their suggestions."""
    added: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)
    sighted: list[Sighted] = field(default_factory=list)
    followed: int = 0
    """So many of those are sightings of marked attempts."""
    fruitless: int = 0
    """Nothing was found in so many recordings."""

    @property
    def attempts(self) -> list[str]:
        """Return the ids of the attempts whose suggestion or sighting changes."""
        suggested = [each.attempt for each in self.suggestions]
        return list(dict.fromkeys([*suggested, *self.withdrawn, *(each.sighting.attempt for each in self.sighted)]))


@dataclass(frozen=True)
class Suggested:
    """These are results of searching, ready to be stored."""

    found: list[Found] = field(default_factory=list)
    sighted: list[Sighted] = field(default_factory=list)
    """These are of attempts whose key frame was marked already."""

    def __bool__(self) -> bool:
        return bool(self.found or self.sighted)

    def store(self, project: Project, spared: Collection[str] = ()) -> Update:
        """The suggestions of the `spared` attempts stay as they are, since someone is looking at them."""
        found = [each for each in self.found if each.searched.recording in project.recordings.by_id]
        sighted = [each for each in self.sighted if _is_still_wanted(project, each)]
        update = Update(sighted=sighted, followed=len(sighted))
        if found:
            planner = _Planner(project, spared, update)
            for each in found:
                planner.plan(each)
        with project.database.transaction():
            project.searches.add([each.searched for each in found])
            project.suggestions.withdraw(update.withdrawn)
            project.suggestions.add(update.suggestions)
            project.sightings.remove(update.attempts)
            project.sightings.put(update.sighted)
            project.attempts.apply(update.added, "Suggest", "")
            # This takes back the step that made them. A deletion would put them in the bin.
            project.attempts.apply(update.removed, "Undo: Suggest", "", EditKind.UNDO)
        return update


def _is_still_wanted(project: Project, sighted: Sighted) -> bool:
    sighting = sighted.sighting
    attempt = project.attempts.by_id.get(sighting.attempt)
    return attempt is not None and (attempt.key_frame, attempt.ball) == (sighting.frame, sighting.through)


class _Planner:
    """The planner works out which throws are new, and which of the earlier suggestions they move or replace."""

    def __init__(self, project: Project, spared: Collection[str], update: Update) -> None:
        self._project, self._spared, self._update = project, spared, update
        self._attempts_in = by_recording(project.attempts.by_id.values())
        self._suggestions_in: dict[str, list[Suggestion]] = defaultdict(list)
        for suggestion in project.suggestions.by_attempt.values():
            self._suggestions_in[suggestion.recording].append(suggestion)

    def plan(self, found: Found) -> None:
        project, sought = self._project, found.searched.sought
        recording = project.recordings.by_id[found.searched.recording]
        attempts = self._attempts_in[recording.id]
        is_alone = is_one_throw(recording, attempts)
        if is_marked(recording, attempts):
            return
        if not found.throws:
            self._update.fruitless += 1
        waiting = {
            each.id: suggestion.time_s
            for each in attempts
            if (suggestion := project.suggestions.pending(each)) and each.id not in self._spared
        }
        times_s = self._open_throws(found, recording, waiting)
        if is_alone and attempts:
            paired = dict.fromkeys(times_s, next(iter(waiting), attempts[0].id))
        else:
            paired = pair_nearest(times_s, waiting, _same_within_s(sought, recording))
        for throw, time_s in times_s.items():
            attempt = project.attempts.by_id[paired[throw]] if throw in paired else Attempt(recording.id)
            self._suggest(attempt, throw, time_s, sought)
        for id_ in sorted(waiting.keys() - paired.values()):
            self._withdraw(project.attempts.by_id[id_], is_alone)

    def _open_throws(self, found: Found, recording: Recording, waiting: Collection[str]) -> dict[Throw, float]:
        """Return the throws on which nobody has decided yet, with their times.

        A person has decided by marking a key frame there, or by rejecting or moving a suggestion that was there.
        """
        attempts, suggestions = self._attempts_in[recording.id], self._project.suggestions
        within_s = _same_within_s(found.searched.sought, recording)
        taken_s = [suggestions.time_s(each) for each in attempts if each.id not in waiting]
        decided = [(time_s, within_s) for time_s in taken_s if time_s is not None]
        # A rejected suggestion reaches less far: it may be a bounce, with its throw just before it.
        decided += [
            (each.time_s, _SAME_CONTACT_S * recording.slowdown)
            for each in self._suggestions_in[recording.id]
            if each.attempt not in waiting
        ]
        frame_times_s = self._project.recordings.index(recording.id).times_s
        times_s = {throw: float(frame_times_s[throw.frame]) for throw in found.throws}
        return {
            throw: time_s
            for throw, time_s in times_s.items()
            if all(abs(time_s - at_s) > reach_s for at_s, reach_s in decided)
        }

    def _suggest(self, attempt: Attempt, throw: Throw, time_s: float, sought: Sought) -> None:
        update = self._update
        strength = float(throw.strength) if sought is Sought.THROW else None
        update.suggestions.append(Suggestion(attempt.id, attempt.recording, int(throw.frame), time_s, strength))
        if sought is Sought.THROW:
            update.sighted.append(Sighted.of(attempt, throw))
        if attempt.id not in self._project.attempts.by_id:
            update.added.append(Change(None, attempt))

    def _withdraw(self, attempt: Attempt, is_alone: bool) -> None:
        """An attempt that a person has touched stays. Among others it keeps its suggestion too, to be found by."""
        if self._project.suggestions.is_untouched(attempt):
            self._update.removed.append(Change(attempt, None))
        elif not is_alone:
            return
        self._update.withdrawn.append(attempt.id)


def _same_within_s(sought: Sought, recording: Recording) -> float:
    return (SAME_THROW_S if sought is Sought.THROW else _SAME_CONTACT_S) * recording.slowdown


@dataclass(frozen=True)
class JudgedTake:
    """A judged take holds a fresh take's throw and, if a model fits, a prediction."""

    suggested: Suggested
    run: Run | None = None
    prediction: Prediction | None = None

    def store(self, project: Project, attempt_id: str) -> None:
        """Store the throw and the prediction, unless the attempt was deleted while it was being judged."""
        if attempt_id in project.attempts.by_id:
            self.suggested.store(project)
            if self.run and self.prediction:
                project.runs.show_predictions(self.run, [self.prediction])


@dataclass
class Suggesting:
    """The report of a search counts what became of its results, with a line for each file that could not be read."""

    sought: Sought = Sought.THROW
    found: int = 0
    withdrawn: int = 0
    fruitless: int = 0
    followed: int = 0
    searched_before: int = 0
    problems: list[str] = field(default_factory=list)

    def count(self, update: Update) -> None:
        self.found += len(update.suggestions)
        self.withdrawn += len(update.withdrawn)
        self.fruitless += update.fruitless
        self.followed += update.followed

    def __str__(self) -> str:
        sentences = [f"{counted(self.found, 'key frame')} suggested"]
        if self.withdrawn:
            sentences[0] += f", and {counted(self.withdrawn, 'earlier suggestion')} withdrawn"
        if self.fruitless:
            sentences.append(f"No {self.sought} was found in {counted(self.fruitless, 'recording')}")
        if self.followed:
            sentences.append(f"The ball was followed in {counted(self.followed, 'marked attempt')}")
        if self.searched_before:
            sentences.append(f"{counted(self.searched_before, 'recording')} had been searched before")
        return ". ".join(sentences)


def model_for_suggestions(project: Project) -> Run | None:
    """Return the run that can fill in the labels of the suggestions that wait, real ones first."""
    waiting = [a for a in project.attempts.by_id.values() if project.suggestions.pending(a)]
    kinds = sorted({bool(project.recordings.by_id[attempt.recording].simulated) for attempt in waiting})
    return next(filter(None, (project.runs.fitting(Sport.CATCH, simulated) for simulated in kinds)), None)
