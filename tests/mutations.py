"""Hypothesis strategies for JSON values."""

import copy

from hypothesis import strategies as st

from goldgate.core.document import value_at, walk

SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8)
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=15,
)
_REPLACEMENTS = [
    None,
    True,
    -1,
    0,
    0.5,
    7,
    "",
    " ",
    "x",
    "case00",
    "case07",
    "../x",
    "2026-02-30T00:00:00Z",
    [],
    ["x"],
    {},
]


@st.composite
def mutated(draw, original):
    """The value with one part replaced or removed, or with one key added."""
    value = copy.deepcopy(original)
    keys = draw(st.sampled_from([keys for keys, _ in walk(value) if keys]))
    holder, change = value_at(value, keys[:-1]), draw(st.sampled_from(["replace", "replace", "remove", "add"]))
    if change == "remove":
        del holder[keys[-1]]
    else:
        key = "extra" if change == "add" and isinstance(holder, dict) else keys[-1]
        holder[key] = draw(st.sampled_from(_REPLACEMENTS))
    return value
