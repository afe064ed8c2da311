"""A video's frames are numbered by their packets' stamps where the decoder bears those out, or else by counting."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.codec.context import Flags2

from pipeline.errors import FileError
from pipeline.media.clock import shifts_by_position
from pipeline.media.container import open_media, read_packets
from pipeline.media.index import ASSUMED_RATE, FrameIndex, Shift
from pipeline.media.joins import Joins
from pipeline.media.packets import RAW_FORMATS, restamped, set_up, shifted
from pipeline.media.scan import Packets

_FRAMES_CHECKED = 8
_FLAG_LEAD = 2  # MPEG-TS flags a join this many packets before the keyframe that follows it


@dataclass(frozen=True)
class _Numbering:
    stamps: np.ndarray
    keyframes: np.ndarray
    key_stamps: np.ndarray


def number_frames(
    path: Path, video: av.VideoStream, pictures: Packets, shifts: np.ndarray, joins: Joins
) -> tuple[FrameIndex, av.VideoFrame]:
    """Return an index that knows the frames but not how they are shown, and the first picture."""
    container = video.container
    is_raw, is_damaged = container.format.name in RAW_FORMATS, _is_damaged(pictures)
    # FFmpeg guesses an AVI file's times of showing. That helps only where it finds frames out of order, and whole.
    by_decoding_time = container.format.name == "avi" and (is_damaged.any() or not (np.diff(pictures.pts) < 0).any())
    pts = (pictures.dts if by_decoding_time else pictures.pts) + shifts
    decoding = _Decoding(
        path,
        joins,
        track=container.streams.video.index(video),
        shifts=shifts_by_position(pictures, shifts),
        starts_broken=bool(pictures.is_broken[:1].any()),
        restamps=bool(is_raw or by_decoding_time),
    )
    with closing(decoding.frames()) as frames:
        first = list(islice(frames, _FRAMES_CHECKED))
    if not first:
        raise FileError(path, "holds no picture that can be decoded")
    is_damaged |= np.isin(pts, decoding.refused)
    has_damage = bool(is_damaged.any())
    numbering = None if is_raw else _by_stamps(pictures, pts, is_damaged)
    is_counted = numbering is None or not _bears_out(first, numbering.stamps, has_damage)
    if numbering is None or is_counted:
        stated_rate = video.cctx.framerate if is_raw else None
        step = max(round(1 / ((stated_rate or video.guessed_rate or ASSUMED_RATE) * pictures.tick_s)), 1)
        numbering = _by_counting(decoding, step, has_damage)
        if is_raw:
            numbering = replace(numbering, stamps=np.arange(len(numbering.stamps)) * step)
            pts = np.arange(len(pictures)) * step
    damaged = np.searchsorted(numbering.stamps, pts[is_damaged & ~pictures.is_hidden])
    index = FrameIndex(
        numbering.stamps,
        pictures.tick_s,
        numbering.keyframes,
        numbering.key_stamps,
        counted=is_counted,
        quarter_turns=0,
        flipped=False,
        pixel_aspect=1.0,
        track=decoding.track,
        damaged=np.unique(np.minimum(damaged, len(numbering.stamps) - 1)).tolist(),
        picture_shifts=decoding.shifts,
        starts_broken=decoding.starts_broken,
        restamped=decoding.restamps,
        mends=joins.mends,
        picture_setups=joins.picture_setups,
        sound_setups=joins.sound_setups,
    )
    if is_raw:
        index = replace(index, key_positions=index.key_stamps.tolist())
    elif decoding.shifts:
        position_of = dict(
            zip(pts[pictures.is_key].tolist(), pictures.positions[pictures.is_key].tolist(), strict=True)
        )
        index = replace(index, key_positions=[position_of.get(stamp, 0) for stamp in index.key_stamps.tolist()])
    return index, first[0]


def _is_damaged(pictures: Packets) -> np.ndarray:
    """Return (packets,) values that say whether each is damaged, as far as can be told without decoding."""
    before_keyframe = np.zeros(len(pictures), bool)
    for lead in range(1, _FLAG_LEAD + 1):
        before_keyframe[:-lead] |= pictures.is_key[lead:]
    return pictures.is_broken | (pictures.is_flagged & ~before_keyframe)


def _by_stamps(pictures: Packets, pts: np.ndarray, is_damaged: np.ndarray) -> _Numbering | None:
    """Number the frames by their stamps, or return None where packets lack stamps or share them."""
    shown = np.sort(pts[~pictures.is_hidden])
    can_start = pictures.is_key & ~is_damaged
    can_start[:1] |= is_damaged[:1]
    if not len(shown) or not can_start.any() or np.isnan(pts).any() or not np.diff(shown).all():
        return None
    stamps, key_stamps = shown.astype(np.int64), np.sort(pts[can_start]).astype(np.int64)
    keyframes = np.searchsorted(stamps, key_stamps)
    keyframes[0] = 0
    return _Numbering(stamps, keyframes, key_stamps)


def _bears_out(first: list[av.VideoFrame], stamps: np.ndarray, has_damage: bool) -> bool:
    """Return whether the first pictures come with the first stamps. Damage may take some of them away."""
    decoded = [frame.pts for frame in first]
    if has_damage:
        return decoded == stamps[np.isin(stamps, np.array(decoded, float))].tolist()
    return decoded == stamps[:_FRAMES_CHECKED].tolist()


def _by_counting(decoding: "_Decoding", step: int, has_damage: bool) -> _Numbering:
    """`step` is the ticks from one frame to the next, for frames that have no stamps."""
    frames = [] if has_damage else [(frame.pts, frame.key_frame) for frame in decoding.frames(threaded=True)]
    if has_damage or decoding.refused:  # threads lose the frames that they hold beside a damaged one
        frames = [(frame.pts, frame.key_frame) for frame in decoding.frames()]
    own = [stamp for stamp, _ in frames]
    order = np.arange(len(own))
    if None in own:
        return _Numbering(order * step, np.zeros(1, np.int64), np.zeros(1, np.int64))
    raw = np.array(own, np.int64)
    values, uses = np.unique(raw, return_counts=True)
    usable = np.array([is_key for _, is_key in frames]) & np.isin(raw, values[uses == 1])
    usable[0] = True
    keyframes = np.flatnonzero(usable)
    increasing = np.maximum.accumulate(np.sort(raw) - order) + order
    return _Numbering(increasing, keyframes, raw[keyframes])


@dataclass(frozen=True)
class _Decoding:
    """This decodes a video from its start, just as a reader of its index will."""

    path: Path
    joins: Joins
    track: int
    shifts: list[Shift]
    starts_broken: bool
    restamps: bool
    refused: list[int] = field(default_factory=list)
    """These are the stamps of the packets that the decoder would not take."""

    def frames(self, threaded: bool = False) -> Generator[av.VideoFrame]:
        with open_media(self.path, self.joins.mends) as container:
            video = container.streams.video[self.track]
            if threaded:
                video.cctx.thread_type = "AUTO"
            if self.starts_broken:
                video.cctx.flags2 |= Flags2.show_all
            packets = set_up(shifted(read_packets(container, video), self.shifts), self.joins.picture_setups)
            if self.restamps:
                packets = restamped(packets, container.format.name)
            for packet in chain(packets, [None]):
                try:
                    yield from video.decode(packet)
                except av.FFmpegError:
                    self.refused.append(-1 if packet is None or packet.pts is None else packet.pts)
