"""Widgets are reusable views that take data in and send signals out."""
