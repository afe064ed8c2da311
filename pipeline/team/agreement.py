"""Agreement measures how far annotators agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from pipeline.store.opinions import Judgement
from pipeline.store.project import Project

HEADER = (
    "Annotators",
    "Both labelled",
    "Same outcome",
    "Cohen's kappa",
    "Key frames apart, median",
    "Within one frame",
)


def kappa(pairs: Sequence[tuple[object, object]]) -> float | None:
    """Return None where chance alone would agree every time."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(count * second[label] for label, count in first.items()) / max(len(pairs), 1) ** 2
    if not pairs or by_chance == 1:
        return None
    observed = sum(a == b for a, b in pairs) / len(pairs)
    return (observed - by_chance) / (1 - by_chance)


def agreement_rows(project: Project) -> list[tuple[object, ...]]:
    """Return the rows under HEADER. They count the labels as they first met, before any conflict was settled."""
    return [tuple(row) for row in project.settings.get("agreement", [])]


def recount_agreement(project: Project) -> None:
    """Call this whenever opinions come or go, since counting them as the page opens would hold the window up."""
    met: dict[tuple[str, str], dict[str, tuple[Judgement, Judgement]]] = defaultdict(dict)
    for meeting in project.opinions.meetings():
        ours, theirs = meeting.ours, meeting.theirs
        first, second = (ours, theirs) if ours.author <= theirs.author else (theirs, ours)
        met[first.author, second.author].setdefault(meeting.attempt, (first, second))
    rows: list[tuple[object, ...]] = []
    for names, both in sorted(met.items()):
        outcomes = [(first.outcome, second.outcome) for first, second in both.values()]
        key_frames = [(first.key_frame, second.key_frame) for first, second in both.values()]
        apart = [abs(a - b) for a, b in key_frames if a is not None and b is not None]
        value, same = kappa(outcomes), sum(a == b for a, b in outcomes) / len(outcomes)
        median_apart = f"{median(apart):g}" if apart else ""
        within_one = f"{sum(n <= 1 for n in apart) / len(apart):.0%}" if apart else ""
        kappa_text = "undefined" if value is None else f"{value:.2f}"
        who = " and ".join(name or "unnamed" for name in names)
        rows.append((who, len(both), f"{same:.0%}", kappa_text, median_apart, within_one))
    project.settings.set("agreement", rows)
