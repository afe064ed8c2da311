"""This package holds the window, the command line, and the operations and jobs that both of them run."""
