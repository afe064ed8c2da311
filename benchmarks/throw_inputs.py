"""The recordings that the throws benchmark searches, made from the real catches when first needed.

The touch tends to fall at the same share of each real clip, so every clip is padded or trimmed at random.
"""

import csv
import zlib
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.catch_inputs import Inputs, development_recordings
from pipeline.files import replacing
from pipeline.media.index import Source
from pipeline.media.probe import probe_video
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound
from pipeline.media.writer import SOUND_RATE, Film, centred
from pipeline.rig.take_files import SoundFile
from pipeline.store.project import Project
from pipeline.vision.tracks import Point

TEST_SOURCES = ("s02", "s06", "s10", "s15", "s17")
"""No rule or constant of the search was chosen on these source videos."""
RATE = 30
LEAST_FRAMES = 10
"""A trimmed clip keeps so many frames on each side of the touch, if it had them."""
MOST_PADDING = 30
CUT_OFF_FRAMES = (5, 9)
"""A clip that is cut off ends between so many frames before the touch."""
PRACTICE_SIZE = (480, 240)
NOISE_RMS = 0.02
_LISTED_WITHIN_S = 0.1
_CONTACT_LEAD_S, _CONTACT_S = 0.01, 0.25
_LONGEST_ATTACK_S = 0.02
_ONSET_SHARE = 0.25  # a contact begins with its first sample that is this loud, against its loudest


class Catch(NamedTuple):
    """A catch is a label, in the frames and pixels of the recording that holds it."""

    source_video: str
    frame: int
    place: Point
    is_held: bool


@dataclass(frozen=True)
class Case:
    """A case is one recording to search, with the catches that it shows."""

    source: Source
    size: tuple[int, int]
    catches: tuple[Catch, ...] = ()


def _case(path, catches=()):
    probe = probe_video(path)
    return Case(Source(path, probe.index, path if probe.has_sound else None), (probe.width, probe.height), catches)


def _rng(*names):
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def _write_film(path, size, pictures):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial, closing(Film(partial, size, RATE, with_sound=False, as_master=True)) as film:
            for frame, picture in enumerate(pictures):
                film.add_picture(frame / RATE, picture)


def _pictures(case, frames, size=None):
    """Frames before the first and after the last repeat it."""
    with FrameReader(case.source) as reader:
        for frame in np.clip(frames, 0, len(case.source.index) - 1).tolist():
            picture = reader.picture(frame)
            yield picture if size is None else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


