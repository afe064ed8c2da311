"""Measures how surely pieces of real matches are recognised as copies, with and without a second provider's noise.

python -m benchmarks.copies FOLDER, which holds whole matches as plain tables
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from pipeline.importing.matches import import_match
from pipeline.progress import Progress
from pipeline.soccer.ball_track import STEP_S, BallTrack, ball_track
from pipeline.soccer.overlaps import find_overlaps
from pipeline.soccer.table_units import TableUnits
from pipeline.store.project import Project

LENGTHS_S = (30, 120, 600)
NOISES_M = (0, 1, 2, 3)
TRIALS = 50
_NOISE_SAMPLES = 3


def read_tracks(folder: Path) -> list[BallTrack]:
    tracks = []
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch), create=True) as project:
        for path in sorted(folder.glob("*.csv.gz")):
            match = import_match(project.root, [path], TableUnits(), "", Progress()).store(project)
            file = project.matches.file(match.id)
            tracks += [ball_track(match.id, file.period(number), False) for number in match.directions]
    return tracks


def mirrored_piece(track: BallTrack, length_s: float, noise_m: float, rng: np.random.Generator) -> BallTrack:
    samples = round(length_s / STEP_S)
    xy = track.xy[(first := rng.integers(len(track.xy) - samples)) : first + samples] * (-1, 1)
    noise = gaussian_filter1d(rng.normal(size=xy.shape), _NOISE_SAMPLES, axis=0)
    return replace(track, match="piece", xy=xy + noise_m * noise / noise.std())


def main(folder: Path) -> None:
    tracks, rng = read_tracks(folder), np.random.default_rng(0)
    wrong = len(list(find_overlaps(tracks, tracks)))
    for noise_m in NOISES_M:
        for length_s in LENGTHS_S:
            recognised = 0
            for original in (tracks[row] for row in rng.integers(len(tracks), size=TRIALS)):
                piece = mirrored_piece(original, length_s, noise_m, rng)
                found = {overlap.theirs for overlap in find_overlaps([piece], tracks)}
                recognised += original in found
                wrong += len(found - {original})
            print(f"{length_s} s with {noise_m} m of noise: {recognised} of {TRIALS} recognised")
    print(f"Different play taken for a copy: {wrong}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
