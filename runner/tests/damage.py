"""JSON documents with one value gone wrong."""

import copy

from hypothesis import strategies as st

_VALUES = [None, 0, -1, 1e308, 10**400, float("nan"), True, "", [], {}]


def _places(value, path=()):
    yield path
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield from _places(value[key], (*path, key))


def damaged(document):
    def with_value(place, value):
        result = holder = copy.deepcopy(document)
        for key in place[:-1]:
            holder = holder[key]
        holder[place[-1]] = value
        return result

    places = st.sampled_from(list(_places(document))[1:])
    return st.builds(with_value, places, st.sampled_from(_VALUES))
