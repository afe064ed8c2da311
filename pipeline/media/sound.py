"""A recording's sound is read on the clock of its pictures."""

from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np

from pipeline.media.container import media_errors, open_media, read_packets, sound_track
from pipeline.media.downmix import Downmix
from pipeline.media.index import Source, frame_showing
from pipeline.media.packets import packets_from_keyframe, set_up, shifted

_WARM_UP_S = 0.05  # compressed sound needs its previous packets
_SHORT_LEAD_S = 0.3
_LEADS_S = (_SHORT_LEAD_S, 3.0)
"""It says how far before the wanted sound a seek aims."""
_GAP_S = 0.02  # smaller jumps between stamps are rounding, not missing sound
_JOINED_GAP_S = 0.003  # where parts are joined, a small jump is real
_COARSE_BLOCK_S = 0.5
_LOUDEST = 1000  # times full scale
_SILENCE = 1e-7  # of full scale, so that silence has a level in dB too
_CHUNKED_FORMATS = ("mpegts", "mpeg")


def read_sound(source: Source, start_s: float, duration_s: float, rate: int, coarsely: bool = False) -> np.ndarray:
    """Return (samples,) mono float32, silent wherever the recording has no sound.

    `coarsely` is three times as quick. It judges damage and opposed channels by the half second, not by the packet.
    """
    samples = np.zeros(round(duration_s * rate), np.float32)
    filled = 0
    with closing(sound_blocks(source, start_s, rate, coarsely)) as blocks:
        for block in blocks:
            part = block[: len(samples) - filled]
            samples[filled : filled + len(part)] = part
            filled += len(part)
            if filled == len(samples):
                break
    return samples


def sound_blocks(source: Source, start_s: float, rate: int, coarsely: bool = False) -> Generator[np.ndarray]:
    """Yield consecutive mono blocks from `start_s` until the sound ends. Gaps come as silence."""
    given = 0
    placed = False
    slack_s = _JOINED_GAP_S if source.index.picture_shifts or source.index.gaps else _GAP_S
    for time_s, block in _timed_blocks(source, start_s, rate, coarsely):
        offset = round((time_s - start_s) * rate) - given
        if placed and abs(offset) < slack_s * rate:
            offset = 0
        for silent in range(offset, 0, -rate):
            yield np.zeros(min(silent, rate), np.float32)
        block = block[max(-offset, 0) :]
        given += max(offset, 0) + len(block)
        if len(block):
            placed = True
            yield block


def has_sound(path: Path) -> bool:
    """Return whether any of a file's sound can be decoded."""
    with media_errors(path), open_media(path) as container:
        track = sound_track(container)
        return track is not None and next(_decoded(track, read_packets(container, track)), None) is not None


def _timed_blocks(source: Source, start_s: float, rate: int, coarsely: bool) -> Iterator[tuple[float, np.ndarray]]:
    """Yield mono blocks from a little before `start_s`, each with its time among the pictures."""
    if source.sound is None:
        return
    index, is_own_track = source.index, source.sound == source.video
    # In slow motion, one second of the sound track is not always one second of the index.
    stretch = (index.sound_stretch if is_own_track else 1) / source.speed
    zero_s = index.start_s * source.speed if is_own_track else 0.0
    downmix = Downmix()
    with media_errors(source.sound), closing(_frames_from(source, start_s, zero_s + start_s / stretch)) as frames:
        # A resampler takes one kind of sound, and a file may change its rate or its channels anywhere.
        for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
            resampler = av.AudioResampler("fltp", rate=max(round(rate * stretch), 1))
            for frame in chain(_joined(alike) if coarsely else alike, [None]):
                for block in resampler.resample(frame):
                    yield ((block.time or 0) - zero_s) * stretch, downmix.mono(_finite(block.to_ndarray()))


