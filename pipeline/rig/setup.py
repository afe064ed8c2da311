"""A rig's setup names its devices and its timing, and is saved as TOML."""

import tomllib
from dataclasses import Field, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs
import tomli_w

from pipeline.catch.passes import Pass
from pipeline.errors import FileError, SidelineError
from pipeline.files import replacing
from pipeline.media.overlays import Region

DEFAULT_DEVICE = "default"
INTERVALS_S = (2, 600)
_DISTANCES_M = (2, 80)
_MAX_BYTES = 100_000


def _setting(default: Any, label: str, limits: tuple[Any, ...] = (), unit: str = "", only: str = "") -> Any:
    """`limits` are a number's least and greatest value, or a text's choices. `only` lists the kinds that use it."""
    return field(default=default, metadata={"label": label, "limits": limits, "unit": unit, "only": only.split()})


@dataclass(frozen=True)
class CameraSetup:
    """These settings say which camera to use, and the mode to ask it for."""

    source: str = _setting("", "Camera name or stream URL")
    width: int = _setting(640, "Width", (64, 1920), "px")
    height: int = _setting(512, "Height", (64, 1200), "px")
    rate: float = _setting(60.0, "Frame rate", (5, 240), "fps")


@dataclass(frozen=True)
class MicrophoneSetup:
    """These settings say which microphone to use, and how late its sound is."""

    source: str = _setting(DEFAULT_DEVICE, "Microphone (empty for none)")
    rate: int = _setting(48_000, "Sample rate", (8000, 192_000), "Hz")
    late_s: float = _setting(0.0, "Sound is late by", (-1, 1), "s")


@dataclass(frozen=True)
class MachineSetup:
    """These settings say how the passing machine is connected, if there is one."""

    kind: str = _setting("none", "Machine", ("none", "serial", "contact"))
    port: str = _setting("", "Serial port or URL", only="serial")
    baud: int = _setting(115_200, "Baud rate", (9600, 2_000_000), only="serial")
    gpio_chip: str = _setting("/dev/gpiochip0", "GPIO chip", only="contact")
    gpio_line: int = _setting(27, "GPIO line", (0, 511), only="contact")
    active_low: bool = _setting(False, "The contact closes when low", only="contact")
    pulse_s: float = _setting(0.1, "Pulse", (0.01, 0.3), "s", only="contact")


@dataclass(frozen=True)
class Limits:
    """The limits say which passes the rig may throw."""

    azimuth_deg: float = _setting(45.0, "Azimuth, either way", (0, 180), "°")
    lowest_deg: float = _setting(-5.0, "Lowest elevation", (-30, 60), "°")
    highest_deg: float = _setting(45.0, "Highest elevation", (-30, 75), "°")
    slowest_m_s: float = _setting(5.0, "Lowest speed", (1, 60), "m/s")
    fastest_m_s: float = _setting(30.0, "Highest speed", (1, 60), "m/s")
    spin_rpm: float = _setting(800.0, "Highest spin", (0, 3000), "rpm")

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """Return the least and the greatest value allowed, by the field of a `Pass`."""
        return {
            "azimuth_deg": (-self.azimuth_deg, self.azimuth_deg),
            "elevation_deg": (self.lowest_deg, self.highest_deg),
            "speed_m_s": (self.slowest_m_s, self.fastest_m_s),
            "spin_rpm": (0, self.spin_rpm),
            "distance_m": _DISTANCES_M,
        }

    def check(self, thrown: Pass) -> None:
        for name, (low, high) in self.ranges.items():
            if not low <= (value := getattr(thrown, name)) <= high:
                raise SidelineError(f"The {name.split('_')[0]} of {value:g} is outside the rig's {low:g} to {high:g}")


@dataclass(frozen=True)
class TriggerSetup:
    """These settings say what starts a take besides the machine."""

    kind: str = _setting("key", "Besides the machine, a take starts by", ("key", "gpio", "serial", "sound"))
    gpio_chip: str = _setting("/dev/gpiochip0", "GPIO chip", only="gpio")
    gpio_line: int = _setting(17, "GPIO line", (0, 511), only="gpio")
    active_low: bool = _setting(True, "The contact closes to ground", only="gpio")
    port: str = _setting("", "Serial port", only="serial")
    line: str = _setting("cts", "Handshake line", ("cts", "dsr", "cd", "ri"), only="serial")
    debounce_s: float = _setting(0.02, "Debounce", (0, 0.5), "s", only="gpio serial")
    level_db: float = _setting(-12.0, "Sound level", (-60, 0), "dB", only="sound")
    release_after_s: float = _setting(0.0, "Release follows a contact by", (0, 10), "s")


@dataclass(frozen=True)
class Timing:
    """The timing says how long a take lasts, and how often a drill throws."""

    before_s: float = _setting(0.5, "Start before the release", (0, 3), "s")
    after_s: float = _setting(2.0, "End after the ball arrives", (0.5, 20), "s")
    interval_s: float = _setting(8.0, "Between throws", INTERVALS_S, "s")


