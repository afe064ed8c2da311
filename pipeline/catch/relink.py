"""Finding moved media again, by content."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PureWindowsPath

from pipeline.catch.attempts import Recording
from pipeline.catch.clips import files_under, stored_path
from pipeline.errors import FileError
from pipeline.files import content_hash
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import folded


@dataclass
class Relinking:
    found: list[Recording] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def store(self, project: Project) -> None:
        for recording in self.found:
            project.recordings.update(recording)

    def __str__(self) -> str:
        return f"{len(self.found)} of {len(self.found) + len(self.problems)} missing recordings found"


def find_missing(root: Path, folder: Path, progress: Progress) -> Relinking:
    """Look under `folder` for the files that the project has lost, whatever their names are now."""
    if not folder.is_dir():
        raise FileError(folder, "is not a folder")
    files = files_under(folder)
    names = {folded(file.name) for file in files}
    wavs = [file for file in files if file.suffix.lower() == ".wav"]
    by_size = defaultdict(list)
    for file in files:
        by_size[file.stat().st_size].append(file)
    hash_of = cache(content_hash)

    def locate(path: str, wanted: str | None, candidates: list[Path]) -> str:
        name = PureWindowsPath(path).name  # which splits at either kind of slash
        for file in [root / path, *sorted(candidates, key=lambda file: file.name != name)]:
            if file.is_file() and hash_of(file) == wanted:
                return stored_path(root, file)
        namesake = folded(name) in names
        raise FileError(Path(name), "the file of that name has other content" if namesake else "was not found")

    result = Relinking()
    with Project(root, writable=False) as project:
        root = project.root
        for recording in progress.over(project.recordings.missing(), "Looking for recording"):
            try:
                path = locate(recording.path, recording.id, by_size[recording.size_bytes])
                sound = recording.sound_path and locate(recording.sound_path, recording.sound_hash, wavs)
                result.found.append(replace(recording, path=path, sound_path=sound))
            except FileError as error:
                result.problems.append(str(error))
    return result
