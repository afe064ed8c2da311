"""Recordings of catch attempts and their labels."""
