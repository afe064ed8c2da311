"""The command line. It needs no display and loads no Qt."""
