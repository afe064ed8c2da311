"""The simulated microphone stands on the machine, where the athlete's sounds come late and faint, or beside them."""

import numpy as np

from pipeline.catch.passes import SOUND_M_S
from pipeline.rig.simulator.script import Script
from pipeline.rig.simulator.staging import Staging

NOISE = 0.004
_TONE_HZ = 2000
_TONE_LEVEL = 0.25
_FULL_SCALE_AT_M = 4  # a touch has a level of 1 at this distance
_BOBBLE_SHARE = 0.3  # of the first touch's level
_LOUD_BOUNCE_M_S = 7  # a bounce at this speed is as loud as the first touch
_KNOCK_S = 0.15
_BODY_DECAY_S, _SLAP_DECAY_S = 0.025, 0.008
_LAUNCH_LEVEL = 0.7  # at the machine
_NEAR_MICROPHONE_M = 5  # from the athlete
_TALK_S = 4  # someone talks from the release for this long
_SPEECH_LEVELS = (0.05, 0.35)  # this and the next four are ranges to draw from
_VOICES_HZ = (100, 240)
_FORMANTS_HZ = ((300, 900, 2300), (850, 2200, 3200))
_SYLLABLES_S = (0.12, 0.3)
_PAUSES_S = (0.02, 0.35)
_FORMANT_WIDTH_HZ = 120
_HARMONICS = 14
_SYLLABLE_ATTACK_S = 0.03

Sound = tuple[float, np.ndarray]
"""A sound is the time at which it starts, and its samples."""


def _knock(rate: int, rng: np.random.Generator, level: float, pitch_hz: float, slap: float) -> np.ndarray:
    times_s = np.arange(round(_KNOCK_S * rate)) / rate
    body = np.sin(2 * np.pi * pitch_hz * rng.uniform(0.85, 1.15) * times_s) * np.exp(-times_s / _BODY_DECAY_S)
    noise = slap * rng.standard_normal(len(times_s)) * np.exp(-times_s / _SLAP_DECAY_S)
    return (level * (body + noise) / 2).astype(np.float32)


def _syllable(rate: int, rng: np.random.Generator, level: float, voice_hz: float) -> np.ndarray:
    """A syllable is a vowel: the harmonics of a gliding voice, loudest at three formants."""
    length_s = rng.uniform(*_SYLLABLES_S)
    times_s = np.arange(round(length_s * rate), dtype=np.float32) / rate
    first_hz, last_hz = voice_hz * rng.uniform(0.85, 1.15, 2)
    pitch_hz = np.linspace(first_hz, last_hz, len(times_s), dtype=np.float32)
    harmonics = np.arange(1, _HARMONICS + 1, dtype=np.float32)
    off_formant = (voice_hz * harmonics[:, None] - rng.uniform(*_FORMANTS_HZ)) / _FORMANT_WIDTH_HZ
    loudness = (1 / (1 + off_formant**2)).sum(axis=1) / harmonics
    vowel = (loudness[:, None] * np.sin(harmonics[:, None] * 2 * np.pi * np.cumsum(pitch_hz) / rate)).sum(axis=0)
    envelope = np.interp(times_s, [0, _SYLLABLE_ATTACK_S, length_s / 2, length_s], [0, 1, 0.8, 0])
    return (level * envelope * vowel / np.abs(vowel).max()).astype(np.float32)


def _speech(rate: int, rng: np.random.Generator) -> list[Sound]:
    level, voice_hz = rng.uniform(*_SPEECH_LEVELS), rng.uniform(*_VOICES_HZ)
    sounds, time_s = [], rng.uniform(*_PAUSES_S)
    while time_s < _TALK_S:
        sounds.append((time_s, syllable := _syllable(rate, rng, level * rng.uniform(0.5, 1), voice_hz)))
        time_s += len(syllable) / rate + rng.uniform(*_PAUSES_S)
    return sounds


def tone(rate: int, length_s: float) -> np.ndarray:
    return (_TONE_LEVEL * np.sin(2 * np.pi * _TONE_HZ / rate * np.arange(round(length_s * rate)))).astype(np.float32)


def throw_sounds(script: Script, staging: Staging, rate: int) -> list[Sound]:
    """Return the sounds from the launch on, timed in seconds from the release."""
    rng, pass_m = np.random.default_rng(script.seed), script.thrown.distance_m
    athlete_m, machine_m = (_NEAR_MICROPHONE_M, pass_m) if staging.microphone_is_near else (pass_m, 0)
    delay_s, level = athlete_m / SOUND_M_S, _FULL_SCALE_AT_M / athlete_m * rng.uniform(0.8, 1.2)
    launch_level = _LAUNCH_LEVEL * _FULL_SCALE_AT_M / max(machine_m, _FULL_SCALE_AT_M)
    launch = _knock(rate, rng, launch_level, pitch_hz=90, slap=0.6)
    touch = _knock(rate, rng, level, pitch_hz=260, slap=1.2)
    sounds = [(machine_m / SOUND_M_S, launch), (script.touch_s + delay_s, touch)]
    for bobble_s in script.touches_s[1:]:
        sounds.append((bobble_s + delay_s, _knock(rate, rng, _BOBBLE_SHARE * level, pitch_hz=300, slap=0.9)))
    for bounce_s, speed_m_s in script.bounces_s:
        bounce_level = level * speed_m_s / _LOUD_BOUNCE_M_S
        sounds.append((bounce_s + delay_s, _knock(rate, rng, bounce_level, pitch_hz=120, slap=0.2)))
    return sounds + _speech(rate, rng) if staging.has_speech else sounds


def mix(sounds: list[Sound], start_s: float, count: int, rate: int, rng: np.random.Generator) -> np.ndarray:
    """Return (count,) samples from `start_s`, over a hiss."""
    mixed = NOISE * rng.standard_normal(count, np.float32)
    for time_s, samples in sounds:
        at = round((time_s - start_s) * rate)
        part = samples[max(-at, 0) : max(count - at, 0)]
        mixed[max(at, 0) : max(at, 0) + len(part)] += part
    return mixed
