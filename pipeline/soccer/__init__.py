"""This package turns soccer tracking into matches, possessions, pass graphs and visual rhythms."""
