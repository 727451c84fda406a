"""From samples to one line for each solver on each instance."""

from typing import Any

import numpy as np
import pandas as pd

from solverlab.solvers.interface import ANSWERED

from ..store.reader import numbers_in
from . import comparison, luck, statistics, turns
from .runs import in_order
from .statistics import margin

OVERHEAD_SECONDS = 10e-6  # below this, a time is mostly the call from Python
OUTCOMES = ["wins", "draws", "losses"]  # figures by these names make a score
# When one seed has rows with several statuses, the earliest here stands for it.
STATUSES = ["wrong", "error", "memory", "timeout", "gave-up", "solved", "impossible", "unsupported"]

CASE = ["machine", "task", "instance", "solver"]
_ATTEMPT = ["race", "order", "case", "seed"]
_DESCRIBED = [
    *("size", "keys", "status", "seed", "message", "time_limit", "remembers", "calls_lab"),
    *("params", "submission", "unit", "description", "random", "chancy"),
]
_MEASURED = [
    *("sample", "worker", "round", "seconds", "startup_seconds", "nodes", "peak_bytes"),
    *("answer", "verified", "unverified", "figures", "varies"),
]


def samples_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows in the suite's order, with their `attempt`, and the `value` of the log time where
    all of that attempt's rows are answers."""
    rows = rows[list(dict.fromkeys([*CASE, *_ATTEMPT, *_DESCRIBED, *_MEASURED]))]
    rows = in_order(rows)
    attempt = rows.groupby([*CASE, *_ATTEMPT], dropna=False, sort=False).ngroup()
    severity = pd.Series(pd.Index(STATUSES).get_indexer(pd.Index(rows["status"])), rows.index)
    answered = severity.groupby(attempt).transform("min").isin(map(STATUSES.index, ANSWERED))
    value = pd.Series(np.log(rows["seconds"].clip(lower=1e-12))).where(answered)
    return rows.assign(attempt=attempt, severity=severity, answered=answered, value=value)


def attempts(rows: pd.DataFrame) -> pd.DataFrame:
    """From samples, a line for each seed that a solver tried: its outcome and its log time."""
    attempt = rows["attempt"]
    worst = rows.sort_values("severity", kind="stable").drop_duplicates("attempt")
    table = worst.set_index("attempt").sort_index().join(medians(rows["value"], attempt))
    table["exact_nodes"] = table["nodes"]  # a float would hide a small change in a large count
    for column in ("nodes", "peak_bytes"):
        table[column] = as_float(rows[column]).groupby(attempt).median()
    return table


def medians(values: "pd.Series[float]", groups: "pd.Series[Any]") -> pd.DataFrame:
    """Each group's median as its `centre`, with its `error`, `degrees` and `count`."""
    codes, names = pd.factorize(groups[values.notna()], sort=True)
    known = values.dropna().to_numpy(float)
    found = statistics.trimmed(known, codes)
    error, degrees = statistics.median_error(found), found.degrees
    if (enough := found.size >= 7).any():
        # Two wild samples of seven are past the usual trim, and yet leave the median alone.
        inner = statistics.trimmed(known, codes, trim=0.3)
        wild = enough & (10 * inner.error < found.error)
        error = np.where(wild, statistics.median_error(inner), error)
        degrees = np.where(wild, inner.degrees, degrees)
    columns = {"centre": found.median, "error": error, "degrees": degrees, "count": found.size}
    return pd.DataFrame(columns, index=names)


def variances(estimates: pd.DataFrame) -> pd.DataFrame:
    variance, doubt = statistics.variances(estimates["error"], estimates["degrees"])
    return pd.DataFrame({"variance": variance, "doubt": doubt}, index=estimates.index)


def as_float(column: "pd.Series[int]") -> "pd.Series[float]":
    return pd.Series(column.to_numpy(dtype=float, na_value=np.nan), index=column.index)


