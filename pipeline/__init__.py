"""Everything that needs neither a window nor a neural network."""
