"""Makes videos with the faults that ordinary files have. Each part lasts 4 s, and has a click at 3 s, on frame 75."""

from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from pipeline.media.index import FrameIndex, Source
from pipeline.media.probe import probe_video
from pipeline.media.sound import read_sound
from tests.support.videos import numbered_picture, onsets_s

RATE, FRAMES, CLICK_S = 25, 100, 3.0
CODECS = {
    ".mp4": ("libx264", "aac"),
    ".mov": ("libx264", "pcm_s16le"),
    ".mkv": ("libx264", "aac"),
    ".ts": ("libx264", "aac"),
    ".mts": ("libx264", "ac3"),
    ".avi": ("mpeg4", "pcm_s16le"),
    ".flv": ("libx264", "aac"),
    ".mpg": ("mpeg2video", "mp2"),
    ".webm": ("libvpx", "libopus"),
}
_OPTIONS = {
    "libx264": {"x264-params": "keyint=25:bframes=2:b-adapt=0:scenecut=0", "preset": "veryfast"},
    "libx265": {"x265-params": "keyint=25:log-level=none", "preset": "ultrafast"},
    "libvpx": {"g": "25", "deadline": "realtime"},
    "mpeg2video": {"g": "25", "bf": "2", "sc_threshold": "1000000000"},
    "mpeg4": {"g": "25", "sc_threshold": "1000000000"},
}


def make_part(
    path,
    first_number=0,
    *,
    start_s=0,
    jump_s=0,
    gains=(1,),
    sound_rate=48_000,
    sound_s=4.0,
    click_s=CLICK_S,
    codec=None,
    size=(160, 96),
    pixel_aspect=None,
    tags=None,
    options=None,
):
    """`gains` has one for each channel. With `jump_s`, the clock of both tracks leaps ahead after 2.4 s."""
    video_codec, sound_codec = CODECS[path.suffix]
    video_codec = codec or video_codec
    options = (options or {}) | ({"movflags": "use_metadata_tags"} if tags else {})
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(tags or {})
        video = container.add_stream(video_codec, RATE, _OPTIONS.get(video_codec, {}) | {"threads": "1"})
        video.cctx.width, video.cctx.height = size
        video.cctx.pix_fmt = "yuvj420p" if video_codec == "mjpeg" else "yuv420p"
        if pixel_aspect:
            video.cctx.sample_aspect_ratio = pixel_aspect
        layout = {1: "mono", 2: "stereo", 6: "5.1(side)" if sound_codec == "ac3" else "5.1"}[len(gains)]
        audio = container.add_stream(sound_codec, sound_rate, layout=layout)
        packets, converter = [], VideoReformatter()
        for number in range(FRAMES):
            frame = av.VideoFrame.from_ndarray(numbered_picture(first_number + number, size), "rgb24")
            frame = converter.reformat(frame, format=video.cctx.pix_fmt, threads=1)
            frame.pts = round((start_s + (jump_s if number >= 60 else 0)) * RATE) + number
            frame.time_base = Fraction(1, RATE)
            packets += video.encode(frame)
        packets += video.encode()
        since_s = np.arange(round(sound_s * sound_rate)) / sound_rate - click_s
        click = 0.8 * np.cos(2 * np.pi * 1000 * since_s) * ((since_s >= 0) & (since_s < 0.02))
        block = av.AudioFrame.from_ndarray(np.outer(gains, click).astype(np.float32), "fltp", layout)
        block.sample_rate, block.time_base, block.pts = sound_rate, Fraction(1, sound_rate), round(start_s * sound_rate)
        for packet in audio.encode(block) + audio.encode():
            if packet.pts * packet.time_base >= start_s + 2.4:
                packet.pts = packet.dts = packet.pts + round(jump_s / packet.time_base)
            packets.append(packet)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def joined(path, *parts):
    """The bytes of several parts, end to end. Each is given as the options of `make_part`."""
    data = [make_part(path, FRAMES * number, **part).read_bytes() for number, part in enumerate(parts)]
    path.write_bytes(b"".join(data))
    return path


def damage(path, kind, number, filler=bytes):
    """Overwrites the contents of one "video" or "audio" packet, and leaves the container around it whole."""
    with av.open(str(path)) as container:
        packets = [packet for packet in container.demux(**{kind: 0}) if packet.size]
        position = next(each.pos for each in reversed(packets[: number % len(packets) + 1]) if each.pos is not None)
        payload = bytes(packets[number])
    data = bytearray(path.read_bytes())
    start = data.index(payload[:8], position)
    length = next((at for at, byte in enumerate(payload) if data[start + at] != byte), len(payload))
    data[start : start + length] = filler(length)
    path.write_bytes(data)
    return path


def source_of(path):
    """With its index as it comes back from a project."""
    probe = probe_video(path)
    return Source(path, FrameIndex.from_bytes(probe.index.to_bytes()), path if probe.has_sound else None)


def clicks_s(source, start_s=0.0, length_s=None):
    samples = read_sound(source, start_s, length_s or source.index.duration_s - start_s, 24_000)
    return (onsets_s(samples, 24_000) + start_s).tolist()
