"""Adding unconfirmed attempts where contacts are found, and accepting them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch.attempts import Attempt, Change, Outcome, Recording, by_recording
from pipeline.errors import FileError
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.store.suggestions import Suggestion

ONE_ATTEMPT_S = 6.0
_SAME_CONTACT_S = 0.2


@dataclass(frozen=True)
class Suggested:
    """For one recording."""

    suggestions: list[Suggestion]

    def store(self, project: Project) -> list[Change]:
        """Returns the attempts that it adds."""
        new = [each for each in self.suggestions if each.attempt not in project.attempts.by_id]
        changes = [Change(None, Attempt(each.recording, each.attempt)) for each in new]
        with project.database.transaction():
            project.suggestions.add(self.suggestions)
            project.attempts.apply(changes, "Suggest", "")
        return changes


@dataclass(frozen=True)
class Verdict:
    """On a fresh take."""

    suggested: Suggested
    run: Run | None = None
    prediction: Prediction | None = None

    def store(self, project: Project) -> None:
        """Unless the attempt was deleted while it was being judged."""
        if all(suggestion.attempt in project.attempts.by_id for suggestion in self.suggested.suggestions):
            self.suggested.store(project)
            if self.run and self.prediction:
                project.runs.show_predictions(self.run, [self.prediction])


@dataclass
class Suggesting:
    found: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.found} key frames suggested"


def suggest(root: Path, progress: Progress) -> Suggesting:
    """Delivers a `Suggested` for each recording that has had no suggestion yet."""
    report = Suggesting()
    with Project(root, writable=False) as project:
        done = {suggestion.recording for suggestion in project.suggestions.by_attempt.values()}
        attempts = by_recording(project.attempts.by_id.values())
        waiting = [recording for recording in project.recordings.by_id.values() if recording.id not in done]
        for recording in progress.over(waiting, "Finding contacts in recording"):
            try:
                suggested = suggest_for(project, recording, attempts[recording.id])
            except FileError as error:
                report.problems.append(str(error))
                continue
            report.found += len(suggested.suggestions)
            progress.deliver(suggested)
    return report


def suggest_for(project: Project, recording: Recording, attempts: list[Attempt]) -> Suggested:
    from pipeline.catch.contacts import every_contact, first_touch

    marked_s = [attempt.key_time_s for attempt in attempts if attempt.key_time_s is not None]
    thrown = next((attempt.thrown for attempt in attempts if attempt.thrown), None)
    single = thrown is not None or round(recording.duration_s, 1) <= ONE_ATTEMPT_S
    if single and any(attempt.key_frame is not None or attempt.labelled for attempt in attempts):
        return Suggested([])
    source, size = project.recordings.source(recording.id), (recording.width, recording.height)
    frames = [first_touch(source, size, thrown)] if single else every_contact(source, size)
    found = [(frame, float(source.index.times_s[frame])) for frame in frames]
    return Suggested(
        [
            Suggestion((attempts[0] if single and attempts else Attempt(recording.id)).id, recording.id, frame, time_s)
            for frame, time_s in found
            if all(abs(time_s - at_s) > _SAME_CONTACT_S for at_s in marked_s)
        ]
    )


def model_for_suggestions(project: Project) -> Run | None:
    """The one that can fill in the labels of the suggestions that wait, real ones first."""
    waiting = [a for a in project.attempts.by_id.values() if project.suggestions.pending(a)]
    kinds = sorted({bool(project.recordings.by_id[attempt.recording].simulated) for attempt in waiting})
    return next(filter(None, (project.runs.fitting(Sport.CATCH, simulated) for simulated in kinds)), None)


def predicted_outcome(prediction: Prediction) -> Outcome:
    return Outcome.CATCH if prediction.positive else Outcome.DROP


def with_key_frame(project: Project, attempt: Attempt) -> Attempt:
    """With its suggested key frame, if it has no other."""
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