def _joined(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Join frames of one kind into longer ones, as far as each follows on from the one before."""
    run: list[av.AudioFrame] = []
    start_s = length_s = 0.0
    for frame in frames:
        time_s = frame.time or 0.0
        if run and (length_s >= _COARSE_BLOCK_S or abs(time_s - start_s - length_s) > _JOINED_GAP_S):
            yield _as_one(run)
            run = []
        if not run:
            start_s, length_s = time_s, 0.0
        run.append(frame)
        length_s += frame.samples / frame.sample_rate
    if run:
        yield _as_one(run)


def _as_one(frames: list[av.AudioFrame]) -> av.AudioFrame:
    queue, pts = av.AudioFifo(), frames[0].pts
    for frame in frames:
        frame.pts = None  # the queue refuses stamps that do not count exactly from 0
        queue.write(frame)
    joined = queue.read()
    assert joined is not None
    joined.pts = pts
    return joined


def _finite(samples: np.ndarray) -> np.ndarray:
    """Damage can decode to any number at all, and one such would drown the whole recording."""
    return samples if np.abs(samples).max() <= _LOUDEST else np.zeros_like(samples)


def _frames_from(source: Source, start_s: float, track_s: float) -> Generator[av.AudioFrame]:
    """Decode sound from a little before a moment: `start_s` among the pictures, and `track_s` on the track."""
    assert source.sound
    is_own_track = source.sound == source.video
    index = source.index
    shifts = index.sound_shifts if is_own_track else []
    # A seek can fail or land late, so a longer lead is tried next, and last the very start.
    for lead_s in (*(lead_s for lead_s in _LEADS_S if lead_s < start_s * source.speed), None):
        with open_media(source.sound, index.mends if is_own_track else ()) as container:
            if (track := sound_track(container)) is None or not track.time_base:
                return
            packets = read_packets(container, track)
            try:
                if lead_s and is_own_track and (shifts or index.picture_shifts or index.gaps):
                    key = index.keyframe_before(frame_showing(index.times_s, start_s - lead_s))
                    packets = packets_from_keyframe(container, track, index, key)
                elif lead_s:
                    container.seek(int((track_s - lead_s) / track.time_base), stream=track)
            except av.FFmpegError:
                continue
            packets = shifted(packets, shifts)
            if container.format.name in _CHUNKED_FORMATS:
                packets = _stamped_by_chunk(packets)
            frames = _decoded(track, set_up(_from_near(packets, track_s), index.sound_setups if is_own_track else []))
            first = next(frames, None)
            if lead_s is None or (first is not None and (first.time or 0) <= track_s - _WARM_UP_S):
                yield from chain([first] if first else [], frames)
                return


def _stamped_by_chunk(packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    """Keep the stamp of each chunk's first packet. FFmpeg guesses the others, wrongly once the rate has changed."""
    for packet in packets:
        if packet.pos is None:
            packet.pts = packet.dts = None
        yield packet


def _from_near(packets: Iterator[av.Packet], track_s: float) -> Iterator[av.Packet]:
    """Pass over the packets that are too early to matter, but for those that set the decoder up anew."""
    passed: list[av.Packet] = []
    for packet in packets:
        if packet.pts is not None:
            if packet.pts * packet.time_base > track_s - _SHORT_LEAD_S:
                yield from chain(passed, [packet], packets)
                return
            yield from (each for each in passed if each.has_sidedata("new_extradata"))
            passed = []
        if passed or packet.pts is not None:
            passed.append(packet)
    yield from passed


def _decoded(track: av.AudioStream, packets: Iterator[av.Packet]) -> Iterator[av.AudioFrame]:
    """Yield frames that all have a time. A damaged packet gives none."""
    next_s = 0.0
    for packet in chain(packets, [None]):
        try:
            frames = track.decode(packet)
        except av.FFmpegError:
            if packet is not None and packet.pts is not None:
                next_s = float(packet.pts * packet.time_base)
            next_s += float((packet.duration or 0) * packet.time_base) if packet else 0
            continue
        for frame in frames:
            time_s = next_s if frame.pts is None else float(frame.pts * (track.time_base or 0))
            frame.time_base, frame.pts = Fraction(1, frame.sample_rate), round(time_s * frame.sample_rate)
            next_s = time_s + frame.samples / frame.sample_rate
            yield frame


def spectrogram_db(samples: np.ndarray, columns: int, window: int = 512) -> np.ndarray:
    """Return (window / 2 + 1, columns) levels in dB of full scale, lowest frequency first."""
    centres = ((np.arange(columns) + 0.5) * len(samples) / columns).astype(int)
    pieces = np.lib.stride_tricks.sliding_window_view(np.pad(samples, window // 2), window)[centres]
    magnitude = np.abs(np.fft.rfft(pieces * np.hanning(window).astype(np.float32))) / (window / 4)
    return 20 * np.log10(magnitude.T + _SILENCE)
