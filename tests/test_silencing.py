import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from csnb.files import DATA
from csnb.silencing import ignoring_warnings


def test_overlapping_threads_hide_only_their_own_warnings_and_leave_the_filters_alone(recwarn):
    entered, released = [Event(), Event()], [Event(), Event()]

    def work(number):
        with ignoring_warnings(UserWarning):
            entered[number].set()
            released[number].wait(10)
            warnings.warn("hidden", stacklevel=1)
            warnings.warn(f"other kind {number}", RuntimeWarning, stacklevel=1)

    before = list(warnings.filters)
    with ThreadPoolExecutor(2) as pool:
        running = [(pool.submit(work, number), entered[number].wait(10))[0] for number in range(2)]
        warnings.warn("the user's", stacklevel=1)
        for release, future in zip(released, running, strict=True):  # the first in is the first out
            release.set()
            future.result()
    assert [str(warning.message) for warning in recwarn] == ["the user's", "other kind 0", "other kind 1"]
    assert warnings.filters == before


def test_nothing_in_the_package_swaps_the_filters():
    swapping = [path for path in DATA.parent.rglob("*.py") if "catch_warnings(" in path.read_text("utf-8")]
    assert swapping == []
