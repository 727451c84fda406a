"""From samples to one line for each solver on each instance."""

from typing import Any

import numpy as np
import pandas as pd

from solverlab.solvers.interface import ANSWERED

from ..store.reader_cells import numbers_in
from . import statistics
from .statistics import margin

OVERHEAD_SECONDS = 10e-6  # below this, a time is mostly the call from Python
OUTCOMES = ["wins", "draws", "losses"]  # figures by these names make a score
# When one seed has rows with several statuses, the earliest here stands for it.
STATUSES = ["wrong", "error", "memory", "timeout", "gave-up", "solved", "impossible", "unsupported"]

CASE = ["machine", "task", "instance", "solver"]
_ATTEMPT = ["race", "order", "case", "seed"]


def attempts(rows: pd.DataFrame) -> pd.DataFrame:
    """One line for each seed that a solver tried: its outcome, and an estimate of its log time."""
    attempt = rows.groupby([*CASE, *_ATTEMPT], dropna=False, sort=False).ngroup()
    severity = rows["status"].map({status: place for place, status in enumerate(STATUSES)})
    worst = rows.assign(attempt=attempt, severity=severity).sort_values("severity", kind="stable")
    table = worst.drop_duplicates("attempt").set_index("attempt").sort_index()
    table["answered"] = table["status"].isin(ANSWERED)
    times = np.log(rows["seconds"].clip(lower=1e-12)).where(attempt.map(table["answered"]))
    table = table.join(medians(pd.Series(times), attempt))
    table["exact_nodes"] = table["nodes"]  # a float would hide a small change in a large count
    for column in ("nodes", "peak_bytes"):
        table[column] = as_float(rows[column]).groupby(attempt).median()
    return table


def medians(values: "pd.Series[float]", groups: "pd.Series[Any]") -> pd.DataFrame:
    """Each group's median as its `centre`, with its `error`, `degrees` and `count`."""
    codes, names = pd.factorize(groups[values.notna()], sort=True)
    found = statistics.trimmed(values.dropna().to_numpy(float), codes)
    columns = {"centre": found.median, "error": statistics.median_error(found)}
    return pd.DataFrame(columns | {"degrees": found.degrees, "count": found.size}, index=names)


def variances(estimates: pd.DataFrame) -> pd.DataFrame:
    variance, doubt = statistics.variances(estimates["error"], estimates["degrees"])
    return pd.DataFrame({"variance": variance, "doubt": doubt}, index=estimates.index)


def as_float(column: "pd.Series[int]") -> "pd.Series[float]":
    return pd.Series(column.to_numpy(dtype=float, na_value=np.nan), index=column.index)


def cases(rows: pd.DataFrame, by_race: bool = False) -> pd.DataFrame:
    """One line for each solver on each instance, in the order of the suite.

    `success` is the share of seeds answered, and `status`, `seed` and `message` are those of the
    worst. `seconds`, `low` and `high` are the median over the answered seeds and its interval.
    `ratio` is to the best time of the solvers that were most successful on the instance.
    With `by_race`, an instance that is in several races has lines for each.
    """
    case = [*CASE, "race"] if by_race else CASE
    tried = attempts(rows.sort_values(["order", "case"], kind="stable"))
    tried["line"] = tried.groupby(case, sort=False).ngroup()
    described = [*case, "size", "keys", "status", "seed", "message", "time_limit", "remembers"]
    worst = tried.sort_values("severity", kind="stable").drop_duplicates("line")
    table = worst.set_index("line").sort_index()[described]
    accepted = tried[tried["status"] != "unsupported"].groupby("line")["answered"]
    table["seeds"] = accepted.size().reindex(table.index, fill_value=0)
    table["success"] = accepted.mean().astype(float)

    answered = tried[tried["answered"]]
    table = table.join(_over_seeds(answered))
    half_width = margin(table["error"], table["degrees"])
    table["seconds"] = np.exp(table["centre"])
    table["low"] = np.exp(table["centre"] - half_width)
    table["high"] = np.exp(table["centre"] + half_width)
    table["nodes"] = answered.groupby("line")["nodes"].median()
    table["peak_bytes"] = answered.groupby("line")["peak_bytes"].max()
    table["node_seconds"] = table["seconds"] / table["nodes"].where(table["nodes"] > 0)
    table[OUTCOMES] = _outcomes(answered)

    rivals = [table[column] for column in case if column != "solver"]
    success = table["success"].where(~table["remembers"])
    reliable = success == success.groupby(rivals).transform("max")
    best = table["seconds"].where(reliable).groupby(rivals).transform("min")
    table["ratio"] = (table["seconds"] / best).where(reliable)
    return table.reset_index(drop=True)


def _over_seeds(answered: pd.DataFrame) -> pd.DataFrame:
    """The median of the seeds' medians. Its error is that between seeds, which includes noise,
    and never less than the noise alone."""
    lines = answered.groupby("line")
    between = medians(answered["centre"], answered["line"])
    variance = (answered["error"] ** 2).groupby(answered["line"]).mean()
    noise = np.sqrt(variance / between["count"])
    # Where the seed changed neither the work nor the answer, every sample is a repeat.
    repeats = (lines["nodes"].nunique() == 1) & (lines["answer"].nunique() == 1)
    pooled = (repeats | (lines.size() == 1)).reindex(between.index)
    degrees = np.maximum(lines["degrees"].sum().reindex(between.index), between["degrees"])
    return pd.DataFrame(
        {
            "centre": between["centre"],
            "error": pd.concat([between["error"], pd.Series(noise)], axis=1).max(axis=1),
            "degrees": between["degrees"].where(~pooled, degrees),
        }
    )


def _outcomes(answered: pd.DataFrame) -> pd.DataFrame:
    played = answered[answered["figures"].str.contains("wins", regex=False)]
    codes, spellings = pd.factorize(played["figures"])
    parsed = pd.DataFrame([numbers_in(each) for each in spellings], columns=OUTCOMES, dtype=float)
    outcomes = parsed.take(codes).set_axis(played["line"]).dropna(subset=["wins", "losses"])
    return outcomes.clip(lower=0).groupby("line").sum()


def figures(rows: pd.DataFrame) -> pd.DataFrame:
    """The task's own figures: their mean over seeds, indexed by instance and solver."""
    answered = rows[rows["status"].isin(ANSWERED) & (rows["figures"] != "{}")]
    distinct = answered.drop_duplicates(["instance", "solver", "seed", "figures"])
    table = pd.DataFrame([numbers_in(each) for each in distinct["figures"]], dtype=float)
    index = pd.MultiIndex.from_frame(
        distinct[["instance", "solver", "seed"]].astype(str).fillna("")
    )
    by_seed = table.set_axis(index).groupby(level=[0, 1, 2], sort=False).median()
    return by_seed.groupby(level=[0, 1], sort=False).mean()


def showcases(cases: pd.DataFrame) -> pd.DataFrame:
    """The cases, most telling first: the largest instance that the most solvers answered."""
    ran = cases[cases["success"].notna()]
    answered = ran["status"].eq("solved").groupby(ran["instance"]).transform("sum")
    ran = ran.assign(answered=answered, first=pd.factorize(ran["instance"])[0])
    return ran.sort_values(
        ["answered", "size", "first"], ascending=[False, False, True], kind="stable"
    )
