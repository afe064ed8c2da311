"""Resources are the icons, themes and firmware that ship with Sideline."""

from pathlib import Path

RESOURCES = Path(__file__).parent
