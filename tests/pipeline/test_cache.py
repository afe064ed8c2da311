import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipeline.cache import FeatureCache


def gather(root, numbers):
    """The squares, and the numbers that had to be worked out."""
    worked = []

    def compute(rows):
        worked.extend(numbers[row] for row in rows)
        return ((row, {"square": np.array([numbers[row] ** 2])}) for row in reversed(rows))

    found = FeatureCache(root, "squares").gather([str(number) for number in numbers], compute)
    return found["square"][:, 0].tolist(), worked


@given(st.lists(st.lists(st.integers(0, 40), min_size=2, max_size=6), max_size=6))
def test_any_requests_get_their_own_values_and_nothing_is_worked_out_twice(tmp_path_factory, requests):
    root, seen = tmp_path_factory.mktemp("cache"), set()
    for numbers in requests:
        assert gather(root, numbers) == ([n**2 for n in numbers], [n for n in numbers if n not in seen])
        seen |= set(numbers)


def test_many_small_additions_are_merged_into_a_few_files_and_none_is_lost(tmp_path):
    for n in range(0, 80, 2):
        gather(tmp_path, [n, n + 1])
    assert len(list(tmp_path.glob("cache/*/*"))) <= 16
    assert gather(tmp_path, list(range(80)))[1] == []


def test_a_changed_byte_is_noticed_and_the_values_are_worked_out_again(tmp_path):
    gather(tmp_path, [1234, 5])
    [path] = tmp_path.glob("cache/*/*")
    path.write_bytes(path.read_bytes().replace(np.array(1234**2).tobytes(), np.array(7).tobytes()))
    assert gather(tmp_path, [1234, 5]) == ([1234**2, 25], [1234, 5])
