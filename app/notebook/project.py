"""This module offers a project as a notebook sees it."""

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Literal, Self

import numpy as np
import polars as pl

from app.notebook.connection import Connection, run_here, system_errors_named, warn_of
from app.notebook.run import Run
from app.operations import exports, label_files, learning, matches, suggestions, team
from app.operations.export_options import ExportOptions
from app.operations.summary import Summary
from pipeline.errors import SidelineError
from pipeline.exchange.reading import Translation
from pipeline.exchange.tracking_table import tracking_table
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound
from pipeline.media.writer import SOUND_RATE
from pipeline.reports.data_frames import data_frame
from pipeline.soccer.match import Pitch
from pipeline.soccer.table_units import ORIGINS, PITCH_LIMITS_M, TIME_UNITS_S, UNITS_M, TableUnits

File = str | PathLike[str]


class Project:
    """This is an open project. Use it in a `with` block, or close it when you are done."""

    def __init__(self, root: Path, writable: bool) -> None:
        self._connection = Connection(root, writable)
        self.root = self._connection.project.root
        self._reader: FrameReader | None = None

    def __repr__(self) -> str:
        return f"<Sideline project {self.root}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._reader:
            self._reader.close()
        self._connection.close()

    def table(self, name: str) -> pl.DataFrame:
        """Return the rows of `sideline list PROJECT NAME --json`."""
        passed_over: list[str] = []
        table = data_frame(self._connection.project, name, passed_over)
        warn_of(passed_over)
        return table

    def tracking(self, match: str) -> pl.DataFrame:
        """Return a match as the plain tracking table."""
        project = self._connection.project
        return tracking_table(project, project.matches.named(match).id)

    def frame(self, recording: str, index: int) -> np.ndarray:
        """Return one frame, counted from 0, as upright (height, width, 3) RGB bytes."""
        _check_whole("index", index)
        source = self._source(recording)
        if self._reader is None or self._reader.source != source:  # it is kept, so that the next frame needs no seek
            if self._reader:
                self._reader.close()
            self._reader = FrameReader(source)
        return self._reader.picture(index)

    def frames(self, recording: str, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        """Yield the frames from `start` up to `stop` or the recording's end, one at a time."""
        source = self._source(recording)
        count = len(source.index)
        stop = count if stop is None else stop
        _check_whole("start", start)
        _check_whole("stop", stop)
        if not 0 <= start < count or stop < start:
            raise SidelineError(f"{recording} has frames 0 to {count - 1}, not {start} up to {stop}")
        return _pictures(source, range(start, min(stop, count)))

    def frame_times(self, recording: str) -> np.ndarray:
        """Return when each frame shows, in seconds from the first."""
        project = self._connection.project
        return project.recordings.index(project.recordings.named(recording).id).times_s.copy()

    def sound(
        self, recording: str, start_s: float = 0, end_s: float | None = None, rate: int = SOUND_RATE
    ) -> np.ndarray:
        """Return mono float32 samples on the clock of `frame_times`. They are 0 where the recording has no sound."""
        source = self._source(recording)
        end_s = source.index.duration_s if end_s is None else end_s
        _check_whole("rate", rate)
        for name, time_s in (("start_s", start_s), ("end_s", end_s)):
            if not (isinstance(time_s, Real) and isfinite(time_s)):
                raise SidelineError(f"{name} takes a number of seconds, not {time_s!r}")
        if end_s < start_s or rate <= 0:
            raise SidelineError("Sound needs an end that is not before its start, and a rate above 0")
        return read_sound(source, start_s, end_s - start_s, rate)

    def _source(self, name: str) -> Source:
        recordings = self._connection.project.recordings
        return recordings.source(recordings.named(name).id)

    def run(self, run_id: str | None = None) -> Run:
        """Return the run with that id or, without one, the model in use."""
        return Run(self._connection, self._connection.project.runs.choose(run_id))

    def export(self, what: str, out: File, **options: str | bool | Run) -> Summary:
        """Do what `sideline export` does. Its options are keywords here, as in `athlete="07"` or `no_media=True`."""
        values = {name: value.id if isinstance(value, Run) else value for name, value in options.items()}
        written = run_here(exports.export(self._connection.project.root, what, _path(out), ExportOptions.named(values)))
        warn_of(written.passed_over)
        return Summary([f"{written} written to {out}"], list(written.passed_over))

    def import_clips(
        self,
        *paths: File,
        labels: File | None = None,
        values: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
        link: bool = False,
        rate: float | None = None,
    ) -> Summary:
        """Import videos or folders. `values` and `columns` rename those of the `labels`, from theirs to ours."""
        editor, how = self._connection.editor, Translation(values or {}, columns or {})
        sheet = _path(labels) if labels else None
        if rate is not None:
            _check_positive("rate", rate)
        with system_errors_named():
            label_files.check_labels(sheet, how)
            summary = label_files.import_labelled_videos(editor, run_here, _paths(paths), sheet, how, link, rate)
        warn_of(summary.problems)
        return summary

    def import_labels(
        self,
        path: File,
        values: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
        recording: str = "",
    ) -> Summary:
        """Import a label sheet, or another tool's labels. `recording` is for a file that names none."""
        how = Translation(values or {}, columns or {}, recording)
        with system_errors_named():
            summary = label_files.import_labels(self._connection.editor, _path(path), how)
        warn_of(summary.problems)
        return summary

    def import_match(
        self,
        *paths: File,
        pitch: tuple[float, float] = (Pitch.length_m, Pitch.width_m),
        origin: Literal["centre", "corner"] = "centre",
        unit: Literal["m", "cm", "yd", "ft"] = "m",
        grid: tuple[float, float] | None = None,
        swap_axes: bool = False,
        time_unit: Literal["s", "ms", "min"] | None = None,
        frame_rate: float | None = None,
    ) -> str:
        """Import the files of one match, and return its name in the project. The keywords describe a plain table."""
        _check_choice("origin", origin, ORIGINS)
        _check_choice("unit", unit, list(UNITS_M))
        shortest_m, longest_m = PITCH_LIMITS_M
        if len(pitch) != 2 or not all(isinstance(side, Real) and shortest_m <= side <= longest_m for side in pitch):
            raise SidelineError(f"pitch takes a length and a width of {shortest_m} to {longest_m} m, not {pitch!r}")
        for side in grid or ():
            _check_positive("grid", side)
        units = TableUnits(Pitch(*pitch), origin, unit, grid, swap_axes, _tick_s(time_unit, frame_rate))
        arrival = run_here(matches.import_match(self._connection.editor, _paths(paths), units))
        warn_of(arrival.news)
        return arrival.match.name

    def merge(self, source: File) -> Summary:
        """Take in a bundle or another project."""
        merged = run_here(team.merge(self._connection.editor, _path(source)))
        warn_of(merged.problems)
        return Summary([str(merged)], merged.problems)

    def suggest(self, *recordings: str, contacts: bool = False) -> Summary:
        """Find throws or every contact and, if there is a model, predict their outcomes.

        Recordings that are named are searched alone, and afresh.
        """
        editor = self._connection.editor
        request = suggestions.request_by_name(editor.project, recordings, contacts)
        summary = learning.suggest_and_predict(editor, request, run_here)
        warn_of(summary.problems)
        return summary

    def train(self, model: str, **settings: str | int) -> Run:
        """Score a model on held-out data and refit it. The keywords are those of `sideline train --set`."""
        trained = run_here(learning.train(self._connection.editor, model, settings))
        warn_of(trained.problems)
        return Run(self._connection, trained.run)

    def predict(self, run: Run | str | None = None) -> pl.DataFrame:
        """Predict with a run, or with the model in use, and return its predictions as the project now lists them."""
        editor = self._connection.editor
        chosen = editor.project.runs.choose(run.id if isinstance(run, Run) else run)
        warn_of(run_here(learning.predict(editor, chosen)).problems)
        return self.table("predictions").filter(run=chosen.id)

    def use(self, run: Run | str) -> None:
        """Make a run its sport's model in use."""
        editor = self._connection.editor
        learning.use_run(editor, editor.project.runs.choose(run.id if isinstance(run, Run) else run))


def _paths(files: Sequence[File]) -> list[Path]:
    if not files:
        raise SidelineError("Give at least one file or folder to import")
    return [_path(file) for file in files]


def _path(file: File) -> Path:
    if not isinstance(file, str | PathLike):
        raise SidelineError(f"A path is needed, not a {type(file).__name__}; give several as in `*paths`")
    return Path(file).expanduser()


def _pictures(source: Source, numbers: range) -> Iterator[np.ndarray]:
    with FrameReader(source) as reader:
        for number in numbers:
            yield reader.picture(number)


def _tick_s(time_unit: str | None, frame_rate: float | None) -> float | None:
    if time_unit is not None and frame_rate is not None:
        raise SidelineError("Give either time_unit or frame_rate, not both")
    if frame_rate is not None:
        _check_positive("frame_rate", frame_rate)
        return 1 / frame_rate
    if time_unit is not None:
        _check_choice("time_unit", time_unit, list(TIME_UNITS_S))
        return TIME_UNITS_S[time_unit]
    return None


def _check_whole(name: str, value: object) -> None:
    if not isinstance(value, Integral):
        raise SidelineError(f"{name} takes a whole number, not {value!r}")


def _check_positive(name: str, value: object) -> None:
    if not (isinstance(value, Real) and isfinite(value) and float(value) > 0):
        raise SidelineError(f"{name} takes a number above 0, not {value!r}")


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise SidelineError(f"{name} takes {', '.join(choices)}, not {value!r}")
