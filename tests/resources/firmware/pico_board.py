"""For MicroPython: runs the Pico's program with pins that report to standard error. Arguments name grounded pins."""

import sys


class Pin:
    IN = OUT = PULL_UP = IRQ_FALLING = 0
    ball_passes = None

    def __init__(self, number, *_, value=None):
        self.number = number
        self._level = str(number) not in sys.argv if value is None else bool(value)

    def value(self, level=None):
        if level is not None and bool(level) != self._level:
            self._level = bool(level)
            print(f"GP{self.number} {int(level)}", file=sys.stderr)
            if self.number == 11 and level:
                Pin.ball_passes(self)
        return self._level

    def on(self):
        self.value(1)

    def off(self):
        self.value(0)

    def irq(self, handler, _):
        Pin.ball_passes = handler


class PWM:
    def __init__(self, pin, **_):
        self._number = pin.number

    def duty_u16(self, duty):
        print(f"GP{self._number} {round(duty / 655.35)}%", file=sys.stderr)


class WDT:
    def __init__(self, timeout):
        pass

    def feed(self):
        pass


class Machine:
    Pin, PWM, WDT = Pin, PWM, WDT


sys.modules["machine"] = Machine
sys.path.append("")
__import__("firmware.pico").pico.run()
