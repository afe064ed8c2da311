"""This module puts a match's quality report into words, for the window and the command line."""

from pipeline.soccer.match import Match, MatchFacts, PeriodQuality

PERIOD_HEADINGS = ("Period", "Length", "Players in view", "Ball seen", "Gaps")


def summary(facts: MatchFacts) -> str:
    owner = "possession inferred from positions" if facts.owner_inferred else "possession from the file"
    parts = [facts.source, f"{facts.rate_hz:.4g} Hz", str(facts.pitch), owner]
    return " · ".join(["SIMULATED", *parts] if facts.simulated else parts)


def period_cells(period: PeriodQuality) -> tuple[str, ...]:
    gaps = f"{period.gaps:,} ({period.gaps_s:,.1f} s)" if period.gaps else "none"
    length = f"{period.duration_s / 60:.1f} min"
    return str(period.number), length, f"{period.players_in_view:g}", f"{period.ball_seen:.0%}", gaps


def attacks(facts: MatchFacts, direction: int) -> str:
    return f"{facts.teams[0]} attack to the {'right' if direction > 0 else 'left'}"


def report_lines(match: Match, facts: MatchFacts) -> list[str]:
    lines = [match.name, summary(facts)]
    for period in facts.periods:
        direction = match.directions[period.number]
        basis = period.direction_basis if direction == period.direction else "your correction"
        cells = (f"{name.lower()} {cell}" for name, cell in zip(PERIOD_HEADINGS, period_cells(period), strict=True))
        lines.append(f"{', '.join(cells).capitalize()}; {attacks(facts, direction)}, from {basis}.")
    return [*lines, *facts.notes, *filter(None, [facts.credit])]
