"""Opening media files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer

from pipeline.errors import FileError

# Playlists (HLS, concat) are left out: a file could otherwise make FFmpeg open other files or URLs.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,h264,hevc,m4v,mpegvideo,gif,wav,w64,mp3,flac"


@contextmanager
def media_errors(path: Path) -> Iterator[None]:
    """Turn FFmpeg's failures into a message that names the file."""
    try:
        yield
    except FileNotFoundError:
        raise FileError(path, "is missing") from None
    except av.FFmpegError as error:
        raise FileError(path, f"cannot be decoded ({error.strerror})") from None


def open_media(path: Path) -> InputContainer:
    options = {"format_whitelist": _FORMATS}
    return av.open(str(path.absolute()), mode="r", container_options=options, metadata_errors="ignore")


def sound_track(container: InputContainer) -> av.AudioStream | None:
    """The first that FFmpeg has a decoder for."""
    return next((stream for stream in container.streams.audio if stream.codec_context), None)
