"""Measures how often clips of real tracking are refused or doubted, in metres and on wrong scales.

python -m benchmarks.units SECONDS TABLE..., which are plain tables in metres from the centre
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.reading.table import read_table
from pipeline.soccer.table_units import TableUnits

SCALES = {"metres": (1, 1), "yards": (1 / 0.9144, 1 / 0.9144), "120 × 80": (120 / 105, 80 / 68), "half": (0.5, 0.5)}
_LEAST_SEEN = 0.6


def clips_of(path: Path, length_s: float) -> list[pl.DataFrame]:
    """They follow one another, and each has positions for most of its length."""
    rows = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, infer_schema_length=None)
    clips = rows.drop_nulls("x").with_columns(clip=pl.col("time_s") // length_s).partition_by("period", "clip")
    return [clip for clip in clips if clip["time_s"].max() - clip["time_s"].min() > _LEAST_SEEN * length_s]


def result_of(rows: pl.DataFrame, scratch: Path) -> str:
    rows.write_parquet(scratch)
    try:
        return "doubted" if read_table(scratch, TableUnits()).notes else "passed"
    except FileError:
        return "refused"


def main(length_s: float, paths: list[Path]) -> None:
    clips = [clip for path in paths for clip in clips_of(path, length_s)]
    with tempfile.TemporaryDirectory() as folder:
        for name, (along, across) in SCALES.items():
            scaled = (clip.with_columns(pl.col("x") * along, pl.col("y") * across) for clip in clips)
            results = Counter(result_of(rows, Path(folder, "clip.parquet")) for rows in scaled)
            print(f"{name}: {results['refused']} refused and {results['doubted']} doubted, of {len(clips)}")


if __name__ == "__main__":
    main(float(sys.argv[1]), [Path(path) for path in sys.argv[2:]])
