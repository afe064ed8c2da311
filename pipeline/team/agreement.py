"""How far annotators agree, and the conflicts that wait."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from pipeline.catch.attempts import Attempt
from pipeline.store.opinions import Opinion, Verdict
from pipeline.store.project import Project
from pipeline.team.merging import differences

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
    return (
        (sum(a == b for a, b in pairs) / len(pairs) - by_chance) / (1 - by_chance) if pairs and by_chance < 1 else None
    )


def agreement_rows(project: Project) -> list[tuple[object, ...]]:
    """On the labels as they first met, before any conflict was settled."""
    met: dict[tuple[str, str], dict[str, tuple[Verdict, Verdict]]] = defaultdict(dict)
    for attempt, ours, theirs in project.opinions.meetings():
        first, second = (ours, theirs) if ours[0] <= theirs[0] else (theirs, ours)
        met[first[0], second[0]].setdefault(attempt, (first, second))
    rows: list[tuple[object, ...]] = []
    for names, both in sorted(met.items()):
        outcomes = [(a, b) for (_, a, _), (_, b, _) in both.values()]
        apart = [abs(a - b) for (_, _, a), (_, _, b) in both.values() if a is not None and b is not None]
        value, same = kappa(outcomes), sum(a == b for a, b in outcomes) / len(outcomes)
        frames = (f"{median(apart):g}", f"{sum(n <= 1 for n in apart) / len(apart):.0%}") if apart else ("", "")
        who = " and ".join(name or "unnamed" for name in names)
        rows.append((who, len(both), f"{same:.0%}", "undefined" if value is None else f"{value:.2f}", *frames))
    return rows


def conflicts(project: Project) -> list[Opinion]:
    """Less those that a later edit has ended."""
    attempts = project.attempts.by_id
    return [o for o in project.opinions.open() if o.attempt in attempts and differences(attempts[o.attempt], o.theirs)]


def describe(attempt: Attempt, fields: Sequence[str]) -> str:
    texts = {
        "key_frame": f"frame {attempt.key_frame}",
        "outcome": attempt.outcome.label if attempt.outcome else "",
        "subclasses": "+".join(attempt.subclasses),
    }
    return " · ".join(texts[name] if name in texts else f"{name} {getattr(attempt, name)}" for name in fields)
