"""This package says what a project holds: its lists, and athletes' catch rates."""
