"""Asking the user, kept apart from doing."""
