"""This module finds the videos among the files and folders that a user hands over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.media.container import is_video
from pipeline.media.picture_folder import PictureFolder, find_pictures
from pipeline.texts import folded

VIDEO_SUFFIXES = frozenset(
    (
        *(".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".f4v", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv"),
        *(".ogv", ".mxf", ".dv", ".mts", ".m2ts", ".m2t", ".ts", ".mpg", ".mpeg", ".vob", ".mod", ".tod", ".m2v"),
        *(".h264", ".264", ".h265", ".265", ".hevc"),
    )
)
_PREVIEW_SUFFIXES = (".lrv", ".lrf")
"""Action cameras and drones write a small second copy of each video under these endings."""


@dataclass
class Found:
    """This is what there is to import."""

    videos: list[Path] = field(default_factory=list)
    picture_folders: list[PictureFolder] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def files_under(folder: Path) -> list[Path]:
    """Return every file, less hidden ones such as the `._` twins that macOS leaves on memory cards."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts))


def stem_of(path: Path) -> tuple[Path, str]:
    """Return what a video shares with its WAV file."""
    return path.parent, folded(path.stem)


def picture_folders_under(folder: Path) -> list[PictureFolder]:
    """Numbered pictures count only where there is no video at all, since a camera's card numbers its photos too."""
    files = files_under(folder)
    if any(file.suffix.lower() in VIDEO_SUFFIXES for file in files):
        return []
    folders = dict.fromkeys(file.parent for file in files)
    return [pictures for each in folders if (pictures := find_pictures(each))]


def find_videos(paths: Iterable[Path]) -> Found:
    """A file that is named outright is always tried. In a folder, its ending or else its content decides."""
    found, sounds = Found(), []
    for path in dict.fromkeys(path.absolute() for path in paths):
        if path.is_dir():
            _search(path, found)
        elif path.suffix.lower() == ".wav":
            sounds.append(path)
        else:
            found.videos.append(path)
    found.videos = list(dict.fromkeys(found.videos))
    stems = {stem_of(video) for video in found.videos}
    lone_sounds = [wav for wav in sounds if stem_of(wav) not in stems]
    found.problems += [f"{wav.name}: is sound without a video of the same name" for wav in lone_sounds]
    return found


def _search(folder: Path, found: Found) -> None:
    videos = []
    for file in files_under(folder):
        suffix = file.suffix.lower()
        if suffix in _PREVIEW_SUFFIXES:
            found.notes.append(f"{file.name}: is a camera's small preview, and was left out")
        elif suffix in VIDEO_SUFFIXES or (suffix != ".wav" and is_video(file)):
            videos.append(file)
    picture_folders = [] if videos else picture_folders_under(folder)
    found.videos += videos
    found.picture_folders += picture_folders
    if not (videos or picture_folders):
        found.problems.append(f"{folder.name}: has no videos in it")
