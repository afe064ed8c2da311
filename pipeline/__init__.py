"""The pipeline holds everything that needs neither a window nor a neural network."""
