"""Which possessions a soccer model may learn from."""

from collections import Counter
from dataclasses import replace

import numpy as np

from models.examples import UNLABELLED, Examples
from models.options import Settings
from pipeline.soccer.possessions import EPSILON_S, MIN_SEEN, Possession, Protocol, Rules
from pipeline.store.project import Project

SLIDE_S = 2.0
NO_PLAYERS = "too few players are in view"
_FEWEST_GROUPS = 6
_BLOCK_S = 300
_MOST_WINDOWS = 8


def rules_for(project: Project, settings: Settings) -> Rules:
    protocol, window_s = Protocol(str(settings["protocol"])), float(settings["window_s"])
    return replace(project.matches.rules, protocol=protocol, window_s=window_s)


def rules_context(project: Project) -> str:
    """The project's rules that change what a model sees or means, beyond its own settings."""
    rules = project.matches.rules
    return f"marking {rules.marking_m:g} m, target {rules.target_s:g} s"


def split_id(item: str) -> tuple[str, float]:
    """The possession, and how many seconds into it the window starts."""
    possession, _, offset = item.partition("@")
    return possession, float(offset or 0)


def why_unreadable(project: Project, possession: Possession, rules: Rules, needs_players: bool) -> str:
    """Why a model cannot judge it, if it cannot."""
    if possession.duration_s < rules.window_s - EPSILON_S:
        return f"it is shorter than the model's window of {rules.window_s:g} s"
    if needs_players and not possession.players_in_view:
        return NO_PLAYERS
    return "" if _ball_is_seen(project, possession, rules) else "the ball is seen in under half of the window"


def zone_examples(project: Project, settings: Settings, simulated: bool, needs_players: bool) -> Examples:
    """A possession that is not eligible but has a whole window is there to be predicted, without a label."""
    rules, matches = rules_for(project, settings), project.matches
    chosen = [match for match in matches.by_id.values() if match.simulated == simulated]
    items: list[tuple[str, Possession]] = []
    left_out: Counter[str] = Counter()
    for possession in (each for match in chosen for each in matches.possessions(match.id, rules).values()):
        why = why_unreadable(project, possession, rules, needs_players)
        if possession.success is not None and (why or possession.why_unused):
            left_out[why or possession.why_unused] += 1
        if why:
            continue
        items.append((possession.id, possession))
        if settings.get("windows") == "sliding" and not possession.why_unused:
            items += [(f"{possession.id}@{at_s:g}", possession) for at_s in _later_windows(project, possession, rules)]
    notes = [f"Eligible possessions left out, as {why}: {count}." for why, count in left_out.items()]
    if left_out[NO_PLAYERS] > len(items):
        notes.append("zone-ball needs no players: with it, none is left out for that.")
    if settings.get("windows") == "sliding":
        notes.append(
            "Each example is a window, and a possession has several. Later ones are nearer the outcome,"
            " so these scores do not compare with those of first windows."
        )
    groups, group_name = _groups([possession for _, possession in items], str(settings["hold_out"]))
    if group_name != settings["hold_out"]:
        notes.append(f"There are too few {settings['hold_out']} to hold out, so blocks of five minutes stand in.")
    if len({possession.span.match for _, possession in items}) == 1:
        notes.append("One match is weak evidence: the scores say little about other matches or teams.")
    return Examples(
        ids=[id_ for id_, _ in items],
        frames=[possession.stamp for _, possession in items],
        labels=np.array([UNLABELLED if p.why_unused else int(bool(p.success)) for _, p in items], np.int8),
        groups=groups,
        group_name=group_name,
        simulated=simulated,
        notes=tuple(notes),
        context=rules_context(project),
    )


def _depths_m(project: Project, possession: Possession) -> tuple[np.ndarray, np.ndarray]:
    """Seconds from its start, and how far the ball is past the halfway line."""
    span = possession.span
    period, frames = project.matches.file(span.match).period(span.period), slice(span.first, span.last + 1)
    return period.times_s[frames] - possession.start_s, period.ball[frames, 0] * possession.direction


def _ball_is_seen(project: Project, possession: Possession, rules: Rules) -> bool:
    if not possession.why_unused:
        return True
    times_s, depths_m = _depths_m(project, possession)
    rate_hz = project.matches.file(possession.span.match).facts.rate_hz
    return bool(np.isfinite(depths_m[times_s <= rules.window_s]).sum() >= MIN_SEEN * rules.window_s * rate_hz)


def _later_windows(project: Project, possession: Possession, rules: Rules) -> list[float]:
    """Those that end before the outcome is settled."""
    settled_s = possession.duration_s - rules.target_s
    if rules.protocol is Protocol.FORECAST:
        times_s, depths_m = _depths_m(project, possession)
        arrived = depths_m >= project.matches.file(possession.span.match).facts.pitch.final_quarter_m
        settled_s = times_s[arrived.argmax() - 1] if arrived.any() else possession.duration_s
    starts_s = np.arange(SLIDE_S, settled_s - rules.window_s + EPSILON_S, SLIDE_S)
    return starts_s[:: -(-len(starts_s) // _MOST_WINDOWS) or 1].tolist()


def _groups(possessions: list[Possession], hold_out: str) -> tuple[list[str], str]:
    groups = [p.span.match if hold_out == "matches" else f"{p.span.match} {p.span.period}" for p in possessions]
    if len(set(groups)) >= _FEWEST_GROUPS:
        return groups, hold_out
    return [f"{p.span.match} {p.span.period} {p.start_s // _BLOCK_S:.0f}" for p in possessions], "blocks"
