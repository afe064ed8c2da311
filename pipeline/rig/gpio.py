"""GPIO lines are opened through python-periphery."""

from typing import Any

from pipeline.errors import SidelineError


def open_line(chip: str, line: int, direction: str, **options: object) -> Any:
    try:
        from periphery import GPIO
    except ImportError:
        raise SidelineError("GPIO needs Linux") from None
    return GPIO(chip, line, direction, label="sideline", **options)
