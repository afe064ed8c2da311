"""Every benchmark in turn: `python -m benchmarks [NAME...]`."""

import subprocess
import sys

from benchmarks.measure import ROOT

NAMES = ("labelling", "soccer", "recording", "throws", "catching", "zones", "teams", "scale")

failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT, check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