def cases(rows: pd.DataFrame, by_race: bool = False, baseline: str | None = None) -> pd.DataFrame:
    """One line for each solver on each instance, in the order of the suite.

    `success` is the share of seeds answered, and `status`, `seed` and `message` are those of the
    worst. `seconds`, `low` and `high` are the median over the answered seeds and its interval.
    Its `cost` is the mean over the seeds, and `varies` if luck has a part in it.
    A line `counts` in rankings unless its solver remembers, or its answer is `unverified`.
    With `by_race`, an instance that is in several races has lines for each.
    """
    case = [*CASE, "race"] if by_race else CASE
    samples = samples_of(rows)
    samples["line"] = samples.groupby(case, sort=False).ngroup()
    tried = attempts(samples)
    worst = tried.sort_values("severity", kind="stable").drop_duplicates("line")
    table = worst.set_index("line").sort_index()[[*case, *_DESCRIBED]]
    accepted = tried[tried["status"] != "unsupported"].groupby("line")["answered"]
    table["seeds"] = accepted.size().reindex(table.index, fill_value=0)
    table["success"] = accepted.mean().astype(float)
    table["unverified"] = samples.groupby("line")["unverified"].any()
    doubtful = table["unverified"] & (table["status"] != "wrong")
    table["counts"] = table["success"].notna() & ~table["remembers"] & ~doubtful

    answered = tried[tried["answered"]]
    scored = samples.loc[samples["answered"], ["line", "attempt", "varies", "figures"]]
    scored = scored.join(_ranking_figures(scored))
    answered = answered.join(scored.groupby("attempt")[["cost", *OUTCOMES]].mean())
    lines = answered.groupby("line")
    table = table.join(_over_seeds(answered))
    half_width = margin(table["error"], table["degrees"])
    table["seconds"] = np.exp(table["centre"])
    table["low"] = np.exp(table["centre"] - half_width)
    table["high"] = np.exp(table["centre"] + half_width)
    table["nodes"] = lines["nodes"].median()
    table["peak_bytes"] = lines["peak_bytes"].max()
    table["startup"] = lines["startup_seconds"].median()
    table["brief"] = table["seconds"] < np.fmax(OVERHEAD_SECONDS, 2 * table["startup"])
    table["node_seconds"] = _node_seconds(table)
    table["cost"] = lines["cost"].mean()
    table[OUTCOMES] = lines[OUTCOMES].sum(min_count=1)
    table["checked"] = table.index.isin(answered.loc[answered["verified"] != "none", "line"])
    table["turns"] = pd.Series(turns.of_times(samples, len(table)), dtype=object)
    table["costs"] = pd.Series(_costs_by_seed(answered, len(table)), dtype=object)
    costs = scored.groupby("line")["cost"]
    differs = costs.max() - costs.min() > luck.EQUAL * costs.max().abs()
    differs |= scored.groupby("line")["varies"].any()
    table["varies"] = table["random"] | differs.reindex(table.index, fill_value=False)
    table = table.reset_index(drop=True)
    contest = table.groupby([name for name in case if name != "solver"], sort=False).ngroup()
    return table.join(_ratios(table, contest, baseline))


def _node_seconds(table: pd.DataFrame) -> "pd.Series[float]":
    """A time is divided among its nodes only if it is several times its fixed part: the call,
    a program's start, and what the solver's best pace leaves unexplained of its smallest search."""
    pace, solver = table["seconds"] / table["nodes"].where(table["nodes"] > 0), table["solver"]
    smallest = table["nodes"] == table["nodes"].groupby(solver).transform("min")
    spare = (table["seconds"] - table["nodes"] * pace.groupby(solver).transform("min"))[smallest]
    fixed = np.fmax(solver.map(spare.groupby(solver).min()), table["startup"])
    return pace.where(table["seconds"] > 5 * np.fmax(fixed, 2 * OVERHEAD_SECONDS))


def _costs_by_seed(answered: pd.DataFrame, lines: int) -> list[dict[str, float]]:
    """Whenever it was found, a cost pairs with the rivals' on its seed."""
    costed = answered[answered["cost"].notna()]
    found: list[dict[str, float]] = [{} for _ in range(lines)]
    for line, seed, cost in zip(costed["line"], costed["seed"], costed["cost"], strict=True):
        found[line][str(seed)] = cost
    return found


