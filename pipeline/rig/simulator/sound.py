"""The simulated microphone stands on the machine, so the athlete's sounds come late and faint."""

import numpy as np

from pipeline.rig.simulator.script import Script

NOISE = 0.004
_TONE_HZ = 2000
_TONE_LEVEL = 0.25
_FULL_SCALE_AT_M = 4  # a touch has a level of 1 at this distance
_BOBBLE_SHARE = 0.3  # of the first touch's level
_LOUD_BOUNCE_M_S = 7  # a bounce at this speed is as loud as the first touch
_KNOCK_S = 0.15
_BODY_DECAY_S, _SLAP_DECAY_S = 0.025, 0.008

Sound = tuple[float, np.ndarray]
"""A sound is the time at which it starts, and its samples."""


def _knock(rate: int, rng: np.random.Generator, level: float, pitch_hz: float, slap: float) -> np.ndarray:
    times_s = np.arange(round(_KNOCK_S * rate)) / rate
    body = np.sin(2 * np.pi * pitch_hz * rng.uniform(0.85, 1.15) * times_s) * np.exp(-times_s / _BODY_DECAY_S)
    noise = slap * rng.standard_normal(len(times_s)) * np.exp(-times_s / _SLAP_DECAY_S)
    return (level * (body + noise) / 2).astype(np.float32)


def tone(rate: int, length_s: float) -> np.ndarray:
    return (_TONE_LEVEL * np.sin(2 * np.pi * _TONE_HZ / rate * np.arange(round(length_s * rate)))).astype(np.float32)


def throw_sounds(script: Script, rate: int) -> list[Sound]:
    """Return the sounds from the launch on, timed in seconds from the release."""
    rng, delay_s = np.random.default_rng(script.seed), script.thrown.sound_delay_s
    level = _FULL_SCALE_AT_M / script.thrown.distance_m * rng.uniform(0.8, 1.2)
    launch = _knock(rate, rng, level=0.7, pitch_hz=90, slap=0.6)
    touch = _knock(rate, rng, level, pitch_hz=260, slap=1.2)
    sounds = [(0.0, launch), (script.touch_s + delay_s, touch)]
    for bobble_s in script.touches_s[1:]:
        sounds.append((bobble_s + delay_s, _knock(rate, rng, _BOBBLE_SHARE * level, pitch_hz=300, slap=0.9)))
    for bounce_s, speed_m_s in script.bounces_s:
        bounce_level = level * speed_m_s / _LOUD_BOUNCE_M_S
        sounds.append((bounce_s + delay_s, _knock(rate, rng, bounce_level, pitch_hz=120, slap=0.2)))
    return sounds


def mix(sounds: list[Sound], start_s: float, count: int, rate: int, rng: np.random.Generator) -> np.ndarray:
    """Return (count,) samples from `start_s`, over a hiss."""
    mixed = NOISE * rng.standard_normal(count, np.float32)
    for time_s, samples in sounds:
        at = round((time_s - start_s) * rate)
        part = samples[max(-at, 0) : max(count - at, 0)]
        mixed[max(at, 0) : max(at, 0) + len(part)] += part
    return mixed
