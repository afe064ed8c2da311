"""Soccer tracking: matches, possessions, pass graphs and visual rhythms."""
