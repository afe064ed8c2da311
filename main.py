"""This script starts the window or the command line."""

import os
import sys
from pathlib import Path


def main(argv: list[str] | None = None) -> int:
    # Imports wait until here because every worker process imports this module again.
    from app.cli.parser import build_parser
    from app.logs import start_logging

    argv = sys.argv[1:] if argv is None else argv
    parser, commands = build_parser()
    start_logging()
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # training and the inference worker share one GPU
    if not argv or (len(argv) == 1 and argv[0] not in commands and not argv[0].startswith("-")):
        return _open_window(Path(argv[0]) if argv else None)
    arguments = parser.parse_args(argv)
    if arguments.version:
        from importlib.metadata import version

        print(f"Sideline {version('sideline')}")
        return 0
    from app.cli.dispatch import run_command

    return run_command(arguments)


def _open_window(project: Path | None) -> int:
    from pipeline.installation import NEEDS_FULL_INSTALL, is_recorder_install

    if is_recorder_install():
        print(f"sideline: The window {NEEDS_FULL_INSTALL}", file=sys.stderr)
        return 1
    from app.start import run_window

    return run_window(project)


if __name__ == "__main__":
    sys.exit(main())
