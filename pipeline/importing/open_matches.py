"""Public matches are downloaded from where their owners publish them."""

import tempfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from pipeline.errors import SidelineError
from pipeline.files import PARTIAL_PREFIX
from pipeline.importing.matches import ImportedMatch, import_match
from pipeline.progress import Progress
from pipeline.soccer.table_units import TableUnits

PAPER_DATA_URL = "https://doi.org/10.6084/m9.figshare.19222746"
SKILLCORNER_CREDIT = "Tracking data by SkillCorner, under the MIT licence."
MAX_BYTES = 1_000_000_000
_DOWNLOAD_SHARE = 0.8
"""The progress bar gives this share to downloading, and the rest to importing."""
_TIMEOUT_S = 30
_BLOCK_BYTES = 1 << 20
_SPORTEC_CREDIT = "Data by the DFL; Bassek, Rein, Weber and Memmert, Scientific Data 12, 195 (2025); CC BY 4.0."
_METRICA_CREDIT = "Sample data by Metrica Sports."
_SPORTEC = {
    "J03WMX": "Köln v Bayern",
    "J03WN1": "Bochum v Leverkusen",
    "J03WOH": "Düsseldorf v Regensburg",
    "J03WOY": "Düsseldorf v Rostock",
    "J03WPY": "Düsseldorf v Nürnberg",
    "J03WQQ": "Düsseldorf v St. Pauli",
    "J03WR9": "Düsseldorf v Kaiserslautern",
}
_SPORTEC_FIRST_DIVISION = ("J03WMX", "J03WN1")
_SKILLCORNER = (1886347, 1899585, 1925299, 1953632, 1996435, 2006229, 2011166)


@dataclass(frozen=True)
class OpenMatch:
    """An open match is one that its owner publishes, with the addresses of its files."""

    id: str
    title: str
    credit: str
    urls: tuple[str, ...]


def open_matches() -> list[OpenMatch]:
    """The addresses are those of kloppy's open-data loaders."""
    sportec = "https://huggingface.co/datasets/pysport/idsse-data/resolve/main/DFL_"
    metrica = "https://github.com/metrica-sports/sample-data/raw/refs/heads/master/data/"
    skillcorner = "https://github.com/SkillCorner/opendata/raw/refs/heads/master/data/matches/"
    matches = []
    for id_, title in _SPORTEC.items():
        division = 1 if id_ in _SPORTEC_FIRST_DIVISION else 2
        ending = f"DFL-COM-00000{division}_DFL-MAT-{id_}.xml"
        urls = tuple(f"{sportec}{kind}_{ending}" for kind in ("02_01_matchinformation", "04_03_positions_raw_observed"))
        matches.append(OpenMatch(f"sportec-{id_}", f"{title} (Sportec)", _SPORTEC_CREDIT, urls))
    for game in (1, 2, 3):
        names = [f"RawTrackingData_{side}_Team.csv" for side in ("Home", "Away")]
        names = ["metadata.xml", "tracking.txt"] if game == 3 else names
        urls = tuple(f"{metrica}Sample_Game_{game}/Sample_Game_{game}_{name}" for name in names)
        matches.append(OpenMatch(f"metrica-{game}", f"Sample game {game} (Metrica)", _METRICA_CREDIT, urls))
    for number in _SKILLCORNER:
        urls = tuple(f"{skillcorner}{number}/{number}_{name}" for name in ("match.json", "tracking_extrapolated.jsonl"))
        matches.append(OpenMatch(f"skillcorner-{number}", f"A-League {number} (SkillCorner)", SKILLCORNER_CREDIT, urls))
    return matches


def get_open_match(root: Path, match: OpenMatch, progress: Progress) -> ImportedMatch:
    (root / "cache").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=root / "cache") as folder:
        paths = [Path(folder, url.rpartition("/")[2]) for url in match.urls]
        for number, (url, path) in enumerate(zip(match.urls, paths, strict=True)):
            start, end = _DOWNLOAD_SHARE * number / len(paths), _DOWNLOAD_SHARE * (number + 1) / len(paths)
            _download(url, path, progress.part(start, end))
        return import_match(root, paths, TableUnits(), match.credit, progress.part(_DOWNLOAD_SHARE, 1))


def _download(url: str, path: Path, progress: Progress) -> None:
    progress.report(0, f"Downloading {path.name}")
    with path.open("wb") as file:
        try:
            with urlopen(url, timeout=_TIMEOUT_S) as response:
                size = int(response.headers.get("Content-Length", 0))
                while max(size, file.tell()) <= MAX_BYTES and (block := response.read(_BLOCK_BYTES)):
                    file.write(block)
                    progress.report(file.tell() / max(size, file.tell()), f"Downloaded {file.tell() / 1e6:.0f} MB")
        except HTTPError as error:
            raise SidelineError(f"{path.name} is not on offer now: the server answered {error.code}") from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise SidelineError(f"{path.name} could not be downloaded ({cause}). Is this computer online?") from None
        if max(size, file.tell()) > MAX_BYTES:
            raise SidelineError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**9} GB")
        if file.tell() < size:
            raise SidelineError(f"The download of {path.name} broke off. Try again.")
