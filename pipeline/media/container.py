"""This module opens media files, chooses their tracks, and reads their packets past any damage."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from pipeline.errors import FileError
from pipeline.media.index import Mend
from pipeline.media.mending import MendedFile, mend_first_pictures

_OPTIONS = {
    # Playlists (HLS, concat) are left out: a file could otherwise make FFmpeg open other files or URLs.
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,h264,hevc,m4v,mpegvideo,gif,wav,w64,mp3,flac",
    # Joined MPEG-TS files may number their tracks differently, and each track should go on all the same.
    "merge_pmt_versions": "1",
}
# A file's format is known only once it is open, so every other format is given MPEG-TS's option too.
warnings.filterwarnings("ignore", ".*merge_pmt_versions", av.error.UnusedOptionWarning)
_COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails
_STILL_CODECS = ("mjpeg", "png", "bmp", "gif", "webp", "tiff")
_MOST_ERRORS_IN_A_ROW = 1000


@contextmanager
def media_errors(path: Path) -> Iterator[None]:
    """Turn the failures of FFmpeg and of the disk into a message that names the file."""
    try:
        yield
    except FileNotFoundError:
        raise FileError(path, "is missing") from None
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror or error})") from None
    except av.FFmpegError as error:
        raise FileError(path, f"cannot be decoded ({error.strerror})") from None


def open_media(path: Path, mends: Sequence[Mend] = (), start: int = 0) -> InputContainer:
    """`mends` are an index's. Without them, a joined file may end early. `start` is the byte at which to begin."""
    file = MendedFile(path, mends, start) if mends or start else str(path.absolute())
    try:
        return av.open(file, mode="r", container_options=dict(_OPTIONS))
    except av.InvalidDataError:
        if mends or start or not (needed := mend_first_pictures(path)):
            raise
    return open_media(path, needed)


def picture_track(container: InputContainer) -> av.VideoStream | None:
    """Return the first video track that FFmpeg can decode and that is not cover art or a thumbnail."""
    tracks = [track for track in container.streams.video if track.cctx and not track.disposition & _COVER_ART]
    # Some files hold their thumbnail as an ordinary track, so a track that may be a still comes last.
    return min(tracks, key=lambda track: (track.frames == 1, track.cctx.name in _STILL_CODECS), default=None)


def sound_track(container: InputContainer) -> av.AudioStream | None:
    """Return the first sound track that FFmpeg can decode."""
    return next((stream for stream in container.streams.audio if stream.cctx), None)


def read_packets(container: InputContainer, *tracks: Stream) -> Iterator[av.Packet]:
    """Yield the packets of `tracks` from where the container stands. Bytes that make no sense are passed over."""
    errors = 0
    is_transport_stream = container.format.name == "mpegts"
    reached: dict[int, int] = {}
    while errors < _MOST_ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(*tracks):
                errors = 0
                if not packet.size and packet.dts is None and packet.pos is None:
                    return  # PyAV's end marker. It fails on its way to the next if damage has made a new track appear.
                if is_transport_stream and (position := packet.pos) is not None:
                    # Where joined parts number their tracks differently, a part's last packet comes at the very end.
                    if position < reached.get(packet.stream_index, 0):
                        continue
                    reached[packet.stream_index] = position
                if packet.size:
                    yield packet
            return
        except av.FFmpegError as error:
            errors += 1
            if errors == _MOST_ERRORS_IN_A_ROW and isinstance(error, OSError):
                raise  # the disk is failing, which is not the end of the file


def is_video(path: Path) -> bool:
    """Return whether a file holds moving pictures, whatever its name ends in. Only its beginning is read."""
    try:
        with open_media(path) as container:
            track = picture_track(container)
            if track is None or not track.cctx.width or container.format.name == "gif":
                return False
            # HEIC and AVIF photographs are MP4 files whose every track is one picture.
            return track.frames != 1
    except (av.FFmpegError, OSError):
        return False
