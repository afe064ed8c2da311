import re
from dataclasses import replace

import pytest

from pipeline.catch.passes import Pass
from pipeline.errors import FileError, SidelineError
from pipeline.rig.setup import CameraSetup, Limits, MachineSetup, RigSetup, Timing, load_setup, save_setup

CAMERA = '[camera]\nsource = "Caméra 一"\n'


def loaded(tmp_path, text):
    (path := tmp_path / "rig.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_setup(path)


def test_a_camera_alone_makes_a_rig_with_the_usual_settings(tmp_path):
    setup = loaded(tmp_path, CAMERA)
    assert (setup.camera, setup.microphone.rate) == (CameraSetup("Caméra 一", 640, 512, 60), 48_000)
    assert (setup.timing, setup.has_machine) == (Timing(0.5, 2, 8), False)


def test_a_saved_rig_comes_back_the_same_and_only_its_owner_can_read_it(tmp_path):
    setup = RigSetup(CameraSetup('"A" \\ B', rate=59.94), machine=MachineSetup("serial", "hwgrep://SER=1\\.2( |$)"))
    save_setup(path := tmp_path / "new" / "rig.toml", setup)
    assert load_setup(path) == setup
    assert path.stat().st_mode & 0o077 == 0


def test_a_file_typed_in_notepad_is_read(tmp_path):
    text = "\ufeff" + CAMERA.replace("\n", "\r\n") + "Rate = 30\r\n[Machine]\r\nkind = 'Contact'"
    setup = loaded(tmp_path, text)
    assert (setup.camera.rate, setup.machine.kind) == (30, "contact")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "[camera] needs a source"),
        (CAMERA.encode("utf-16"), "is not UTF-8 TOML"),
        (CAMERA + "rate = 59,94", "line 3"),
        (CAMERA + "fps = 60", "[camera] has no setting fps; it has source"),
        (CAMERA + "rate = nan", "it takes a number from 5 to 240"),
        (CAMERA + "rate = '30'", 'cannot be "30"; it takes a number from 5 to 240, without quotes'),
        (CAMERA + "width = true", "it takes a whole number"),
        (CAMERA + "[limit]", "limit is not one of the sections"),
        (CAMERA + "[limits]\nslowest_m_s = 40", "lowest speed above the highest"),
        (CAMERA + "[machine]\nkind = 'jugs'", "it takes none, serial, contact"),
        (CAMERA + "[machine]\nkind = 'serial'", "[machine] needs a port"),
        (CAMERA + "[machine]\nactive_low = 'false'", "it takes true or false"),
        (CAMERA + "[machine]\nkind = 'contact'\ngpio_line = 17\n[trigger]\nkind = 'gpio'", "a GPIO line each"),
        (CAMERA + "[microphone]\nsource = ''\n[trigger]\nkind = 'sound'", "needs a microphone"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(FileError, match=f"^rig.toml: .*{re.escape(cause)}"):
        loaded(tmp_path, text)


@pytest.mark.parametrize("name", ["azimuth_deg", "elevation_deg", "speed_m_s", "spin_rpm"])
@pytest.mark.parametrize("value", [-900, 900, float("nan")])
def test_a_pass_outside_the_limits_is_refused(name, value):
    with pytest.raises(SidelineError, match=name.split("_")[0]):
        Limits().check(replace(Pass(), **{name: value}))
