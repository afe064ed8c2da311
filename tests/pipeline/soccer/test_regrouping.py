import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from pipeline.soccer import regrouping
from pipeline.soccer.possessions import RefusedCorrectionError
from tests.support.matches import add_table, ball_rows, possessions_of


def random_edit(rng, everything):
    """The possessions that it takes, and the spans that it leaves."""
    one = rng.choice(everything)
    frame = min(max(rng.randint(one.span.first - 4, one.span.last + 4), 0), 79)
    kind = rng.choice(["join", "turnover", "split", "split", "start", "end"])
    if kind == "split":
        return [one], regrouping.split(one.span, frame, {each.id for each in everything})
    if kind in ("start", "end"):
        return [one], [replace(one.span, first=frame) if kind == "start" else replace(one.span, last=frame)]
    parts = (regrouping.with_the_next if kind == "join" else regrouping.around_false_turnover)(everything, one)
    return parts, [regrouping.joined([part.span for part in parts])]


@pytest.mark.parametrize("seed", range(8))
def test_any_series_of_edits_leaves_possessions_apart_and_can_be_undone(project, seed):
    rng, match = random.Random(seed), add_table(project, ball_rows(*[("home", 1, 0), ("away", 1, 0)] * 4))
    done = []
    for _ in range(40):
        before = possessions_of(project, match)
        with suppress(RefusedCorrectionError):
            old, new = random_edit(rng, before)
            project.matches.replace_corrections(corrected := [p.span for p in old if p.corrected], new, "tester")
            done.append((before, corrected, new))
            spans = [each.span for each in possessions_of(project, match)]
            assert all(a.last < b.first for a, b in pairwise(spans))
            assert {*new, *(each.span for each in before if each.corrected and each not in old)} <= set(spans)
    assert len(done) > 10
    for before, corrected, new in reversed(done):
        project.matches.replace_corrections(new, corrected, "tester")
        assert possessions_of(project, match) == before
