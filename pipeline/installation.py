"""The recorder install is for a small computer and, unlike the full install, has no Qt or TensorFlow."""

from importlib.util import find_spec

NEEDS_FULL_INSTALL = (
    "needs the full install, and this one is for recording only. "
    "Open the project on another computer, or add the rest with `./run --full` or `pip install .`"
)


def is_recorder_install() -> bool:
    return find_spec("PySide6") is None and find_spec("tensorflow") is None


def describe_missing(error: ModuleNotFoundError) -> str:
    """Say in one line what to do about a package that is not there."""
    if is_recorder_install():
        return f"This {NEEDS_FULL_INSTALL}"
    return f"The package {error.name} is missing; install Sideline again"
