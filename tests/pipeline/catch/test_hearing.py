import av
import numpy as np
import pytest

from pipeline.catch.hearing import PLAIN, contact_sounds
from pipeline.catch.passes import Pass
from pipeline.media.index import FrameIndex, Source
from pipeline.rig.simulator.script import write_script
from pipeline.rig.simulator.sound import mix, throw_sounds
from pipeline.rig.simulator.staging import Staging
from tests.support.videos import SOUND_RATE, clicks, knocks, write_wav


@pytest.fixture
def hear(tmp_path):
    def sounds_in(samples):
        write_wav(tmp_path / "sound.wav", samples)
        stamps, first = np.arange(30 * len(samples) // SOUND_RATE), np.zeros(1, int)
        index = FrameIndex(stamps, 1 / 30, first, first, False, 0, False, 1.0)
        return contact_sounds(Source(tmp_path / "video.mp4", index, tmp_path / "sound.wav"))

    return sounds_in


def test_contacts_are_timed_to_a_few_milliseconds_past_the_first_minute_and_the_louder_is_stronger(hear):
    quiet, loud, late = hear(knocks({1.013: 0.05, 1.4: 0.6, 61.21: 0.3}, 62))
    assert [quiet.time_s, loud.time_s, late.time_s] == pytest.approx([1.013, 1.4, 61.21], abs=0.008)
    assert quiet.strength < PLAIN < loud.strength


def test_silence_a_faint_tick_in_silence_and_a_whistle_are_no_contacts(hear):
    assert hear(np.zeros(SOUND_RATE)) == []
    assert hear(knocks({0.5: 1}, 1) / 3000) == []
    assert all(sound.strength < PLAIN for sound in hear(knocks({}, 3) + clicks([1], 3, length_s=0.6) / 2))


@pytest.mark.parametrize("seed", range(5))
def test_a_touch_is_the_strongest_contact_among_speech(hear, seed):
    rng = np.random.default_rng(seed)
    script = write_script(Pass(distance_m=15), rng, "clean")
    _launch, *sounds = throw_sounds(script, Staging(has_speech=True), SOUND_RATE)
    strongest = max(hear(mix(sounds, 0, 3 * SOUND_RATE, SOUND_RATE, rng)), key=lambda sound: sound.strength)
    assert strongest.time_s == pytest.approx(script.touch_s + script.thrown.sound_delay_s, abs=0.01)


@pytest.mark.parametrize("name", ["wind", "coffee-shop"])
def test_real_noise_holds_no_plain_contact_until_a_knock_is_added(hear, shared_data, name):
    resampler = av.AudioResampler("flt", "mono", SOUND_RATE)
    with av.open(str(shared_data / "noise" / f"{name}.ogg")) as file:
        blocks = [block.to_ndarray()[0] for frame in file.decode(audio=0) for block in resampler.resample(frame)]
    noise = np.concatenate(blocks)[: 10 * SOUND_RATE]
    samples = 0.02 * noise / noise.std() + knocks({6: 0.4}, 10)
    assert [sound.time_s for sound in hear(samples) if sound.strength >= PLAIN] == [pytest.approx(6, abs=0.01)]
