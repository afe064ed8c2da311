"""`sideline doctor` tries each part in a process of its own, since a broken one may crash."""

import os
import platform
import subprocess
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from app.logs import log_path
from pipeline.installation import is_recorder_install


@dataclass(frozen=True)
class Check:
    """A check is a little program that prints a line if one part of Sideline works."""

    name: str
    code: str
    without_it: str
    required: bool = True
    in_recorder_install: bool = False


CHECKS = (
    Check(
        "window",
        "import PySide6, PySide6.QtWidgets as q; q.QApplication(['', '-platform', 'offscreen'])\n"
        "print('Qt', PySide6.__version__)",
        "the window cannot open; on Linux, ./run installs the libraries that Qt needs",
    ),
    Check(
        "display",
        "import PySide6.QtWidgets as q; a = q.QApplication([]); s = a.primaryScreen().size()\n"
        "print(a.platformName(), f'{s.width()}x{s.height()}')",
        "only the command line works here",
        required=False,
    ),
    Check(
        "video",
        "import av; av.Codec('h264'), av.Codec('hevc'), av.Codec('libx264', 'w'); print('PyAV', av.__version__)",
        "no video can be read or written",
        in_recorder_install=True,
    ),
    Check(
        "sound",
        "import sounddevice as s; print(s.query_devices(kind='output')['name'])",
        "playback is silent, and a machine with only a throw contact has no warning tone",
        required=False,
        in_recorder_install=True,
    ),
    Check(
        "microphone",
        "import sounddevice as s; print(s.query_devices(kind='input')['name'])",
        "takes are recorded without sound",
        required=False,
        in_recorder_install=True,
    ),
    Check(
        "rig",
        "import cv2, serial, pipeline.rig.camera as c\n"
        "print('OpenCV', cv2.__version__, 'sees', ', '.join(c.camera_names()) or 'no camera')",
        "nothing can be recorded",
        in_recorder_install=True,
    ),
    Check(
        "soccer",
        "import fastforward, kloppy, numba, pipeline.soccer.graph as g\n"
        "g.load_kernel(); print('numba', numba.__version__)",
        "matches cannot be imported or replayed",
    ),
    Check(
        "training",
        "import keras, tensorflow as tf; gpus = len(tf.config.list_physical_devices('GPU'))\n"
        "print('TensorFlow', tf.__version__, 'on', f'{gpus} GPU' if gpus else 'the CPU')",
        "the papers' networks cannot be trained or used",
    ),
)


def doctor(_: Namespace) -> int:
    memory_gb = psutil.virtual_memory().total / 1e9
    print(f"Python {platform.python_version()} on {platform.system()}, {os.cpu_count()} cores, {memory_gb:.0f} GB")
    checks = [check for check in CHECKS if check.in_recorder_install or not is_recorder_install()]
    failed = False
    with ThreadPoolExecutor() as pool:
        for check, (passed, detail) in zip(checks, pool.map(_try, checks), strict=True):
            if passed:
                word, remark = "ok", detail
            else:
                word, remark = "FAILED" if check.required else "absent", f"{check.without_it} ({detail})"
                failed = failed or check.required
            print(f"{word:<7}{check.name:<11}{remark}")
    if is_recorder_install():
        print("This install is for recording only. The window, soccer and training need the full one.")
    print(f"Log: {log_path()}")
    return 1 if failed else 0


def _try(check: Check) -> tuple[bool, str]:
    utf8 = os.environ | {"PYTHONIOENCODING": "utf-8"}  # a pipe's code page on Windows cannot hold every device's name
    command = sys.executable, "-P", "-c", check.code
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", env=utf8, check=False)
    passed = result.returncode == 0
    lines = (result.stdout if passed else result.stderr).strip().splitlines() or ["no message"]
    return passed, lines[-1] if passed or lines[0].startswith("Traceback") else lines[0]
