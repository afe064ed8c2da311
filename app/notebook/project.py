"""A project, as a notebook sees it."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, Self

import numpy as np
import polars as pl

from app.notebook.connection import Connection, run_here, warn_of
from app.notebook.run import Run
from app.operations import exports, label_files, learning, matches, team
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
from pipeline.soccer.table_units import TableUnits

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
        return data_frame(self._connection.project, name)

    def tracking(self, match: str) -> pl.DataFrame:
        """Return a match as the plain tracking table."""
        project = self._connection.project
        return tracking_table(project, project.matches.named(match).id)

    def frame(self, recording: str, index: int) -> np.ndarray:
        """Return one frame, counted from 0, as upright (height, width, 3) RGB bytes."""
        source = self._source(recording)
        if self._reader is None or self._reader.source != source:  # it is kept, so that the next frame needs no seek
            if self._reader:
                self._reader.close()
            self._reader = FrameReader(source)
        return self._reader.picture(index)

    def frames(self, recording: str, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        """Yield the frames from `start` up to `stop`, one at a time."""
        source = self._source(recording)
        with FrameReader(source) as reader:
            for index in range(len(source.index))[start:stop]:
                yield reader.picture(index)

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
        if end_s < start_s or rate <= 0:
            raise SidelineError("Sound needs an end that is not before its start, and a rate above 0")
        return read_sound(source, start_s, end_s - start_s, rate)

    def _source(self, name: str) -> Source:
        recordings = self._connection.project.recordings
        return recordings.source(recordings.named(name).id)

    def run(self, run_id: str | None = None) -> Run:
        """Return the run with that id or, without one, the model in use."""
        return Run(self._connection, self._connection.project.runs.choose(run_id))

    def export(self, what: str, out: File, **options: str | bool) -> Summary:
        """Do what `sideline export` does. Its options are keywords here, as in `athlete="07"` or `no_media=True`."""
        written = run_here(exports.export(self.root, what, Path(out), ExportOptions.named(options)))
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
        sheet = Path(labels) if labels else None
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
        summary = label_files.import_labels(self._connection.editor, Path(path), how)
        warn_of(summary.problems)
        return summary

    def import_match(
        self,
        *paths: File,
        pitch: tuple[float, float] = (Pitch.length_m, Pitch.width_m),
        origin: Literal["centre", "corner"] = "centre",
        unit: Literal["m", "cm", "yd", "ft"] = "m",
        grid: tuple[float, float] | None = None,
    ) -> str:
        """Import the files of one match, and return its name in the project. The keywords describe a plain table."""
        units = TableUnits(pitch=Pitch(*pitch), origin=origin, unit=unit, grid=grid)
        arrival = run_here(matches.import_match(self._connection.editor, _paths(paths), units))
        warn_of(arrival.news)
        return arrival.match.name

    def merge(self, source: File) -> Summary:
        """Take in a bundle or another project."""
        merged = run_here(team.merge(self._connection.editor, Path(source)))
        warn_of(merged.problems)
        return Summary([str(merged)], merged.problems)

    def suggest(self) -> Summary:
        """Find key frames and, if there is a model, predict their outcomes."""
        summary = learning.suggest_and_predict(self._connection.editor, run_here)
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
    return [Path(file).expanduser() for file in files]
