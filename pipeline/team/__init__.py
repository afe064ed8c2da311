"""This package is for working with other people: bundles, merging, conflicts and agreement."""

BUNDLE_SUFFIX = ".sideline"
