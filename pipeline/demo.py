"""The demo is a project in which every workspace has something to show."""

from importlib.util import find_spec
from pathlib import Path

import platformdirs

from pipeline.importing.matches import convert, import_match
from pipeline.progress import Progress
from pipeline.soccer.table_units import TableUnits

_THROWS = 60


def demo_root() -> Path:
    """Return the folder in which the first start makes the demo."""
    return platformdirs.user_data_path("Sideline", appauthor=False) / "Demo"


def real_match_files() -> list[Path]:
    """Return the files of Bayern v Dortmund, 2019, which kloppy carries."""
    spec = find_spec("kloppy")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "tests" / "files"
    return [folder / "skillcorner_structured_data.json", folder / "skillcorner_match_data.json"]


def make_demo(root: Path, progress: Progress) -> None:
    """Deliver each part of the demo as soon as it is ready."""
    from pipeline.importing.open_matches import SKILLCORNER_CREDIT
    from pipeline.rig.simulator.takes import simulate_session
    from pipeline.soccer.simulation import simulate_match

    progress.deliver(import_match(root, real_match_files(), TableUnits(), SKILLCORNER_CREDIT, progress.part(0, 0.2)))
    progress.deliver(convert(root, simulate_match(1, half_s=1500), progress.part(0.2, 0.25)))
    simulate_session(root, _THROWS, progress.part(0.25, 1))
