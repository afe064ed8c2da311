"""Suggesting adds unconfirmed attempts where contacts are found, and accepting confirms them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch.attempts import Attempt, Change, Outcome, Recording, by_recording
from pipeline.errors import FileError, describe
from pipeline.media.index import Source
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.store.suggestions import Suggestion
from pipeline.texts import counted
from pipeline.threads import in_threads

ONE_ATTEMPT_S = 6.0
_SAME_CONTACT_S = 0.2
_DELIVER_EVERY_S = 1.0  # the window lists its attempts afresh at each delivery


@dataclass(frozen=True)
class Suggested:
    """These are key frames that were found, ready to be stored."""

    suggestions: list[Suggestion]

    def store(self, project: Project) -> list[Change]:
        """Return the attempts that it adds."""
        new = [each for each in self.suggestions if each.attempt not in project.attempts.by_id]
        changes = [Change(None, Attempt(each.recording, each.attempt)) for each in new]
        with project.database.transaction():
            project.suggestions.add(self.suggestions)
            project.attempts.apply(changes, "Suggest", "")
        return changes


@dataclass(frozen=True)
class JudgedTake:
    """A judged take holds a fresh take's key frame and, if a model fits, a prediction."""

    suggested: Suggested
    run: Run | None = None
    prediction: Prediction | None = None

    def store(self, project: Project) -> None:
        """Store the key frame and the prediction, unless the attempt was deleted while it was being judged."""
        if all(suggestion.attempt in project.attempts.by_id for suggestion in self.suggested.suggestions):
            self.suggested.store(project)
            if self.run and self.prediction:
                project.runs.show_predictions(self.run, [self.prediction])


@dataclass
class Suggesting:
    """The report of a search counts what was found, with a line for each recording that could not be read."""

    found: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{counted(self.found, 'key frame')} suggested"


@dataclass(frozen=True)
class Search:
    """A search looks through one recording. It holds all that it needs, so any thread can run it."""

    recording: Recording
    attempts: list[Attempt]
    source: Source

    def run(self) -> list[Suggestion]:
        from pipeline.catch.contacts import every_contact, first_touch

        recording, attempts, size = self.recording, self.attempts, (self.recording.width, self.recording.height)
        if _is_marked(recording, attempts):
            return []
        if single := _is_one_throw(recording, attempts):
            frames = [first_touch(self.source, size, next((a.thrown for a in attempts if a.thrown), None))]
        else:
            frames = every_contact(self.source, size)
        marked_s = [attempt.key_time_s for attempt in attempts if attempt.key_time_s is not None]
        suggestions = []
        for frame, time_s in zip(frames, self.source.index.times_s[frames].tolist(), strict=True):
            if all(abs(time_s - at_s) > _SAME_CONTACT_S * recording.slowdown for at_s in marked_s):
                attempt = attempts[0] if single and attempts else Attempt(recording.id)
                suggestions.append(Suggestion(attempt.id, recording.id, frame, time_s))
        return suggestions


def _is_one_throw(recording: Recording, attempts: list[Attempt]) -> bool:
    real_duration_s = recording.duration_s / recording.slowdown
    return any(attempt.thrown for attempt in attempts) or round(real_duration_s, 1) <= ONE_ATTEMPT_S


def _is_marked(recording: Recording, attempts: list[Attempt]) -> bool:
    return _is_one_throw(recording, attempts) and any(a.key_frame is not None or a.labelled for a in attempts)


def suggest(root: Path, progress: Progress) -> Suggesting:
    """Deliver `Suggested`s for the recordings that have had no suggestion yet."""
    report, delivered_s = Suggesting(), 0.0
    with Project(root, writable=False) as project:
        searches = list(_searches(project, report.problems))
    found: list[Suggestion] = []
    for search, result in in_threads(Search.run, searches, progress, "Finding contacts in recording"):
        try:
            found += result.result()
        except FileError as error:
            report.problems.append(str(error))
        if found and (search is searches[-1] or time.monotonic() - delivered_s > _DELIVER_EVERY_S):
            progress.deliver(Suggested(found))
            report.found += len(found)
            found, delivered_s = [], time.monotonic()
    return report


def _searches(project: Project, problems: list[str]) -> Iterator[Search]:
    done = {suggestion.recording for suggestion in project.suggestions.by_attempt.values()}
    attempts = by_recording(project.attempts.by_id.values())
    for id_, recording in project.recordings.by_id.items():
        if not (id_ in done or _is_marked(recording, attempts[id_])):
            try:
                yield Search(recording, attempts[id_], project.recordings.source(id_))
            except (FileError, OSError) as error:
                problems.append(describe(error))


def model_for_suggestions(project: Project) -> Run | None:
    """Return the run that can fill in the labels of the suggestions that wait, real ones first."""
    waiting = [a for a in project.attempts.by_id.values() if project.suggestions.pending(a)]
    kinds = sorted({bool(project.recordings.by_id[attempt.recording].simulated) for attempt in waiting})
    return next(filter(None, (project.runs.fitting(Sport.CATCH, simulated) for simulated in kinds)), None)


def predicted_outcome(prediction: Prediction) -> Outcome:
    return Outcome.CATCH if prediction.positive else Outcome.DROP


def with_key_frame(project: Project, attempt: Attempt) -> Attempt:
    """Return the attempt with its suggested key frame, if it has no other."""
    found = project.suggestions.pending(attempt)
    return replace(attempt, key_frame=found.frame, key_time_s=found.time_s) if found else attempt


def accepted(project: Project, attempt: Attempt, prediction: Prediction | None) -> Attempt:
    """Suggestions fill only what is empty, and only in an attempt that is not labelled yet."""
    if attempt.labelled:
        return attempt
    attempt = with_key_frame(project, attempt)
    if prediction is None:
        return attempt
    outcome, subclasses = attempt.outcome or predicted_outcome(prediction), attempt.subclasses or prediction.subclasses
    return replace(attempt, outcome=outcome, subclasses=subclasses)
