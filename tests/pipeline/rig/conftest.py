import os
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.rigs import Bench


@pytest.fixture
def bench(tmp_path):
    with closing(Bench(tmp_path / "port")) as plugged:
        yield plugged


@pytest.fixture
def chip(tmp_path, monkeypatch):
    """The real python-periphery over a stand-in for the kernel. `levels` are the pin's voltages, in order."""
    module = pytest.importorskip("periphery.gpio_cdev2")
    gpio, pin = module.Cdev2GPIO, SimpleNamespace(path=str(tmp_path / "gpiochip"), levels=[], flags=0, line=None)
    (tmp_path / "gpiochip").touch()

    def ioctl(_, request, data):
        if request == gpio._GPIO_V2_GET_LINE_IOCTL:
            data.fd, pin.flags, pin.line = os.open(os.devnull, os.O_RDONLY), data.config.flags, data.offsets[0]
        inverted = bool(pin.flags & gpio._GPIO_V2_LINE_FLAG_ACTIVE_LOW)  # the kernel's values are logical
        if request == gpio._GPIO_V2_LINE_GET_VALUES_IOCTL:
            data.bits = pin.levels[-1] ^ inverted
        elif pin.flags & gpio._GPIO_V2_LINE_FLAG_OUTPUT:
            setting = request == gpio._GPIO_V2_LINE_SET_VALUES_IOCTL
            level = (data.bits if setting else data.config.attrs[0].attr.data.values) ^ inverted
            if pin.levels[-1:] != [level]:
                pin.levels.append(level)

    monkeypatch.setattr(module, "fcntl", SimpleNamespace(ioctl=ioctl))
    monkeypatch.setattr("periphery.GPIO", gpio)
    return pin
