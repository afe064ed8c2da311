"""Reusable views: data in, signals out."""
