"""The passes of a possession follow its corrections."""

import numpy as np

from pipeline.soccer.match import NOBODY, PASS_ARRIVED, PASS_LEFT, PASSER, Period
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.ownership import find_passes, find_touches, seen_throughout
from pipeline.soccer.possessions import Span


def passes_of(file: MatchFile, span: Span) -> np.ndarray:
    """(passes, 4) as in `Period.passes`: those that the possession's own team completed within it."""
    period, team_of = file.period(span.period), file.team_of
    left, arrived, passer = period.passes[:, PASS_LEFT], period.passes[:, PASS_ARRIVED], period.passes[:, PASSER]
    passes = period.passes[(left >= span.first) & (arrived <= span.last) & (team_of[passer] == span.team)]
    was_the_opponents = (period.owner[span.first : span.last + 1] == 1 - span.team).any()
    if was_the_opponents and len(team_of) and not file.facts.ball_from_events:
        overlooked = [row for row in _found_afresh(file, period, span) if not _overlaps_any(row, passes)]
        passes = np.array(sorted([*passes.tolist(), *overlooked]), np.int32).reshape(-1, 4)
    return passes


def _found_afresh(file: MatchFile, period: Period, span: Span) -> list[list[int]]:
    """The import looked for a team's passes only while the ball was thought to be that team's."""
    frames = slice(span.first, span.last + 1)
    times_s, ball, in_play = period.times_s[frames], period.ball[frames], period.owner[frames] != NOBODY
    touches = find_touches(times_s, ball, in_play, file.positions(period.number, frames), file.team_of)
    passes = find_passes(ball, np.full(len(times_s), span.team), in_play, touches)
    passes = passes[file.team_of[passes[:, PASSER]] == span.team]
    passes[:, [PASS_LEFT, PASS_ARRIVED]] += span.first
    return passes[seen_throughout(period, passes, ball_from_events=False)].tolist()


def _overlaps_any(row: list[int], passes: np.ndarray) -> bool:
    return bool(((passes[:, PASS_LEFT] < row[PASS_ARRIVED]) & (row[PASS_LEFT] < passes[:, PASS_ARRIVED])).any())
