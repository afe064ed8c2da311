"""This package reads and writes label sheets, and works out what one changes in a project."""
