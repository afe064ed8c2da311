"""Label is the workspace in which attempts are marked and labelled."""
