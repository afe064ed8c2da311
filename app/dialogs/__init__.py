"""Dialogs ask the user, and leave the doing to operations."""
