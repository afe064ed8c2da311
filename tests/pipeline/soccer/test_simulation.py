from pipeline.soccer.quality import summary
from tests.support.matches import add_simulated, passage_of, possessions_of


def test_a_simulated_match_is_eleven_a_side_repeatable_and_marked_as_simulated(project):
    file = project.matches.file((match := add_simulated(project, half_s=30)).id)
    assert match.simulated
    assert summary(file.facts).startswith("SIMULATED")
    assert match.directions == {1: 1, 2: -1}
    assert (file.period(2).in_view == 11).all()
    assert add_simulated(project, half_s=30) == match != add_simulated(project, seed=2, half_s=30)


def test_tight_marking_in_the_window_decides_most_simulated_outcomes(project):
    used = [p for p in possessions_of(project, add_simulated(project, half_s=300)) if not p.why_unused]
    is_free = [passage_of(project, p).graphs.marked[50, p.span.team].sum() < 3 for p in used]
    assert sum(free == p.success for free, p in zip(is_free, used, strict=True)) > 0.8 * len(used) > 15
