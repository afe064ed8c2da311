"""Files that ship with Sideline."""

from pathlib import Path

RESOURCES = Path(__file__).parent
