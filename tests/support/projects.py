"""Projects with something in them."""

from pipeline.exchange.reading import Translation, preview
from pipeline.importing.videos import import_clips
from pipeline.progress import Progress
from pipeline.store.ordering import in_order
from tests.support.videos import clicks, make_video


class Storing(Progress):
    def __init__(self, project):
        self._project = project

    def deliver(self, clip):
        clip.store(self._project)


def add_clips(project, *paths, link=False, rate=None):
    return import_clips(project.root, paths, link, rate, Storing(project))


def add_sheet(project, path, **renames):
    plan = preview(project, [path], Translation(renames), {}).plan
    project.attempts.apply(plan.changes, "Import", "tester")
    return plan


def attempts_of(project):
    return in_order(project, project.attempts.by_id.values())


def make_practice(folder, recordings=6):
    """Recordings with two hits and two scratches each, told apart by pitch, and their `labels.csv`."""
    lines = ["file,time_s,outcome"]
    for n in range(recordings):
        sound = clicks([1, 5], 9, 3000, 0.1) + clicks([3, 7], 9, 300, 0.1)
        make_video(folder / f"take{n}.mp4", 90, rate=10, first_number=100 * n, sound=sound)
        lines += [f"take{n}.mp4,{at},{'hit' if at in (1, 5) else 'scratch'}" for at in (1, 3, 5, 7)]
    (folder / "labels.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder
