"""This package reads tracking files. Each format has one module, and all give the same rows."""
