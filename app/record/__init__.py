"""Record is the workspace in which throws are made and filmed."""
