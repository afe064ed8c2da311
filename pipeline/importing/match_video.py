"""A video of a match is linked, and stays where it is."""

from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.importing.clips import stored_path
from pipeline.media.index import FrameIndex
from pipeline.media.probe import probe_video
from pipeline.progress import Progress
from pipeline.store.file_checks import sample_hash
from pipeline.store.project import Project


@dataclass(frozen=True)
class MatchVideo:
    """This is an indexed video, ready to be linked to a match."""

    path: Path
    size_bytes: int
    sample: str
    """This is the hash that tells the file from another of its size."""
    index: FrameIndex

    def store(self, project: Project, match_id: str) -> None:
        with project.database.transaction():
            project.matches.put_video_index(match_id, self.size_bytes, self.sample, self.index)
            project.matches.put(replace(project.matches.by_id[match_id], video=stored_path(project.root, self.path)))


def index_video(path: Path, progress: Progress) -> MatchVideo:
    progress.report(0, f"Indexing {path.name}")
    return MatchVideo(path, path.stat().st_size, sample_hash(path), probe_video(path).index)
