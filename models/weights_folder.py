"""An environment variable says where ImageNet weights are looked for. Reading this loads no TensorFlow."""

WEIGHTS_VARIABLE = "SIDELINE_WEIGHTS"
"""It names a folder with a subfolder for each backbone. Jobs inherit it. Unset, they are downloaded once."""
