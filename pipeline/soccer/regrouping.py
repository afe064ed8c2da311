"""An analyst can join possessions into one, and split one into two."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

from pipeline.soccer.possessions import Possession, RefusedCorrectionError, Span
from pipeline.texts import distinct


def with_remarks_of(span: Span, other: Span) -> Span:
    """Return the span with the other's tags and note as well as its own, and excluded if either is."""
    tags, note = tuple(distinct([*span.tags, *other.tags])), "; ".join(distinct([span.note, other.note]))
    return replace(span, tags=tags, note=note, excluded=span.excluded or other.excluded)


def _neighbour(possessions: Sequence[Possession], possession: Possession, step: int) -> Possession | None:
    """`possessions` are all of its match, in order of time."""
    row = [each.id for each in possessions].index(possession.id) + step
    in_period = 0 <= row < len(possessions) and possessions[row].span.period == possession.span.period
    return possessions[row] if in_period else None


def with_the_next(possessions: Sequence[Possession], possession: Possession) -> list[Possession]:
    if not (following := _neighbour(possessions, possession, 1)):
        raise RefusedCorrectionError("It is the last possession of its period, so there is none to join to it")
    return [possession, following]


def around_false_turnover(possessions: Sequence[Possession], turnover: Possession) -> list[Possession]:
    """Return it with the possession before it and the one after, which must be of one team."""
    before, after = _neighbour(possessions, turnover, -1), _neighbour(possessions, turnover, 1)
    if not (before and after and before.span.team == after.span.team):
        raise RefusedCorrectionError("A false turnover lies between two possessions of one team, and this does not")
    return [before, turnover, after]


def joined(spans: Sequence[Span]) -> Span:
    """Return one possession, of the first one's team, out of several that follow each other."""
    first, last = spans[0], spans[-1]
    return replace(
        reduce(with_remarks_of, spans),
        last=last.last,
        found_last=max(span.found_last for span in spans),
        # The outcome is decided at the end, so a word on an earlier part no longer holds.
        success=last.success if last.team == first.team else None,
        # A false turnover that was excluded for being false must not take the whole possession with it.
        excluded=any(span.excluded for span in spans if span.team == first.team),
    )


def split(span: Span, frame: int, taken_ids: Collection[str]) -> tuple[Span, Span]:
    """Return the parts before `frame` and from it. Both keep the tags, and the first keeps the note."""
    if not span.first < frame <= span.last:
        raise RefusedCorrectionError("Move the playhead inside the possession, to where the second part starts")
    before = replace(span, last=frame - 1, found_last=min(span.found_last, frame - 1), success=None)
    after = replace(span, first=frame, found_first=frame, found_last=max(span.found_last, frame), note="")
    return before, after.with_free_id(taken_ids)