class ThrowInputs(Inputs):
    @cached_property
    def _originals(self):
        with (self.data / "catches" / "labels.csv").open() as file:
            rows = list(csv.DictReader(file))
        cases = []
        for row in rows:
            place = Point(float(row["x"]), float(row["y"]))
            catch = Catch(row["file"][:3], int(row["key_frame"]), place, row["outcome"] == "catch")
            cases.append(_case(self.data / "catches" / row["file"], (catch,)))
        return cases

    @property
    def source_videos(self):
        return sorted({case.catches[0].source_video for case in self._originals})

    def _originals_of(self, source_videos):
        return [case for case in self._originals if case.catches[0].source_video in source_videos]

    def _part(self, original, kind, frames):
        path = self.folder / kind / original.source.video.with_suffix(".mp4").name
        _write_film(path, original.size, _pictures(original, frames))
        shown = [catch for catch in original.catches if catch.frame in frames]
        return _case(path, tuple(catch._replace(frame=catch.frame - frames.start) for catch in shown))

    def clips(self, source_videos):
        """Each real catch, with each end padded or trimmed at random."""
        cases = []
        for original in self._originals_of(source_videos):
            rng, key, count = _rng(original.source.video.name), original.catches[0].frame, len(original.source.index)
            start = rng.integers(-MOST_PADDING, max(key - LEAST_FRAMES, 0), endpoint=True)
            stop = rng.integers(min(key + LEAST_FRAMES, count), count + MOST_PADDING, endpoint=True)
            cases.append(self._part(original, "clips", range(start, stop)))
        return cases

    def cut_off_clips(self, source_videos):
        """Each real catch that is late enough in its clip, up to a little before the ball arrives."""
        cases = []
        for original in self._originals_of(source_videos):
            stop = original.catches[0].frame - _rng(original.source.video.name).integers(*CUT_OFF_FRAMES) + 1
            if stop >= LEAST_FRAMES:
                cases.append(self._part(original, "cut off", range(stop)))
        return cases

    def practice(self, source_videos):
        """The padded clips, joined in a random order."""
        clips = self.clips(source_videos)
        _rng(*source_videos).shuffle(clips)
        parts, catches, first_frame = [], [], 0
        for clip in clips:
            scale = min(np.divide(PRACTICE_SIZE, clip.size))
            size = tuple(round(side * scale) for side in clip.size)
            corner = np.subtract(PRACTICE_SIZE, size) // 2
            [catch] = clip.catches
            place = Point(*(corner + scale * np.array(catch.place)).tolist())
            catches.append(catch._replace(frame=first_frame + catch.frame, place=place))
            parts.append(_pictures(clip, range(len(clip.source.index)), size))
            first_frame += len(clip.source.index)
        path = self.folder / "practices" / f"{' '.join(source_videos)}.mp4"
        _write_film(path, PRACTICE_SIZE, (centred(picture, PRACTICE_SIZE) for part in parts for picture in part))
        return _case(path, tuple(catches))

    def phone_clips(self):
        with (self.data / "phone-clips" / "expected.csv").open() as file:
            return [_case(self.data / "phone-clips" / row["file"]) for row in csv.DictReader(file)]

    @cached_property
    def contact_sounds(self):
        """The sound of each labelled hit, with a peak of 1, under whether its recording is for testing."""
        sounds = {True: [], False: []}
        with Project(self.hits(), writable=False) as project:
            for_development = development_recordings(project)
            hits = [attempt for attempt in project.attempts.by_id.values() if attempt.outcome == "catch"]
            for hit in sorted(hits, key=lambda hit: (hit.recording, hit.key_frame)):
                sound = _contact_sound(project.recordings.source(hit.recording), hit.key_time_s)
                sounds[hit.recording not in for_development].append(sound)
        return sounds

    def with_sound(self, case, level_db, take=0):
        """Lay noise under a case, and a hit within each key frame, with its peak `level_db` above the noise's RMS.

        Each take draws other sounds.
        """
        video = case.source.video
        path = video.with_name(f"{video.stem} {level_db} dB {take}.wav")
        if not path.exists():
            rng, count = _rng(video.name, level_db, take), round(case.source.index.duration_s * SOUND_RATE)
            noise = self.noises[rng.integers(len(self.noises))]
            noise = np.resize(np.roll(noise, rng.integers(len(noise))), count)
            samples = noise / noise.std()
            for catch in case.catches:
                sounds = self.contact_sounds[catch.source_video in TEST_SOURCES]
                start = round(((catch.frame + rng.random()) / RATE - _CONTACT_LEAD_S) * SOUND_RATE)
                sound = sounds[rng.integers(len(sounds))][: count - start]
                samples[start : start + len(sound)] += sound * 10 ** (level_db / 20)
            with replacing(path) as partial, closing(SoundFile(partial, SOUND_RATE)) as file:
                file.add(NOISE_RMS * samples, 0)
        return replace(case, source=replace(case.source, sound=path))


def _contact_sound(source, listed_s):
    """The listed time is coarse, so the sound is cut out where the loudest one near that time begins."""
    lead, length = round(_CONTACT_LEAD_S * SOUND_RATE), round(_CONTACT_S * SOUND_RATE)
    start_s = listed_s - _LISTED_WITHIN_S - _CONTACT_LEAD_S
    samples = read_sound(source, start_s, 2 * _LISTED_WITHIN_S + _CONTACT_S, SOUND_RATE)
    near = np.abs(samples[lead:][: round(2 * _LISTED_WITHIN_S * SOUND_RATE)])
    earliest = max(near.argmax() - round(_LONGEST_ATTACK_S * SOUND_RATE), 0)
    sound = samples[earliest + np.argmax(near[earliest:] >= _ONSET_SHARE * near.max()) :][:length]
    sound = sound * np.interp(np.arange(length), [0, lead / 2, length / 2, length], [0, 1, 1, 0])
    return (sound / np.abs(sound).max()).astype(np.float32)
