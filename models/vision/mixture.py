"""A mixture says which footage a network learns from, and in what shares."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from numpy.random import Generator

from models.vision.ball_examples import ball_example
from models.vision.clips import Clip, background_clip, catch_clips
from models.vision.examples import Example
from models.vision.people_examples import Still, clip_stills, cut_out, people_example, soccer_stills
from models.vision.simulated_clips import SEEDS, simulated_clip

_HITS_HEIGHT_PX, _SOCCER_HEIGHT_PX = 240, 864
_CUT_OUT_EVERY = 2  # stills that follow one another are much alike


class _Pool[Item: (Clip, Still)]:
    """A pool draws every source video as often as another, so that the place with the most clips does not prevail."""

    def __init__(self, items: Iterable[Item]) -> None:
        by_source = defaultdict(list)
        for item in items:
            by_source[item.source].append(item)
        self._sources: list[list[Item]] = list(by_source.values())

    def draw(self, rng: Generator) -> Item:
        items = self._sources[rng.integers(len(self._sources))]
        return items[rng.integers(len(items))]


def _draw[Item: (Clip, Still)](rng: Generator, shares: dict[_Pool[Item], float]) -> Item:
    return list(shares)[rng.choice(len(shares), p=list(shares.values()))].draw(rng)


def _hits(data: Path) -> list[Clip]:
    return [background_clip(path, _HITS_HEIGHT_PX) for path in sorted(data.glob("hits/*.mp4"))]


class BallMixture:
    """This is the footage of the ball's network, without the source videos of real catches that are held out."""

    def __init__(self, data: Path, held_out: Collection[str]) -> None:
        matches = (data / "soccer-video" / name for name in ("left.mp4", "right.mp4"))
        self._shares = {
            _Pool(catch_clips(data / "catches", held_out)): 0.66,
            _Pool(background_clip(path, _SOCCER_HEIGHT_PX) for path in matches): 0.09,
            _Pool(_hits(data)): 0.12,
            _Pool(map(simulated_clip, SEEDS)): 0.13,
        }

    def example(self, rng: Generator) -> Example:
        return ball_example(rng, _draw(rng, self._shares))


class PeopleMixture:
    """This is the footage of the people's network, without the source videos of real catches that are held out."""

    def __init__(self, data: Path, held_out: Collection[str]) -> None:
        catches = [still for clip in catch_clips(data / "catches", held_out) for still in clip_stills(clip)]
        matches = list(soccer_stills(data / "soccer-video" / "stills"))
        self._shares = {
            _Pool(catches): 0.42,
            _Pool(matches): 0.23,
            _Pool(Still(clip.source, picture.pixels) for clip in _hits(data) for picture in clip.pictures): 0.23,
            _Pool(still for seed in SEEDS[::3] for still in clip_stills(simulated_clip(seed))): 0.12,
        }
        self._cut_outs = _Pool(filter(None, map(cut_out, catches[::_CUT_OUT_EVERY] + matches[:: 4 * _CUT_OUT_EVERY])))

    def example(self, rng: Generator) -> Example:
        return people_example(rng, _draw(rng, self._shares), self._cut_outs.draw)