@dataclass(frozen=True)
class ReceiverSetup:
    """These settings say in which part of the picture the ball arrives. The whole picture stands for no area."""

    left: float = _setting(0.0, "The receiver's area: left edge", (0, 100), "%")
    top: float = _setting(0.0, "Top edge", (0, 100), "%")
    right: float = _setting(100.0, "Right edge", (0, 100), "%")
    bottom: float = _setting(100.0, "Bottom edge", (0, 100), "%")

    @classmethod
    def of(cls, region: Region | None) -> "ReceiverSetup":
        return cls(*(round(100 * share, 1) for share in region)) if region else cls()

    @property
    def region(self) -> Region | None:
        if self == ReceiverSetup():
            return None
        return Region(self.left / 100, self.top / 100, self.right / 100, self.bottom / 100)


@dataclass(frozen=True)
class RigSetup:
    """A setup holds all of a rig's settings, with a field for each section of its file."""

    camera: CameraSetup = field(default_factory=CameraSetup)
    microphone: MicrophoneSetup = field(default_factory=MicrophoneSetup)
    machine: MachineSetup = field(default_factory=MachineSetup)
    limits: Limits = field(default_factory=Limits)
    trigger: TriggerSetup = field(default_factory=TriggerSetup)
    timing: Timing = field(default_factory=Timing)
    receiver: ReceiverSetup = field(default_factory=ReceiverSetup)
    simulated: bool = False
    """The simulator then stands in for camera, microphone and machine."""

    @property
    def has_machine(self) -> bool:
        return self.simulated or self.machine.kind != "none"


SIMULATED = RigSetup(simulated=True)
SECTIONS: dict[str, Any] = {each.name: each.default_factory for each in fields(RigSetup) if each.name != "simulated"}


def saved_rig_path() -> Path:
    """A rig belongs to the computer, so opening a project never names a device."""
    return platformdirs.user_config_path("Sideline", appauthor=False) / "rig.toml"


def save_setup(path: Path, setup: RigSetup) -> None:
    with replacing(path) as partial:
        partial.touch(0o600)  # a stream's URL can hold a password
        partial.write_text(tomli_w.dumps(asdict(setup)), encoding="utf-8")


def load_setup(path: Path) -> RigSetup:
    if path.stat().st_size > _MAX_BYTES:
        raise FileError(path, "is too large to be a rig file")
    try:
        return setup_from(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise FileError(path, f"is not UTF-8 TOML ({error})") from None
    except SidelineError as error:
        raise FileError(path, str(error)) from None


def setup_from(values: dict[str, Any]) -> RigSetup:
    sections: dict[str, Any] = {}
    for name, given in values.items():
        if name.lower() == "simulated" and isinstance(given, bool):
            sections["simulated"] = given
        elif name.lower() in SECTIONS and isinstance(given, dict):
            known = {each.name: each for each in fields(SECTIONS[name.lower()])}
            if unknown := [key for key in given if key.lower() not in known]:
                raise SidelineError(f"[{name}] has no setting {unknown[0]}; it has {', '.join(known)}")
            checked = {key.lower(): _checked(name, known[key.lower()], value) for key, value in given.items()}
            sections[name.lower()] = SECTIONS[name.lower()](**checked)
        else:
            raise SidelineError(f"{name} is not one of the sections {', '.join(SECTIONS)}")
    setup = RigSetup(**sections)
    _check_together(setup)
    return setup


def _check_together(setup: RigSetup) -> None:
    machine, trigger = setup.machine, setup.trigger
    if not (setup.simulated or setup.camera.source):
        raise SidelineError("[camera] needs a source")
    for name, part in (("machine", machine), ("trigger", trigger)):
        if part.kind == "serial" and not part.port:
            raise SidelineError(f"[{name}] needs a port")
    if trigger.kind == "sound" and not setup.microphone.source:
        raise SidelineError("A sound trigger needs a microphone")
    if machine.kind == trigger.kind == "serial" and machine.port == trigger.port:
        raise SidelineError("The machine and the trigger need a serial port each")
    same_line = (machine.gpio_chip, machine.gpio_line) == (trigger.gpio_chip, trigger.gpio_line)
    if (machine.kind, trigger.kind) == ("contact", "gpio") and same_line:
        raise SidelineError("The machine and the trigger need a GPIO line each")
    if setup.receiver.left >= setup.receiver.right or setup.receiver.top >= setup.receiver.bottom:
        raise SidelineError("[receiver] needs left to be less than right, and top less than bottom")
    for name, (low, high) in setup.limits.ranges.items():
        if low > high:
            raise SidelineError(f"[limits] has the lowest {name.split('_')[0]} above the highest")


def _checked(section: str, setting: Field, value: Any) -> Any:
    kind, limits = type(setting.default), setting.metadata["limits"]
    if kind is float and type(value) is int:
        value = float(value)
    if kind is str and limits:
        value, allowed = str(value).lower(), ", ".join(limits)
        valid = value in limits
    elif limits:
        least, greatest = limits
        allowed = f"a {'whole number' if kind is int else 'number'} from {least} to {greatest}"
        valid = type(value) is kind and least <= value <= greatest
    else:
        allowed, valid = "text in quotes" if kind is str else "true or false", type(value) is kind
    if not valid:
        shown = f'"{value}"' if isinstance(value, str) else value
        if isinstance(value, list | dict):  # it could hold a stream's password
            shown = "a list or a table"
        hint = ", without quotes" if isinstance(value, str) and kind is not str else ""
        raise SidelineError(f"[{section}] {setting.name} cannot be {shown}; it takes {allowed}{hint}")
    return value
