"""Channels are mixed to mono without letting them cancel, as those of a miswired microphone would."""

import numpy as np

_OPPOSED_EDGES = -0.5
"""Two channels are opposed if their changes correlate below this. Hum and wind count for little in it."""
_OPPOSED_WAVES = -0.9
"""This is the same limit for the waves themselves, which decides for a low sound under hiss."""
_UNUSED = 1e-4  # of the loudest channel's energy
_JOIN_SAMPLES = 64


class Downmix:
    """A downmix mixes consecutive blocks. It gives the plain mean unless channels are opposed or most are unused."""

    def __init__(self) -> None:
        self._weights = np.ones(1, np.float32)

    def mono(self, channels: np.ndarray) -> np.ndarray:
        """Mix (channels, samples) down to (samples,)."""
        if len(channels) == 1:
            return channels[0]
        before, self._weights = self._weights, _weights(channels)
        mixed = self._weights @ channels
        if len(before) == len(channels) and (step := (before - self._weights) @ channels[:, 0]):
            join = mixed[:_JOIN_SAMPLES]  # a sudden change of weights would itself be heard as a click
            join += step * np.linspace(1, 0, len(join), dtype=np.float32)
        return mixed


def _weights(channels: np.ndarray) -> np.ndarray:
    """Return (channels,) weights, in which a channel is turned over if it opposes the mix of those before it."""
    changes = channels[:, 1:] - channels[:, :-1]
    waves, edges = channels @ channels.T, changes @ changes.T
    energies = waves.diagonal().tolist()
    used = max(sum(energy > _UNUSED * max(energies) for energy in energies), 2)
    weights = np.full(len(channels), 1 / used, np.float32)
    if min(waves.min(), edges.min()) >= 0:
        return weights
    for channel in range(1, len(channels)):
        of_edges = _correlation(edges, weights[:channel])
        if abs(of_edges) > abs(_OPPOSED_EDGES):
            is_opposed = of_edges < 0
        else:
            is_opposed = _correlation(waves, weights[:channel]) < _OPPOSED_WAVES
        if is_opposed:
            weights[channel] *= -1
    return weights


def _correlation(products: np.ndarray, weights: np.ndarray) -> float:
    """Correlate the first channels' mix with the next, from the (channels, channels) sums of their products."""
    channel = len(weights)
    energies = float(weights @ products[:channel, :channel] @ weights) * float(products[channel, channel])
    return float(weights @ products[:channel, channel]) / energies**0.5 if energies > 0 else 0.0
