from collections import deque
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from solverlab.bench.targets.equality import difference

NAN = float("nan")


class Node:
    def __init__(self, value):
        self.value, self.next = value, self


@dataclass
class Fit:
    weights: object


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (0.1 + 0.2, 0.3),
        (NAN, np.float64("nan")),
        ([1, 2], np.array([1, 2])),
        ((0.1, NAN), np.array([0.1, NAN], np.float32)),
        ([[1, 2], [3]], (deque([1, 2]), range(3, 4))),
        (np.array([1.0, 1e-17]), np.array([1.0, 0.0])),
        ({"a": [np.ones(2)], "b": 1}, {"b": 1.0, "a": [np.ones(2)]}),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.array([]), []),
        (Node(1), Node(1)),
        (Fit(np.arange(3)), Fit(np.arange(3))),
        (Fraction(1, 3), 1 / 3),
        (pd.DataFrame({"x": [1, NAN], "y": "a"}), pd.DataFrame({"x": [1, NAN], "y": "a"})),
        (pd.Series([1, 2]), np.array([1, 2])),
    ],
)
def test_the_same(a, b):
    assert difference(a, b) == difference(b, a) == ""


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        (10**30, 10**30 + 1, "against"),
        (1.0, 1.000001, "1.0 against 1.000001"),
        (None, [], "None against []"),
        ([1, [2, 3]], [1, [2, 4]], "at [1][1], 3 against 4"),
        ([1, 2], [1, 2, 3], "a length of 2 against 3"),
        ("ab", ["a", "b"], "'ab' against ['a', 'b']"),
        ("x" * 99 + "a", "x" * 99 + "b", "xxa' against '…x"),
        ({1: 2}, {1: 2, 3: 4}, "keys"),
        ({1, 2}, {1, 3}, "{2} against {3}"),
        (np.ones((2, 1)), np.ones(2), "the shape (2, 1) against (2,)"),
        (np.ones(2), 1.0, "the shape (2,) against ()"),
        (np.ones(1), ["1"], "against '1'"),
        (np.array([[1e6, 1.0]]), np.array([[1e6, 1.001]]), "at [0, 1], 1.0 against 1.001"),
        (np.array([1e15, 1.0]), np.array([1e15, 2.0]), "at [1], 1.0 against 2.0"),
        (np.array([2**62]), np.array([2**62 + 1]), "at [0], "),
        (Node(1), Node(2), "1 against 2"),
        (Fit(np.arange(3)), Fit(np.ones(3)), "weights"),
        (pd.DataFrame({"x": [1]}), pd.DataFrame({"y": [1]}), "'x' against 'y'"),
    ],
)
def test_different(a, b, said):
    assert said in difference(a, b)
    assert difference(b, a)
