"""This package works out what a label key changes, and suggests key frames."""
