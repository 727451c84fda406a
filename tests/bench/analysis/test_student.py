import math

import pytest

from solverlab.bench.analysis.statistics import t_quantile


@pytest.mark.parametrize(
    ("p", "degrees", "expected"),
    [
        (0.975, 1, 12.7062),
        (0.975, 2, 4.3027),
        (0.975, 10, 2.2281),
        (0.995, 30, 2.7500),
        (0.05, 5, -2.0150),
        (0.975, 1000, 1.9623),
        (0.5, 3, 0),
    ],
)
def test_matches_the_printed_tables(p, degrees, expected):
    assert t_quantile(p, degrees) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("p", [1e-9, 0.001, 0.4, 0.9, 0.99999])
def test_one_degree_is_the_cauchy_distribution(p):
    assert t_quantile(p, 1) == pytest.approx(math.tan(math.pi * (p - 0.5)), rel=1e-6)
