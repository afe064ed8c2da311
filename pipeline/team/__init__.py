"""Working with other people: bundles, merging, agreement, athletes' reports and their removal."""

BUNDLE_SUFFIX = ".sideline"
