"""This package restores from the bin, and removes an athlete for good."""
