"""This package holds networks, training and evaluation. Only modules named in the catalogue load TensorFlow."""
