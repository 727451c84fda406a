"""Medians and their 95% intervals. All of it works on logarithms of times, where a ratio is a
difference. An estimate is a `centre`, its standard `error` and that error's `degrees` of freedom.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from .student import t_quantile

TRIMMED = 0.2  # this share of the samples, at each end, is pulled in before spread is measured
# One sample shows no spread. Comparisons allow it 10%, so that a gulf can still be called.
LONE_ERROR, LONE_DEGREES = 0.1, 10
_MAX_DEGREES = 100  # t hardly changes from here on


def medians(values: "pd.Series[float]", groups: "pd.Series[Any]") -> pd.DataFrame:
    """Each group's median, with an error that a few disturbed samples do not inflate.

    The error is Yuen's for a trimmed mean, widened by the median's lower efficiency.
    """
    table = pd.DataFrame({"value": values, "group": groups}).dropna().sort_values("value")
    grouped = table.groupby("group")["value"]
    count, place = grouped.transform("size"), grouped.cumcount()
    cut = (count * TRIMMED).astype(int)
    kept = table["value"].where((place >= cut) & (place < count - cut)).groupby(table["group"])
    pulled_in = table["value"].clip(kept.transform("min"), kept.transform("max"))
    spread = pulled_in.groupby(table["group"]).std()
    efficiency = np.where(grouped.size() > 2, math.sqrt(math.pi / 2), 1)
    return pd.DataFrame(
        {
            "centre": grouped.median(),
            "error": efficiency * spread * np.sqrt(grouped.size()) / kept.count(),
            "degrees": kept.count() - 1,
            "count": grouped.size(),
        }
    )


def margin(error: Any, degrees: Any) -> Any:
    """Half the width of the 95% interval, for numbers or arrays."""
    whole = np.clip(np.nan_to_num(np.asarray(degrees, float) + 1e-6, nan=1), 1, _MAX_DEGREES)
    distinct, places = np.unique(whole.astype(int), return_inverse=True)
    quantiles = np.array([t_quantile(0.975, int(each)) for each in distinct])
    return np.minimum(error * quantiles[places].reshape(whole.shape), 50)  # exp() stays finite


def variances(estimates: pd.DataFrame) -> pd.DataFrame:
    """The two terms that add up when estimates do: see `margin_of_sum`."""
    variance = estimates["error"].fillna(LONE_ERROR) ** 2
    degrees = estimates["degrees"].where(estimates["error"].notna(), LONE_DEGREES)
    return pd.DataFrame({"variance": variance, "doubt": variance**2 / degrees})


def margin_of_sum(variance: Any, doubt: Any) -> Any:
    """The margin of a sum of independent estimates, with Welch and Satterthwaite's degrees."""
    return margin(np.sqrt(variance), variance**2 / np.maximum(doubt, 1e-300))
