"""This package brings videos and matches into a project."""
