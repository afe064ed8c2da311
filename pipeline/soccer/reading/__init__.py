"""From tracking files to a match: one module a format, each giving the same rows."""
