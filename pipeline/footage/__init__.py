"""This package recognises footage that a project holds twice, so that no score rests on a copy."""