def _ratios(table: pd.DataFrame, contest: "pd.Series[int]", baseline: str | None) -> pd.DataFrame:
    """Each line's `ratio` to the `reference` solver on its instance: the baseline, or else the
    best of the most successful."""
    timed = table["counts"] & table["centre"].notna()
    success = table["success"].where(timed)
    reliable = success == success.groupby(contest).transform("max")
    contenders = table.loc[reliable, ["cost", "centre"]]
    found = _gaps(table, contest, contenders.sort_values(["cost", "centre"]))
    ranked = contenders.assign(gap=found["gap"]).sort_values(["cost", "gap"])
    if ranked["gap"].lt(0).any():  # the pairs may see another winner than the medians
        found = _gaps(table, contest, ranked)
    if (named := timed & (table["solver"] == baseline)).any():
        found = _gaps(table, contest, pd.concat([table.loc[named, ["cost"]], ranked]))
    reference = found["to"].map(table["solver"])
    ratio = pd.Series(np.exp(found["gap"])).where(reliable | (timed & (reference == baseline)))
    return pd.DataFrame({"ratio": ratio, "reference": reference})


def _gaps(table: pd.DataFrame, contest: "pd.Series[int]", choices: pd.DataFrame) -> pd.DataFrame:
    """Each line's log time over that of its contest's first choice, paired where it can be."""
    to = contest.map(choices.index.to_series().groupby(contest).first())
    gap = (table["centre"] - to.map(table["centre"])).to_numpy(copy=True)
    met = turns.meetings(table["turns"], (to == table.index).to_numpy())
    if len(met["gap"]):
        lines, duel = np.unique(met["a"], return_inverse=True)
        place = met["seed"], met["worker"], met["round"]
        gap[lines] = comparison.estimate(met["gap"], duel, duel * 0, *place).centre
    return pd.DataFrame({"to": to, "gap": gap})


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


def _ranking_figures(answered: pd.DataFrame) -> pd.DataFrame:
    """Each sample's cost, and its wins, draws and losses."""
    codes, spellings = pd.factorize(answered["figures"])
    parsed = [
        numbers_in(each) if '"cost"' in each or '"wins"' in each else {} for each in spellings
    ]
    table = pd.DataFrame(parsed, columns=["cost", *OUTCOMES], dtype=float)
    played = table["wins"].notna() & table["losses"].notna()
    table[OUTCOMES] = table[OUTCOMES].fillna(0).clip(lower=0).where(played, axis=0)
    return table.take(codes).set_axis(answered.index)


def figures(rows: pd.DataFrame) -> pd.DataFrame:
    """The task's own figures: their mean over seeds, indexed by instance and solver."""
    has_figures = rows["status"].isin(ANSWERED) & (rows["figures"] != "{}")
    answered = rows.loc[has_figures, ["instance", "solver", "seed", "figures"]]
    distinct = answered.drop_duplicates()
    table = pd.DataFrame([numbers_in(each) for each in distinct["figures"]], dtype=float)
    index = pd.MultiIndex.from_frame(
        distinct[["instance", "solver", "seed"]].astype(str).fillna("")
    )
    by_seed = table.set_axis(index).groupby(level=[0, 1, 2], sort=False).median()
    return by_seed.groupby(level=[0, 1], sort=False).mean()


def best_first(cases: pd.DataFrame) -> pd.DataFrame:
    """Each instance's lines together, in the order of the suite."""
    ordered = cases.assign(first=pd.factorize(cases["instance"])[0])
    columns = ["first", "counts", "success", "cost", "ratio", "seconds"]
    return ordered.sort_values(columns, ascending=[True, False, False, True, True, True])


def showcases(cases: pd.DataFrame) -> pd.DataFrame:
    """The cases, most telling first: the largest instance that the most solvers answered."""
    ran = cases[cases["success"].notna()]
    answered = ran["status"].eq("solved").groupby(ran["instance"]).transform("sum")
    ran = ran.assign(answered=answered, first=pd.factorize(ran["instance"])[0])
    return ran.sort_values(
        ["answered", "size", "first"], ascending=[False, False, True], kind="stable"
    )
