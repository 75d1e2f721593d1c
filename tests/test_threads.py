from queue import Queue

import pytest

from csnb.threads import map_as_they_arrive


def test_each_result_comes_while_the_next_item_is_awaited():
    items = Queue()
    results = map_as_they_arrive(str, iter(lambda: items.get(timeout=20), None), workers=2)
    for number in range(3):
        items.put(number)
        assert next(results) == str(number)
    items.put(None)
    assert list(results) == []


def test_results_keep_their_order_and_a_fault_in_reading_comes_after_them():
    def items():
        yield from range(50)
        raise KeyError("damaged")

    results = []
    with pytest.raises(KeyError, match="damaged"):
        results.extend(map_as_they_arrive(abs, items(), workers=3))
    assert results == list(range(50))
