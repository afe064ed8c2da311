"""Videos that carry each frame's number in their pixels."""

import wave
from fractions import Fraction
from itertools import count

import av
import numpy as np

BITS = 16
SOUND_RATE = 48_000


def numbered_picture(number, size=(160, 96)):
    """(height, width, 3). The top half is the number in binary stripes; a red patch marks the bottom left."""
    width, height = size
    picture = np.full((height, width, 3), 90, np.uint8)
    bits = (number >> (np.arange(width) * BITS // width)) & 1
    picture[: height // 2] = (bits * 255)[None, :, None]
    picture[height * 3 // 4 :, : width // 4] = (255, 0, 0)
    return picture


def number_in(picture):
    """The number in an RGB or BGRA picture of any size. Fails unless the picture is upright."""
    height, width = picture.shape[:2]
    corner = picture[height * 7 // 8, width // 8, :3].astype(int)
    assert corner[0 if picture.shape[2] == 3 else 2] - corner[1] > 120, "the picture is turned or mirrored"
    stripes = picture[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int), 1]
    return sum(1 << bit for bit in range(BITS) if stripes[bit] > 127)


def clicks(times_s, duration_s, pitch_hz=2000, length_s=0.02):
    """(samples,) silence, with a burst that starts at each time."""
    samples = np.zeros(round(duration_s * SOUND_RATE), np.float32)
    burst = 0.8 * np.cos(2 * np.pi * pitch_hz * np.arange(round(length_s * SOUND_RATE)) / SOUND_RATE)
    for time_s in times_s:
        part = samples[round(time_s * SOUND_RATE) :][: len(burst)]
        part[:] = burst[: len(part)]
    return samples


def knocks(levels, duration_s):
    """A burst of noise at each time, as loud as given."""
    rng = np.random.default_rng(0)
    samples = rng.normal(0, 0.002, round(duration_s * SOUND_RATE)).astype(np.float32)
    for time_s, level in levels.items():
        samples[round(time_s * SOUND_RATE) :][:2400] += rng.normal(0, level / 3, 2400) * np.exp(-np.arange(2400) / 500)
    return samples


def onsets_s(samples, rate):
    """When each burst starts."""
    loud = np.flatnonzero(np.abs(samples) > 0.3)
    return loud[np.diff(loud, prepend=-rate) > rate / 10] / rate


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SOUND_RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def make_video(
    path,
    frames=60,
    *,
    size=(160, 96),
    rate=30,
    codec="libx264",
    options=None,
    times_s=None,
    first_number=0,
    turns=0,
    mirrored=False,
    sound=None,
    sound_start_s=0.0,
    sound_codec="aac",
    draw=numbered_picture,
):
    """`size` is upright. `times_s` gives a variable rate. Another `first_number` gives other content."""
    path.parent.mkdir(parents=True, exist_ok=True)
    tick = Fraction(1, rate if times_s is None else 6000)
    stamps = range(frames) if times_s is None else [round(time_s / tick) for time_s in times_s]
    with av.open(str(path), "w") as container:
        video = container.add_stream(codec, rate, options or {})
        video.cctx.width, video.cctx.height = size[::-1] if turns % 2 else size
        video.cctx.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        video.cctx.time_base = tick
        if turns or mirrored:
            video.set_display_rotation(90 * turns, hflip=mirrored)
        audio = None if sound is None else container.add_stream(sound_codec, SOUND_RATE, layout="mono")
        packets = []
        for number, stamp in enumerate(stamps, start=first_number):
            upright = draw(number, size)
            stored = np.rot90(upright[:, ::-1] if mirrored else upright, -turns)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(stored), "rgb24")
            frame.pts, frame.time_base = stamp, tick
            packets += video.encode(frame)
        packets += video.encode()
        if audio:
            block = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            block.sample_rate, block.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
            block.pts = round(sound_start_s * SOUND_RATE)
            packets += audio.encode(block) + audio.encode()
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def encoded_again(source, target, start_s=0.0, end_s=60.0, scale=0.5, with_sound=True, every=1):
    """Smaller, coarser and perhaps trimmed, as a messaging app or an editor leaves it. `every` thins its pictures."""
    with av.open(str(source)) as given, av.open(str(target), "w") as output:
        picture = given.streams.video[0]
        video = output.add_stream("libx264", picture.average_rate / every, {"crf": "30", "preset": "ultrafast"})
        video.cctx.width, video.cctx.height = (
            round(side * scale) // 2 * 2 for side in (picture.cctx.width, picture.cctx.height)
        )
        sound = output.add_stream("aac", 32_000, layout="mono") if with_sound and given.streams.audio else None
        numbers = count()
        for frame in given.decode(*given.streams.video, *(given.streams.audio if sound else ())):
            is_picture = isinstance(frame, av.VideoFrame)
            # An AVI file's own stamps can be out of order, so pictures are counted.
            time_s = (number := next(numbers)) / picture.average_rate if is_picture else frame.time
            if is_picture and number % every != every - 1:
                continue
            if time_s > end_s:
                break
            if time_s >= start_s:
                frame.pts = round((time_s - start_s) / frame.time_base)
                output.mux((video if is_picture else sound).encode(frame))
        for stream in filter(None, (video, sound)):
            output.mux(stream.encode())
    return target
