import numpy as np
import pytest

from solverlab.bench.analysis.comparison import verdict as verdict_of
from solverlab.bench.analysis.statistics import Interval, margin, trimmed, wilson
from tests.support import python


def interval(values, trim):
    found = trimmed(np.array(values, float), np.zeros(len(values), int), trim)
    reach = margin(found.error[0], found.degrees[0])
    return found.mean[0], found.mean[0] - reach, found.mean[0] + reach


def test_with_no_trim_it_is_students_interval():
    assert interval([1, 2, 3, 4, 5], trim=0) == pytest.approx((3, 1.0368, 4.9632), abs=1e-4)


def test_the_trim_keeps_a_wild_value_out():
    # Pulled in to 2, 2, 3, 4, 4, whose squares sum to 4: an error of √(4 / 6), with 2 degrees.
    assert interval([1, 2, 3, 4, 500], trim=0.2) == pytest.approx((3, -0.5131, 6.5131), abs=1e-4)


def test_a_success_rate():
    assert wilson(0.5, 10) == pytest.approx((0.5, 0.2366, 0.7634), abs=1e-4)
    assert wilson(1, 3) == pytest.approx((1, 0.4385, 1), abs=1e-4)


def test_how_well_the_same_must_be_known_is_an_argument():
    wide = Interval(0, -0.07, 0.07)
    assert (verdict_of(wide, 0.05), verdict_of(wide, 0.05, tolerance=0.1)) == ("unsure", "same")


def test_the_sampler_and_the_gate_need_no_pandas():
    modules = "solverlab.bench.analysis.comparison, solverlab.bench.report.verdict_table"
    assert python(f"import sys, {modules}; print('pandas' in sys.modules)").out == "False\n"
