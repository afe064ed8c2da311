"""The simulated microphone stands on the machine, so the athlete's sounds come late and faint."""

import numpy as np

from pipeline.rig.simulator.script import Script

NOISE = 0.004
_TONE_HZ = 2000

Sound = tuple[float, np.ndarray]
"""A sound is the time at which it starts, and its samples."""


def _knock(rate: int, rng: np.random.Generator, level: float, pitch_hz: float, slap: float) -> np.ndarray:
    times_s = np.arange(round(0.15 * rate)) / rate
    body = np.sin(2 * np.pi * pitch_hz * rng.uniform(0.85, 1.15) * times_s) * np.exp(-times_s / 0.025)
    return (level * (body + slap * rng.standard_normal(len(times_s)) * np.exp(-times_s / 0.008)) / 2).astype(np.float32)


def tone(rate: int, length_s: float) -> np.ndarray:
    return (0.25 * np.sin(2 * np.pi * _TONE_HZ / rate * np.arange(round(length_s * rate)))).astype(np.float32)


def throw_sounds(script: Script, rate: int) -> list[Sound]:
    """Return the sounds from the launch on, timed in seconds from the release."""
    rng, delay_s = np.random.default_rng(script.seed), script.thrown.sound_delay_s
    level = 4 / script.thrown.distance_m * rng.uniform(0.8, 1.2)
    sounds = [(0.0, _knock(rate, rng, 0.7, 90, 0.6)), (script.touch_s + delay_s, _knock(rate, rng, level, 260, 1.2))]
    sounds += [(time_s + delay_s, _knock(rate, rng, 0.3 * level, 300, 0.9)) for time_s in script.touches_s[1:]]
    return sounds + [(at + delay_s, _knock(rate, rng, level * speed / 7, 120, 0.2)) for at, speed in script.bounces_s]


def mix(sounds: list[Sound], start_s: float, count: int, rate: int, rng: np.random.Generator) -> np.ndarray:
    """Return (count,) samples from `start_s`, over a hiss."""
    mixed = NOISE * rng.standard_normal(count, np.float32)
    for time_s, samples in sounds:
        at = round((time_s - start_s) * rate)
        part = samples[max(-at, 0) : max(count - at, 0)]
        mixed[max(at, 0) : max(at, 0) + len(part)] += part
    return mixed
