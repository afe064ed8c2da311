"""A number field takes a quantity within limits, and shows its unit."""

from PySide6.QtWidgets import QDoubleSpinBox


def number_field(name: str, value: float, low: float, high: float, unit: str = "", decimals: int = 2) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=decimals, minimum=low, maximum=high, suffix=f" {unit}".rstrip())
    field.setAccessibleName(name)
    field.setValue(value)
    return field
