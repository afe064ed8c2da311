"""Writing pictures to files."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from pipeline.errors import FileError
from pipeline.files import replacing


def write_png(path: Path, picture: np.ndarray) -> None:
    """`picture` is (height, width, 3) RGB."""
    if path.suffix.lower() != ".png":
        raise FileError(path, "must end in .png")
    encoder = av.CodecContext.create("png", "w")
    encoder.height, encoder.width = picture.shape[:2]
    encoder.pix_fmt = "rgb24"
    packets = encoder.encode(av.VideoFrame.from_ndarray(picture, "rgb24")) + encoder.encode(None)
    with replacing(path) as partial:
        partial.write_bytes(b"".join(map(bytes, packets)))


def write_mp4(path: Path, pictures: Iterable[np.ndarray], size: tuple[int, int], rate: float) -> None:
    """H.264 at a constant rate, from (height, width, 3) RGB pictures of even `size`."""
    with replacing(path) as partial, av.open(str(partial.absolute()), "w", format="mp4") as container:
        options = {"crf": "18", "preset": "veryfast"}
        stream = container.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
