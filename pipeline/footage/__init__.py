"""Recognising footage that a project holds twice, as after re-encoding or trimming, so that no score rests on it."""
