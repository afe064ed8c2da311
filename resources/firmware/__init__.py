"""The machine controller's firmware is written in the part of Python that MicroPython shares."""
