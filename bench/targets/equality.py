"""Are two outputs the same, as their author would mean it? `==` alone will not do.

Lists, tuples and arrays are compared by their items, floats up to rounding, NaN equals NaN, and an
object whose `==` does not say yes is compared by its contents.
"""

import cmath
import contextlib
import itertools
import numbers
import reprlib
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from .racing import contrast

TOLERANCE, SINGLE_TOLERANCE = 1e-9, 1e-4  # relative; the second is for float32 and less
_NEAR_ZERO = 1e-3  # of the tolerance: what rounding leaves of a 0 in an array

Pairs = Iterator[tuple[str, Any, Any]]  # parts to compare, each with its place


class _Differ(Exception):
    """It says how."""


def difference(ours: Any, theirs: Any) -> str:
    """The first, in words; empty if there is none."""
    stack: list[Pairs] = [iter([("", ours, theirs)])]
    places, seen = [""], {}  # `seen` holds its values, so that no id is used again
    while stack:
        try:
            places[-1], a, b = next(stack[-1])
        except StopIteration:
            del stack[-1], places[-1]
        except _Differ as how:
            place = "".join(places[:-1])[-60:]
            return f"at {place}, " * bool(place) + str(how)
        else:
            if (id(a), id(b)) not in seen and not _is_equal(a, b):
                seen[id(a), id(b)] = a, b
                stack.append(_parts(a, b))
                places.append("")
    return ""


def _is_equal(a: Any, b: Any) -> bool:
    with contextlib.suppress(Exception):
        return a is b or (getattr(equal := a == b, "ndim", 0) == 0 and bool(equal))
    return False


def _parts(a: Any, b: Any) -> Pairs:
    def both(kind: Any) -> bool:
        return isinstance(a, kind) and isinstance(b, kind)

    if both(numbers.Complex) and not both(numbers.Rational):
        with contextlib.suppress(OverflowError):
            if cmath.isclose(a, b, rel_tol=_tolerance(a, b)) or (cmath.isnan(a) and cmath.isnan(b)):
                return
    elif both(str) or both(bytes):
        raise _Differ(contrast(a, b))
    elif any(hasattr(each, "toarray") for each in (a, b)):  # sparse
        a, b = (each.toarray() if hasattr(each, "toarray") else each for each in (a, b))
        yield "", a, b
        return
    elif any(getattr(each, "ndim", 0) for each in (a, b)):
        yield from _of_arrays(a, b)
        return
    elif both(Mapping):
        yield " keys", set(a), set(b)
        yield from ((f"[{reprlib.repr(key)}]", a[key], b[key]) for key in a)
        return
    elif both(Sequence) and not any(isinstance(each, str | bytes) for each in (a, b)):
        yield from ((f"[{n}]", *pair) for n, pair in enumerate(zip(a, b, strict=False)))
        if len(a) != len(b):
            raise _Differ(f"a length of {len(a):,} against {len(b):,}")
        return
    elif both(Set):
        raise _Differ(f"{reprlib.repr(set(a - b))} against {reprlib.repr(set(b - a))}")
    elif type(a) is type(b) and not (both(numbers.Number) or callable(a)):
        # As for a pickle: how to make it, its state, and any items.
        made = (
            [[*part] if isinstance(part, Iterator) else part for part in each.__reduce_ex__(4)[1:]]
            for each in (a, b)
        )
        yield from (("", x, y) for x, y in itertools.zip_longest(*made))
        return
    raise _Differ(
        " against ".join(reprlib.repr(e.item() if hasattr(e, "dtype") else e) for e in (a, b))
    )


def _of_arrays(a: Any, b: Any) -> Pairs:
    import numpy as np

    if hasattr(a, "axes") and hasattr(b, "axes"):  # pandas
        yield " labels", [*map(list, a.axes)], [*map(list, b.axes)]
    x, y = (np.asanyarray(e, None if hasattr(e, "ndim") else object) for e in (a, b))
    if x.shape != y.shape:
        raise _Differ(f"the shape {x.shape} against {y.shape}")
    if not {x.dtype.kind, y.dtype.kind} & {"f", "c"}:
        yield "", x.tolist(), y.tolist()
        return
    tolerance = _tolerance(x, y)
    with contextlib.suppress(TypeError, ValueError):  # the other may hold no numbers
        u, v = (np.array(each.tolist()) if each.dtype == object else each for each in (x, y))
        floor = _NEAR_ZERO * min(1, np.abs(v[np.isfinite(v)]).max(initial=0))
        if (close := np.isclose(u, v, tolerance, tolerance * floor, equal_nan=True)).all():
            return
        place = np.unravel_index(close.argmin(), close.shape)
        yield str([*map(int, place)]), x[place], y[place]
    yield "", x.tolist(), y.tolist()


def _tolerance(*values: Any) -> float:
    kinds = {str(getattr(value, "dtype", "")) for value in values}
    return SINGLE_TOLERANCE if kinds & {"float16", "float32", "complex64"} else TOLERANCE
