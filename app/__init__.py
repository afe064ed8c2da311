"""The window, the command line, and the jobs that both of them run."""
