"""The mouse wheel zooms a timeline and a video at the same pace."""

from PySide6.QtGui import QWheelEvent

_NOTCH = 120  # in Qt's eighths of a degree
_ZOOM_A_NOTCH = 1.25


def notches(event: QWheelEvent) -> tuple[float, float]:
    """Return how far the wheel turned sideways and upwards."""
    return event.angleDelta().x() / _NOTCH, event.angleDelta().y() / _NOTCH


def zoom_factor(event: QWheelEvent) -> float:
    _, upwards = notches(event)
    return _ZOOM_A_NOTCH**upwards
