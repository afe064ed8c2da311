"""Annotators' projects, and what passes between them."""

from dataclasses import replace

from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.exchange.reading import Translation, label_files, preview
from pipeline.progress import Progress
from pipeline.team.bundles import export_bundle
from pipeline.team.receiving import receive
from tests.support.projects import Storing, attempts_of

ODD_NAMES = ("=1+1", "<b>&", "07", "../x", "a_b 5%", "李 Zoë", "NA")


def mark(project, recording, frame, outcome="catch", author="first", **values):
    """`recording` is a name."""
    id_ = project.recordings.named(recording).id
    time_s = float(project.recordings.index(id_).times_s[frame])
    attempt = Attempt(id_, key_frame=frame, key_time_s=time_s, outcome=outcome and Outcome(outcome), author=author)
    project.attempts.apply([Change(None, attempt := replace(attempt, **values))], "Label", author)
    return attempt


def edit(project, attempt, **values):
    project.attempts.apply([Change(attempt, after := replace(attempt, **values))], "Edit", after.author)
    return after


def said(project, *fields):
    return [tuple(getattr(attempt, name) for name in fields) for attempt in attempts_of(project)]


def add_labels(project, path, **how):
    plan = preview(project, label_files(path), Translation(**how), {}).plan
    project.attempts.apply(plan.changes, f"Import {path.name}", "tester")
    return plan


def bundle(project, keys=None, labels=True, media=True):
    export_bundle(project.root, keys, labels, media, path := project.root.with_suffix(".sideline"), Progress())
    return path


def merge(project, source):
    plan = receive(project.root, source, Storing(project))
    plan.store(project, "tester")
    return plan
