"""Candidates for a throw come from the picture, from the sound or from both, and are weighed here."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from pipeline.catch import hearing, rallies
from pipeline.catch.hearing import ContactSound
from pipeline.catch.passes import LONGEST_SOUND_DELAY_S
from pipeline.catch.sighting import Sight
from pipeline.catch.throws import Fate, Hints, Throw
from pipeline.media.index import FrameIndex, frame_showing
from pipeline.vision.tracks import Box

_SURE_SIGHTING, _SHARP_SIGHTING = 0.9, 0.95
_OUTHEARD_SHARE = 0.6  # a touch that is not heard, beside a contact that is, keeps this share of its seen strength
_SEEN_WITHIN_S = 0.1  # the picture's time for a touch may be off by this much
_SHARPENED_FRAMES = 2  # any sound may move a seen touch by so many
_LEAST_SEEN_THROWS = 5  # to learn the travel time from
_LAUNCH_S, _BOUNCES_S = 1.0, 1.5  # a throw makes other sounds from so long before its touch until so long after
_BODY_SHAPE = 1.7  # a box that the picture cuts off shows a body if it is so many times as high as wide
_CLICK_FRAMES = 1  # an edit can click so near to its cut


def _is_plain(sound: ContactSound | None) -> bool:
    return sound is not None and sound.strength >= hearing.PLAIN


@dataclass(frozen=True)
class Candidate:
    """A candidate is a frame in which a ball may reach somebody, with what was seen and heard of that."""

    frame: int
    seen: Throw | None = None
    sound: ContactSound | None = None
    is_outheard: bool = False
    """It says whether a plain contact is heard close by, while this one is hardly heard."""

    @property
    def _seen_strength(self) -> float:
        return self.seen.strength * (_OUTHEARD_SHARE if self.is_outheard else 1) if self.seen else 0

    @property
    def _heard_strength(self) -> float:
        return self.sound.strength if self.sound else 0

    @property
    def strength(self) -> float:
        """Return the chance that at least one of the two signs is right."""
        return 1 - (1 - self._seen_strength) * (1 - self._heard_strength)

    @property
    def is_plainly_seen(self) -> bool:
        return self.seen is not None and self.seen.strength >= rallies.PLAIN

    @property
    def is_sure(self) -> bool:
        """Say whether it stands against any louder sound, which must then be a launch, a bounce or a clap."""
        if not (self.seen and self.is_plainly_seen):
            return False
        return _is_plain(self.sound) or self.seen.fate is Fate.LOST or self._seen_strength >= _SURE_SIGHTING

    @property
    def rank(self) -> tuple[bool, float]:
        return self.is_sure, self.strength


@dataclass(frozen=True)
class Weighing:
    """A weighing sets what was seen in one recording against what was heard. Its index is in real time."""

    index: FrameIndex
    size: tuple[int, int]
    hints: Hints
    sight: Sight
    sounds: list[ContactSound]

    def candidates(self) -> list[Candidate]:
        """Return every sign of a throw, however faint, in order of time."""
        seen = [self._with_its_sound(throw) for throw in self.sight.throws]
        taken = {candidate.sound for candidate in seen}
        heard = [Candidate(self._frame_of(sound), sound=sound) for sound in self.sounds if sound not in taken]
        return sorted(seen + heard, key=lambda candidate: candidate.frame)

    def throws(self) -> list[Candidate]:
        """Return one candidate for each throw, in order of time."""
        kept: list[Candidate] = []
        believed = filter(self._is_believed, self.candidates())
        for candidate in sorted(believed, key=lambda candidate: candidate.rank, reverse=True):
            at = bisect_left(kept, candidate.frame, key=lambda other: other.frame)
            if not any(self._is_part_of(candidate, better) for better in kept[max(at - 1, 0) : at + 1]):
                kept.insert(at, candidate)
        return kept

    def _is_believed(self, candidate: Candidate) -> bool:
        if candidate.seen:
            return candidate.is_plainly_seen or (candidate.sound is not None and candidate.strength >= hearing.PLAIN)
        is_click = self._has_cut(candidate.frame - _CLICK_FRAMES - 1, candidate.frame + _CLICK_FRAMES)
        could_be_caught = any(map(self._could_receive, self.sight.people_at(candidate.frame)))
        return candidate.strength >= hearing.PLAIN and could_be_caught and not is_click

    def _could_receive(self, person: Box) -> bool:
        """A ball can be too small to see only where the picture shows most of a body, and not just a face."""
        area = self.hints.receiver_area
        is_whole = person.top > 0 and person.bottom < self.size[1]
        is_body = is_whole or person.height >= _BODY_SHAPE * person.width
        return is_body and (area is None or area.distance_to(person.centre) == 0)

    def _is_part_of(self, candidate: Candidate, better: Candidate) -> bool:
        """Say whether a candidate is only another sign of the same throw as a better one."""
        later_s = self._time_s(candidate.frame) - self._time_s(better.frame)
        if candidate.is_plainly_seen and better.is_plainly_seen:
            return abs(later_s) <= _SEEN_WITHIN_S
        return -_LAUNCH_S <= later_s <= _BOUNCES_S and not self._has_cut(*sorted((candidate.frame, better.frame)))

    def _has_cut(self, earlier: int, later: int) -> bool:
        """Say whether two frames belong to different shots."""
        return bisect_right(self.sight.cuts, earlier) != bisect_right(self.sight.cuts, later)

    def _with_its_sound(self, throw: Throw) -> Candidate:
        sound, time_s = self._sound_of(throw.frame), self._time_s(throw.frame)
        loudest = self._strongest_sound(time_s - _BOUNCES_S, time_s + _BOUNCES_S)
        is_outheard = _is_plain(loudest) and not _is_plain(sound)
        if sound is None:
            return Candidate(throw.frame, throw, is_outheard=is_outheard)
        if throw.strength < rallies.PLAIN:
            return Candidate(self._frame_of(sound), throw, sound, is_outheard)
        # The microphone may stand by the athlete, however long the pass is.
        heard = (self._frame_of(sound), frame_showing(self.index.times_s, sound.time_s))
        nearest = min(heard, key=lambda frame: abs(frame - throw.frame))
        # A later sound may have had a long way to come, but only a sharply seen arrival can show that.
        has_travelled = nearest - throw.frame > _SHARPENED_FRAMES and throw.strength >= _SHARP_SIGHTING
        is_stray = abs(nearest - throw.frame) > _SHARPENED_FRAMES and not _is_plain(sound)
        return Candidate(throw.frame if has_travelled or is_stray else nearest, throw, sound, is_outheard)

    def _sound_of(self, frame: int) -> ContactSound | None:
        """Return the strongest sound that a touch in this frame could have made, at any distance."""
        time_s = self._time_s(frame)
        return self._strongest_sound(time_s - _SEEN_WITHIN_S, time_s + LONGEST_SOUND_DELAY_S + _SEEN_WITHIN_S)

    def _strongest_sound(self, start_s: float, end_s: float) -> ContactSound | None:
        first = bisect_left(self.sounds, start_s, key=lambda sound: sound.time_s)
        end = bisect_right(self.sounds, end_s, key=lambda sound: sound.time_s)
        return max(self.sounds[first:end], key=lambda sound: sound.strength, default=None)

    def _frame_of(self, sound: ContactSound) -> int:
        return frame_showing(self.index.times_s, sound.time_s - self._travel_s)

    @cached_property
    def _travel_s(self) -> float:
        """Return how long a touch's sound takes to reach the microphone, or 0 if nothing tells."""
        if lags_s := self._lags_s([confirmed.frame for confirmed in self.hints.confirmed]):
            return max(median(lags_s), 0)
        if self.hints.thrown:
            return self.hints.thrown.sound_delay_s
        lags_s = self._lags_s([throw.frame for throw in self.sight.throws if throw.strength >= rallies.PLAIN])
        return max(median(lags_s), 0) if len(lags_s) >= _LEAST_SEEN_THROWS else 0

    def _lags_s(self, frames: list[int]) -> list[float]:
        """Return how long after the middle of each of these frames its sound came, where there is one."""
        heard = [(frame, sound) for frame in frames if (sound := self._sound_of(frame))]
        return [sound.time_s - self._time_s(frame) - self.index.frame_s / 2 for frame, sound in heard]

    def _time_s(self, frame: int) -> float:
        return float(self.index.times_s[frame])
