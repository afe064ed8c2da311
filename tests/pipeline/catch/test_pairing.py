from hypothesis import given
from hypothesis import strategies as st

from pipeline.catch.pairing import pair_nearest

TIMES = st.lists(st.floats(0, 3), max_size=12)


def test_the_closest_pair_wins_and_the_other_takes_what_is_left():
    assert pair_nearest({1: 1.0, 2: 1.06}, {"a": 0.92, "b": 1.05}, 0.1) == {2: "b", 1: "a"}


@given(TIMES, TIMES)
def test_pairs_are_one_to_one_within_reach_and_leave_no_close_pair_unmade(theirs, ours):
    theirs_s, ours_s = dict(enumerate(theirs)), {str(n): time_s for n, time_s in enumerate(ours)}
    paired = pair_nearest(theirs_s, ours_s, 0.1)
    assert len(set(paired.values())) == len(paired)
    assert all(abs(theirs_s[a] - ours_s[b]) < 0.1001 for a, b in paired.items())
    left = ours_s.keys() - paired.values()
    assert all(abs(theirs_s[a] - ours_s[b]) > 0.1 for a in theirs_s.keys() - paired.keys() for b in left)
