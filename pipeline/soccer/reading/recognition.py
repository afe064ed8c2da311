"""Recognition tells from its first lines what each file is, and so which reader the set needs."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pipeline.errors import FileError, SidelineError
from pipeline.soccer.match import Pitch
from pipeline.soccer.reading import table
from pipeline.soccer.reading.dvideo import read_dvideo
from pipeline.soccer.reading.hawkeye import read_hawkeye
from pipeline.soccer.reading.metrica import read_metrica_csv, read_metrica_epts
from pipeline.soccer.reading.packing import MAX_BYTES, first_bytes, plain_name, unpacked
from pipeline.soccer.reading.providers import read_provider, read_stats_perform
from pipeline.soccer.reading.second_spectrum import read_second_spectrum
from pipeline.soccer.reading.signality import read_signality
from pipeline.soccer.reading.skillcorner import read_skillcorner
from pipeline.soccer.reading.sportec import read_sportec
from pipeline.soccer.reading.tracab import read_tracab
from pipeline.soccer.reading.tracking import Tracking
from pipeline.soccer.table_units import TableUnits
from pipeline.tables import HEADER_WITHIN_ROWS, find_header

_HEAD_BYTES = 200_000
_LONGEST_HEADER = 2000
_DIGITS_SORTED = 9
_FILES_NAMED, _LONGEST_CAUSE = 4, 200


@dataclass(frozen=True)
class Part:
    """A part is one kind of file among those of a format."""

    name: str
    pattern: str
    """It is sought in the file's name, a line break and its first bytes."""
    several: bool = False


@dataclass(frozen=True)
class Format:
    """A format is a way of storing a match, with the reader that takes its parts in order."""

    name: str
    parts: tuple[Part, ...]
    read: Callable[..., Tracking]
    needs_pitch: bool = False
    """This says whether the reader takes the pitch that the user states, since the files lack it."""


FORMATS = (
    Format(
        "DVideo",
        (Part(".2d", r"\A.*\.2[dD]\n", several=True), Part(".ant", r"\A.*\.(ant|ANT)\n", several=True)),
        read_dvideo,
    ),
    Format(
        "Sportec", (Part("positions", r"<Positions\b"), Part("match information", "<MatchInformation")), read_sportec
    ),
    Format(
        "Tracab",
        (
            Part("tracking", r'\A.*\n\d+:-?\d+,-?\d+,|"FrameData"'),
            Part("metadata", "TracabMetaData|OptaMetaData|PitchShortSide"),
        ),
        read_tracab,
    ),
    Format(
        "Second Spectrum",
        (Part("tracking", '"frameIdx"'), Part("metadata", '"pitchLength"|<MetaData sVersion')),
        read_second_spectrum,
    ),
    Format(
        "Stats Perform",
        (Part("tracking", r"\A.*\n\d{13};"), Part("MA1 metadata", r'"lineUp"\s*:|<lineUp\b')),
        read_stats_perform,
        needs_pitch=True,
    ),
    Format(
        "PFF/Gradient",
        (
            Part("tracking", '"gameRefId"'),
            Part("metadata", '"awayTeamKit"'),
            Part("roster", r'\A.*\n\s*\[\s*\{[^\[]{0,600}"shirtNumber"'),
        ),
        partial(read_provider, "gradientsports", "PFF/Gradient"),
    ),
    Format(
        "Hawk-Eye",
        (
            Part("ball", r'(?i:\A.*samples\.ball(\.json)?\n)|"samples":\s*\{\s*"ball"', several=True),
            Part("centroids", r'(?i:\A.*samples\.(people\.)?centroids(\.json)?\n)|"centroid":', several=True),
            Part("metadata", '"KickOffTime"|<kickOffTime>'),
        ),
        read_hawkeye,
    ),
    Format(
        "Signality",
        (
            Part("metadata", '"team_home_name"'),
            Part("tracking", r'\A(?=[\s\S]*"utc_time")(?=[\s\S]*"home_team":\s*\[)', several=True),
            Part("venue", '"pitch_size"'),
        ),
        read_signality,
    ),
    Format(
        "SkillCorner",
        (Part("tracking", r'"possession":\s*\{'), Part("match", r'"home_team_kit"|"home_team_side"|"home_team_score"')),
        read_skillcorner,
    ),
    Format("Metrica CSV", (Part("home team", r"\A.*\n,,,Home"), Part("away team", r"\A.*\n,,,Away")), read_metrica_csv),
    Format(
        "Metrica EPTS",
        (Part("tracking", r"\A.*\n\d+:(-?\d\.\d+|NaN)?,"), Part("metadata", "FIFADataTransferFormatEPTS")),
        read_metrica_epts,
    ),
)


