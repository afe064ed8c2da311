"""Predicting whether a possession reaches the final quarter."""
