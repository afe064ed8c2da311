"""Telling catches from drops."""
