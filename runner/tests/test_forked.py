import os

import pytest

from kemproof.base.forked import map_forked


def test_each_share_has_a_process_and_the_results_keep_their_order():
    results = map_forked(lambda share: (share * 2, os.getpid()), ["a" * (1 << 20), "b", "c"])
    assert [text[:2] for text, _ in results] == ["aa", "bb", "cc"]
    assert len({process for _, process in results}) == 3


def test_an_error_in_a_copy_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        map_forked(lambda share: 1 / share, [1, 0])


def test_the_share_of_a_copy_that_dies_is_done_here():
    here = os.getpid()
    assert map_forked(lambda share: share if os.getpid() == here else os._exit(1), [1, 2]) == [1, 2]