def read_match(paths: Sequence[Path], units: TableUnits) -> Tracking:
    """Files beside a match that it does not need, such as its events, are passed over and named."""
    paths = sorted(set(paths), key=_natural_order)
    heads = {path: _head(path) for path in paths}
    found = {form: _sorted_into_parts(form, heads) for form in FORMATS}
    form = max(FORMATS, key=lambda form: (all(found[form]), sum(map(bool, found[form]))))
    tables = [path for path in paths if _is_table(path, heads[path])]
    if len(tables) > 1:
        raise SidelineError(f"{tables[0].name} and {tables[1].name} are each a match; use `import matches` for several")
    if tables and not all(found[form]):
        _check_size(tables[0])
        return table.read_table(tables[0], units).passing_over(set(paths) - set(tables))
    used = [path for files in found[form] for path in files]
    for path in used if all(found[form]) else paths:  # an empty file may be the one that seems to be missing
        _check_size(path)
    if not used:
        columns = ", ".join(table.NEEDED)
        raise FileError(paths[0], f"is not a provider's tracking file, nor a UTF-8 table with the columns {columns}")
    _check_set(form, found[form], used)
    try:
        tracking = _read_parts(form, found[form], units.pitch)
    except (SidelineError, OSError, MemoryError):
        raise
    except Exception as error:  # the libraries raise whatever a damaged file leads them into
        first_line = next(iter(str(error).strip().splitlines()), "")
        cause = f"{type(error).__name__}: {first_line}"
        names = ", ".join(path.name for path in used[:_FILES_NAMED])
        raise SidelineError(f"{names} cannot be read as {form.name} ({cause[:_LONGEST_CAUSE]})") from None
    return tracking.passing_over(set(paths) - set(used))


def _natural_order(path: Path) -> list[str]:
    """Return a key by which minute 9 sorts before minute 10."""
    return [part.zfill(_DIGITS_SORTED) for part in re.split(r"(\d+)", path.name.casefold())]


def _read_parts(form: Format, files: list[list[Path]], pitch: Pitch) -> Tracking:
    read = partial(form.read, pitch=pitch) if form.needs_pitch else form.read
    with tempfile.TemporaryDirectory() as folder:
        plain = [[unpacked(path, Path(folder)) for path in paths] for paths in files]
        return read(*(paths if part.several else paths[0] for part, paths in zip(form.parts, plain, strict=True)))


def is_tracking(path: Path) -> bool:
    if not (path.is_file() and 0 < path.stat().st_size <= MAX_BYTES):
        return False
    head = _head(path)
    return _is_table(path, head) or any(re.search(part.pattern, head) for form in FORMATS for part in form.parts)


def is_plain_table(path: Path) -> bool:
    return is_tracking(path) and _is_table(path, _head(path))


def _check_size(path: Path) -> None:
    if not (size := path.stat().st_size):
        raise FileError(path, "is empty")
    if size > MAX_BYTES:
        raise FileError(path, f"is larger than the limit of {MAX_BYTES // 10**9} GB")


def _head(path: Path) -> str:
    return f"{plain_name(path)}\n{first_bytes(path, _HEAD_BYTES).decode('utf-8-sig', 'replace')}"


def _sorted_into_parts(form: Format, heads: dict[Path, str]) -> list[list[Path]]:
    fits = {path: next((p for p in form.parts if re.search(p.pattern, head)), None) for path, head in heads.items()}
    return [_one_form_of(part, [path for path in heads if fits[path] is part]) for part in form.parts]


def _one_form_of(part: Part, paths: list[Path]) -> list[Path]:
    """Providers deliver their metadata both as XML and as JSON, of which the JSON says at least as much."""
    endings = {Path(plain_name(path)).suffix.lower(): path for path in paths}
    in_both_forms = len(paths) == 2 and endings.keys() == {".json", ".xml"}
    return [endings[".json"]] if in_both_forms and not part.several else paths


def _is_table(path: Path, head: str) -> bool:
    lines = [line[:_LONGEST_HEADER] for line in head.splitlines()[1:HEADER_WITHIN_ROWS]]
    return bool(find_header(lines, table.is_header)) or path.suffix.lower() == ".parquet"


def _check_set(form: Format, files: list[list[Path]], used: list[Path]) -> None:
    if missing := [part.name for part, paths in zip(form.parts, files, strict=True) if not paths]:
        raise FileError(used[0], f"is part of a {form.name} match, whose {' and '.join(missing)} file is missing")
    for part, paths in zip(form.parts, files, strict=True):
        if len(paths) > 1 and not part.several:
            both = f"{paths[0].name} and {paths[1].name}"
            raise SidelineError(f"{both} are both {form.name} {part.name} files; import one match at a time")
