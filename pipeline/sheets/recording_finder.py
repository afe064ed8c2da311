"""This module decides which recording a sheet means, when cameras give many files the same name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.sheets.label_sheet import SHORT_ID_DIGITS, Label, short_id
from pipeline.store.project import Project
from pipeline.texts import folded

_SHORT_ID = re.compile(f"[0-9a-f]{{{SHORT_ID_DIGITS}}}")
_COPY_NUMBER = re.compile(r" \(\d+\)(?=(\.[^.]*)?$)")
"""The project adds it to a name that is taken, as in `IMG_0001 (2).MOV`."""
_NAMES_OFFERED = 3

Folders = tuple[str, ...]
"""This is the folders of a path, folded, with the innermost first."""


@dataclass(frozen=True, slots=True)
class _Alias:
    """An alias is one of the paths that a recording is known by."""

    recording: str
    path: str
    is_origin: bool = False
    """This says whether the file was imported from there."""

    @property
    def folders(self) -> Folders:
        return _folders(self.path)


def _name(path: str) -> str:
    return folded(_last_part(path))


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _folders(path: str) -> Folders:
    parts = folded(path).replace("\\", "/").split("/")[:-1]
    return tuple(part for part in reversed(parts) if part not in ("", ".", ".."))


def _shared(ours: Folders, theirs: Folders) -> int:
    """Count the innermost folders that two paths have in common."""
    differing = (depth for depth, (our, their) in enumerate(zip(ours, theirs, strict=False)) if our != their)
    return next(differing, min(len(ours), len(theirs)))


class RecordingFinder:
    """The finder looks a recording up by name, whatever the letter case or missing ending. It never guesses."""

    def __init__(self, project: Project, imported: Mapping[Path, str], labels: Iterable[Label]) -> None:
        """`imported` are the videos that came with the sheet, and `labels` are all of its rows."""
        self._recordings = project.recordings.by_id
        self._imported = set(imported.values())
        self._by_short_id = {short_id(recording): recording.id for recording in self._recordings.values()}
        self._by_name: dict[str, list[_Alias]] = defaultdict(list)
        self._by_stem: dict[str, list[_Alias]] = defaultdict(list)
        for recording in self._recordings.values():
            for alias in _aliases(recording):
                self._add(alias)
        for path, recording_id in imported.items():
            self._add(_Alias(recording_id, path.as_posix(), is_origin=True))
        self._paths_in_sheet: dict[str, set[str]] = defaultdict(set)
        for file in {label.file for label in labels}:
            self._paths_in_sheet[_name(file)].add(file)
        self._fitting: dict[str, set[str]] = {}

    def _add(self, alias: _Alias) -> None:
        name = _name(alias.path)
        self._by_name[name].append(alias)
        self._by_stem[name.rpartition(".")[0]].append(alias)

    def _named(self, name: str) -> list[_Alias]:
        return self._by_name.get(name) or self._by_stem.get(name, [])

    def find(self, label: Label, known: str | None) -> str:
        """`known` is the recording of the attempt that has the row's id. Raises ValueError unless just one fits."""
        if found := self._by_content(label):
            return found
        if label.file not in self._fitting:
            self._fitting[label.file] = self._fit_folders(label.file)
        fitting = self._fitting[label.file]
        if known in fitting:
            return known
        if len(fitting) > 1:
            fitting = fitting & self._imported or fitting
        if len(fitting) > 1:
            fitting = self._beside_sheet(label, fitting) or self._under_project_names(label.file, fitting) or fitting
        if len(fitting) > 1:
            raise ValueError(f"{label.file} could be any of {len(fitting)} recordings; write {self._choices(fitting)}")
        return next(iter(fitting))

    def _by_content(self, label: Label) -> str | None:
        """Our exports carry the video's hash, which holds in any project. It gives way to a file that was retyped."""
        if not _SHORT_ID.fullmatch(label.recording_id):
            return None
        found, name = self._by_short_id.get(label.recording_id), _name(label.file)
        if found and folded(self._recordings[found].name) == name:
            return found
        namesakes = {alias.recording for each in (name, _COPY_NUMBER.sub("", name)) for alias in self._named(each)}
        if namesakes and not found:
            raise ValueError(
                f"the project's {label.file} is another video than the one that was labelled; "
                "if it shows the same, leave out the column recording_id"
            )
        return found if found in namesakes or not namesakes else None

    def _fit_folders(self, file: str) -> set[str]:
        """Return the recordings of this name whose folders are most like the file's."""
        aliases, folders = self._named(_name(file)), _folders(file)
        if not aliases:
            raise ValueError(f"the project has no recording named {_last_part(file)}")
        if not folders:
            return {alias.recording for alias in aliases}
        depths = [_shared(alias.folders, folders) for alias in aliases]
        deepest = max(depths)
        best = [alias for alias, depth in zip(aliases, depths, strict=True) if depth == deepest]
        fitting = {alias.recording for alias in best}
        if len(fitting) == 1 and deepest < len(folders) and self._is_elsewhere(file, best, deepest):
            raise ValueError(f"the project has no {file}, only {self._choices(fitting)}; import the video first")
        return fitting

    def _is_elsewhere(self, file: str, aliases: list[_Alias], depth: int) -> bool:
        """Tell a namesake that was never imported from the same video, which may lie anywhere on another computer.

        The file and the aliases have `depth` folders in common.
        """
        folders = _folders(file)
        for other in map(_folders, self._paths_in_sheet[_name(file)]):
            is_another_file = _shared(other, folders) < min(len(other), len(folders))
            if is_another_file and any(_shared(alias.folders, other) >= depth for alias in aliases):
                return True
        their_folder = folders[depth]
        our_folders = [alias.folders[depth] for alias in aliases if alias.is_origin and len(alias.folders) > depth]
        is_sibling = any(re.sub(r"\d+", "#", our) == re.sub(r"\d+", "#", their_folder) for our in our_folders)
        return is_sibling or (bool(our_folders) and (depth, their_folder) in self._imported_folders)

    @cached_property
    def _imported_folders(self) -> set[tuple[int, str]]:
        """Return every folder that a recording came from, with how far it lies above the file."""
        return {each for recording in self._recordings.values() for each in enumerate(_folders(recording.origin))}

    def _beside_sheet(self, label: Label, fitting: set[str]) -> set[str]:
        """A sheet that lies in a folder with videos means those."""
        beside = _folders((label.line.file.absolute().parent / label.file).as_posix())
        return {
            alias.recording
            for alias in self._named(_name(label.file))
            if alias.is_origin
            and alias.recording in fitting
            and 0 < len(alias.folders) == _shared(alias.folders, beside)
        }

    def _under_project_names(self, file: str, fitting: set[str]) -> set[str]:
        """A sheet that calls one namesake `IMG_0001 (2).MOV` uses the project's names, and so for the first too."""
        names = {recording: folded(self._recordings[recording].name) for recording in fitting}
        if not any(_COPY_NUMBER.search(name) and name in self._paths_in_sheet for name in names.values()):
            return set()
        return {recording for recording, name in names.items() if name == folded(file)}

    def _choices(self, fitting: set[str]) -> str:
        """Return a path for each recording that tells it from the others."""
        recordings = [self._recordings[recording] for recording in fitting]
        paths = sorted(recording.origin for recording in recordings)
        if not all(paths) or len(set(paths)) < len(paths):
            paths = sorted(recording.path for recording in recordings)
        return " or ".join(paths[:_NAMES_OFFERED]) + (" and so on" if len(paths) > _NAMES_OFFERED else "")


def _aliases(recording: Recording) -> list[_Alias]:
    is_linked = not recording.path.startswith("media/")
    aliases = [_Alias(recording.id, recording.name), _Alias(recording.id, recording.path, is_origin=is_linked)]
    if recording.origin:
        aliases.append(_Alias(recording.id, recording.origin, is_origin=True))
    elif not is_linked:  # format 1 kept no origin, so a numbered copy may have had the plain name
        aliases.append(_Alias(recording.id, _COPY_NUMBER.sub("", recording.name)))
    return aliases
