"""The machine controller's firmware, in the part of Python that MicroPython shares."""
