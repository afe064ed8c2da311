import time

from pipeline.progress import Progress
from pipeline.threads import in_threads


def test_results_come_in_order_and_a_failure_stays_with_its_item():
    def invert(number):
        time.sleep(0.01 * (number % 3))
        return 1 / number

    results = list(in_threads(invert, range(-10, 10), Progress(), "Number"))
    assert [number for number, future in results if future.exception()] == [0]
    assert [future.result() for number, future in results if number] == [1 / n for n in range(-10, 10) if n]


def test_a_caller_that_stops_leaves_the_rest_undone():
    begun = []
    results = in_threads(begun.append, range(1000), Progress(), "Number")
    next(results)
    results.close()
    time.sleep(0.05)
    assert len(begun) < 10
