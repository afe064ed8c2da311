"""These rules say which possessions a soccer model may learn from."""

from collections import Counter
from dataclasses import replace
from math import ceil

import numpy as np

from models.examples import UNLABELLED, Examples, Note, NoteKind
from models.options import Settings
from pipeline.soccer.possessions import EPSILON_S, Possession, Protocol, Rules
from pipeline.store.project import Project
from pipeline.tasks.possessions import window_id

SLIDE_S = 2.0
NO_PLAYERS = "too few players are in view"
_FEWEST_GROUPS = 6
_BLOCK_S = 300
_MOST_WINDOWS = 8
_ABOUT_ONE_MATCH = "One match is weak evidence: the scores say little about other matches or teams."
_ABOUT_SLIDING = (
    "Each example is a window, and a possession has several. Later ones are nearer the outcome,"
    " so these scores do not compare with those of first windows."
)


def rules_for(project: Project, settings: Settings) -> Rules:
    protocol, window_s = Protocol(str(settings["protocol"])), float(settings["window_s"])
    return replace(project.matches.rules, protocol=protocol, window_s=window_s)


def rules_context(project: Project) -> str:
    """Describe the project's rules that change what a model sees or means, beyond its own settings."""
    rules = project.matches.rules
    return f"marking {rules.marking_m:g} m, target {rules.target_s:g} s"


def why_unreadable(possession: Possession, rules: Rules, needs_players: bool) -> str:
    """Say why a model cannot judge it, if it cannot."""
    if possession.duration_s < rules.window_s - EPSILON_S:
        return f"it is shorter than the model's window of {rules.window_s:g} s"
    if needs_players and not possession.players_in_view:
        return NO_PLAYERS
    return "" if possession.ball_in_view else "the ball is seen in under half of the window"


def zone_examples(project: Project, settings: Settings, simulated: bool, needs_players: bool) -> Examples:
    """A possession that is not eligible but has a whole window is there to be predicted, without a label."""
    rules, sliding = rules_for(project, settings), settings.get("windows") == "sliding"
    problems: list[str] = []
    matches = [match for match in project.matches.by_id.values() if match.simulated == simulated]
    possessions = [each for _, found in project.matches.readable(problems, rules, matches) for each in found.values()]
    items: list[tuple[str, Possession]] = []
    left_out: Counter[str] = Counter()
    for possession in possessions:
        why = why_unreadable(possession, rules, needs_players)
        if possession.success is not None and (why or possession.why_unused):
            left_out[why or possession.why_unused] += 1
        if why:
            continue
        items.append((possession.id, possession))
        if sliding and not possession.why_unused:
            later = _later_windows(project, possession, rules)
            items += [(window_id(possession.id, at_s), possession) for at_s in later]
    possessions = [possession for _, possession in items]
    labelled = [row for row, possession in enumerate(possessions) if not possession.why_unused]
    groupings = _groupings(project, possessions)
    group_name = _group_name(groupings, labelled, str(settings["hold_out"]))
    distinct_matches = len({groupings["matches"][row] for row in labelled})
    sentences = [f"Eligible possessions left out, as {why}: {count}." for why, count in left_out.items()]
    if copies := len({possessions[row].span.match for row in labelled}) - distinct_matches:
        sentences.append(f"Copies of the same play count as one match, and stay on one side: {copies} found.")
    notes = [Note(sentence, NoteKind.LEFT_OUT) for sentence in sentences]
    if left_out[NO_PLAYERS] > len(items):
        notes.append(Note("zone-ball needs no players: with it, none is left out for that.", NoteKind.LEFT_OUT))
    if sliding:
        notes.append(Note(_ABOUT_SLIDING))
    if group_name != settings["hold_out"]:
        stand_ins = "blocks of five minutes" if group_name == "blocks" else group_name
        notes.append(Note(f"There are too few {settings['hold_out']} to hold out, so {stand_ins} stand in."))
    if distinct_matches == 1:
        notes.append(Note(_ABOUT_ONE_MATCH, NoteKind.WEAK_EVIDENCE))
    return Examples(
        ids=[id_ for id_, _ in items],
        frames=[possession.span.first for possession in possessions],
        labels=np.array([UNLABELLED if p.why_unused else int(bool(p.success)) for p in possessions], np.int8),
        groups=groupings[group_name],
        group_name=group_name,
        simulated=simulated,
        notes=tuple(notes),
        problems=tuple(problems),
        sources=[possession.span.match for possession in possessions],
        footage=groupings["blocks"],
        teams=[possession.span.team for possession in possessions],
        directions=[possession.direction for possession in possessions],
        context=rules_context(project),
    )


def _depths_m(project: Project, possession: Possession) -> tuple[np.ndarray, np.ndarray]:
    """Return the seconds from its start, and how far the ball is past the halfway line."""
    span = possession.span
    period, frames = project.matches.file(span.match).period(span.period), slice(span.first, span.last + 1)
    return period.times_s[frames] - possession.start_s, period.ball[frames, 0] * possession.direction


def _later_windows(project: Project, possession: Possession, rules: Rules) -> list[float]:
    """Return the starts of the later windows that end before the outcome is settled."""
    settled_s = possession.duration_s - rules.target_s
    if rules.protocol is Protocol.FORECAST:
        times_s, depths_m = _depths_m(project, possession)
        arrived = depths_m >= project.matches.file(possession.span.match).facts.pitch.final_quarter_m
        settled_s = times_s[arrived.argmax() - 1] if arrived.any() else possession.duration_s
    starts_s = np.arange(SLIDE_S, settled_s - rules.window_s + EPSILON_S, SLIDE_S)
    stride = max(ceil(len(starts_s) / _MOST_WINDOWS), 1)
    return starts_s[::stride].tolist()


def _groupings(project: Project, possessions: list[Possession]) -> dict[str, list[str]]:
    """Return each possession's group, for each kind of group from the largest to the smallest. Copies share theirs."""
    shared = project.matches.shared_play()
    return {
        "matches": [shared.matches[possession.span.match] for possession in possessions],
        "halves": shared.halves(possessions),
        "blocks": shared.blocks(possessions, _BLOCK_S),
    }


def _group_name(groupings: dict[str, list[str]], labelled: list[int], hold_out: str) -> str:
    """Return what is held out: what was asked for or, where there are too few of those, the next smaller parts."""
    names = list(groupings)
    for name in names[names.index(hold_out) :]:
        if len({groupings[name][row] for row in labelled}) >= _FEWEST_GROUPS:
            return name
    return "blocks"
