"""How far annotators agree."""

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
    """None where chance alone would agree every time."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(count * second[label] for label, count in first.items()) / max(len(pairs), 1) ** 2
    if not pairs or by_chance == 1:
        return None
    observed = sum(a == b for a, b in pairs) / len(pairs)
    return (observed - by_chance) / (1 - by_chance)


def agreement_rows(project: Project) -> list[tuple[object, ...]]:
    """Under HEADER. On the labels as they first met, before any conflict was settled."""
    return [tuple(row) for row in project.settings.get("agreement", [])]


def recount_agreement(project: Project) -> None:
    """Whenever opinions come or go, since counting them as the page opens would hold the window up."""
    met: dict[tuple[str, str], dict[str, tuple[Judgement, Judgement]]] = defaultdict(dict)
    for attempt, ours, theirs in project.opinions.meetings():
        first, second = (ours, theirs) if ours.author <= theirs.author else (theirs, ours)
        met[first.author, second.author].setdefault(attempt, (first, second))
    rows: list[tuple[object, ...]] = []
    for names, both in sorted(met.items()):
        outcomes = [(first.outcome, second.outcome) for first, second in both.values()]
        key_frames = [(first.key_frame, second.key_frame) for first, second in both.values()]
        apart = [abs(a - b) for a, b in key_frames if a is not None and b is not None]
        value, same = kappa(outcomes), sum(a == b for a, b in outcomes) / len(outcomes)
        frames = (f"{median(apart):g}", f"{sum(n <= 1 for n in apart) / len(apart):.0%}") if apart else ("", "")
        who = " and ".join(name or "unnamed" for name in names)
        rows.append((who, len(both), f"{same:.0%}", "undefined" if value is None else f"{value:.2f}", *frames))
    project.settings.set("agreement", rows)
