"""What the tests and benchmarks make their inputs with, and drive the window with."""
