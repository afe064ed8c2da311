"""Tone mapping brings HDR and BT.2020 pictures into the range and colours of an ordinary screen.

FFmpeg's scaler can do this too, but it takes seconds to set up for each reader and burns out the sky.
"""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc

_SIGNALS = np.linspace(0, 1, 1024)
"""These are all the values of a 10-bit channel."""
_WHITE_NITS = 203  # a white shirt in HDR, by ITU-R BT.2408
_HLG_PEAK_NITS = 1000
_HLG_GAMMA = 1.2
_SCREEN_GAMMA = 2.4  # ITU-R BT.1886
_KNEE = 0.5
"""Light up to this share of white is shown as it is, and all that is brighter shares the rest of the range."""
_BT2020_LUMINANCE = (0.2627, 0.6780, 0.0593)
_BT2020_TO_BT709 = ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187))
_GREY_WITHIN = 1e-6
_STRIP_PIXELS = 32768  # a strip stays in the processor's cache from one step to the next


def tone_mapped(frame: av.VideoFrame, pixels: str) -> np.ndarray:
    """Return (height, width[, channels]) bytes of "rgb24", "bgra" or "gray", from a frame in the format gbrp10le."""
    green, blue, red = (
        np.frombuffer(memoryview(plane), np.uint16).reshape(frame.height, -1)[:, : frame.width]
        for plane in frame.planes
    )
    picture = np.empty((frame.height, frame.width, 3), np.uint8)
    rows = max(_STRIP_PIXELS // frame.width, 1)
    for top in range(0, frame.height, rows):
        strip = slice(top, top + rows)
        light = [_light_table(frame.color_trc).take(channel[strip], mode="clip") for channel in (red, green, blue)]
        picture[strip] = _on_screen(light, frame.color_trc, frame.color_primaries)
    if pixels == "rgb24":
        return picture
    return cv2.cvtColor(picture, {"bgra": cv2.COLOR_RGB2BGRA, "gray": cv2.COLOR_RGB2GRAY}[pixels])


def _on_screen(light: list[np.ndarray], transfer: int, primaries: int) -> np.ndarray:
    """Return (height, width, 3) RGB bytes from three planes of linear light, in which 1 is white."""
    if transfer == ColorTrc.ARIB_STD_B67:  # HLG holds the scene's light, which a screen shows with more contrast
        gain = _mixed(light, _BT2020_LUMINANCE) ** (_HLG_GAMMA - 1) * (_HLG_PEAK_NITS / _WHITE_NITS)
        light = [channel * gain for channel in light]
    if primaries != ColorPrimaries.BT709:
        light = [_mixed(light, weights) for weights in _BT2020_TO_BT709]
    if transfer in (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084):
        light = _compressed(light)
    # The square root is quick, and spreads the dark values well enough for a table of bytes to finish the curve.
    roots = [cv2.convertScaleAbs(np.sqrt(np.maximum(channel, 0)), alpha=255) for channel in light]
    return cv2.LUT(cv2.merge(roots), _screen_table())


def _compressed(light: list[np.ndarray]) -> list[np.ndarray]:
    """Bend the brightest and the dimmest channel, so highlights go white, and keep the hue with the third."""
    red, green, blue = light
    low, high = np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)
    new_low = _bent(low)
    gain = (_bent(high) - new_low) / (high - low + _GREY_WITHIN)
    return [new_low + (channel - low) * gain for channel in light]


def _bent(light: np.ndarray) -> np.ndarray:
    """Leave the light as it is up to the knee, and from there let it near 1 smoothly."""
    room = 1 - _KNEE
    return np.minimum(light, 1 - room**2 / (np.maximum(light, _KNEE) + (room - _KNEE)))


def _mixed(light: list[np.ndarray], weights: tuple[float, float, float]) -> np.ndarray:
    red, green, blue = light
    of_red, of_green, of_blue = weights
    return cv2.scaleAdd(blue, of_blue, cv2.addWeighted(red, of_red, green, of_green, 0))


@cache
def _light_table(transfer: int) -> np.ndarray:
    """Return the (1024,) linear light of each signal, by the curves of ITU-R BT.2100."""
    if transfer == ColorTrc.ARIB_STD_B67:
        a, b, c = 0.17883277, 0.28466892, 0.55991073
        light = np.where(_SIGNALS <= 0.5, _SIGNALS**2 / 3, (np.exp((_SIGNALS - c) / a) + b) / 12)
    elif transfer == ColorTrc.SMPTE2084:
        m1, m2, c1, c2, c3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
        root = _SIGNALS ** (1 / m2)
        light = 10_000 / _WHITE_NITS * (np.maximum(root - c1, 0) / (c2 - c3 * root)) ** (1 / m1)
    else:
        light = _SIGNALS**_SCREEN_GAMMA
    return light.astype(np.float32)


@cache
def _screen_table() -> np.ndarray:
    """Return a (256,) table from the square root of light to the screen's signal."""
    return (255 * np.linspace(0, 1, 256) ** (2 / _SCREEN_GAMMA)).round().astype(np.uint8)
