"""The catch models tell catches from drops."""
