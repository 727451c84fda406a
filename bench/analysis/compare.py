"""One run against another: what broke, what searches more, and what changed speed."""

import numpy as np
import pandas as pd

from solverlab.solvers.errors import InputError

from . import runs
from .cases import as_float, attempts, cases, samples_of, variances
from .comparison import verdict
from .statistics import Interval, margin, margin_of_sum

KEY = ["task", "instance", "solver"]
THRESHOLD, TOLERANCE = 0.05, 0.1  # separate runs drift by a few percent with no change in the code


def compare(old_frame: pd.DataFrame, new_frame: pd.DataFrame) -> pd.DataFrame:
    """One line for each case of either run.

    `ratio`, `low` and `high` are new time over old, and empty unless both ran on a like machine.
    `more_nodes` and the verdict `broken` are exact; `note` says what they rest on.
    """
    old, new = (runs.named_by_limit(runs.current(runs.labelled(f))) for f in (old_frame, new_frame))
    before, after = _one_machine(old, new), _one_machine(new, old)
    old_cases, new_cases = cases(before).set_index(KEY), cases(after).set_index(KEY)
    if old_cases.index.intersection(new_cases.index).empty:
        raise InputError("the two runs have no case in common, so there is nothing to compare")
    table = new_cases.join(old_cases.add_suffix("_old"), how="outer")
    table = table.reindex(new_cases.index.append(old_cases.index).unique())
    table = table.join(_seed_by_seed(before, after))

    old_errors = table[["error_old", "degrees_old"]].set_axis(["error", "degrees"], axis=1)
    terms = variances(table) + variances(old_errors)
    alike = table["machine"] == table["machine_old"]
    gap = table["gap"].fillna(table["centre"] - table["centre_old"]).where(alike)
    half_width = table["half_width"].where(
        table["gap"].notna(), margin_of_sum(terms["variance"], terms["doubt"])
    )
    ratio, low, high = np.exp(gap), np.exp(gap - half_width), np.exp(gap + half_width)

    faulty = table["status"].isin(["wrong", "error"])
    unpaired = table["lost"].isna() & (table["success_old"] == 1)
    lost = table["lost"].eq(True) | (unpaired & table["status"].notna() & (table["success"] != 1))
    remembers = table["remembers"].eq(True) & table["remembers_old"].eq(False)
    more_nodes = table["extra_nodes"] > 0
    unanswered = ~table["success"].gt(0) & ~table["success_old"].gt(0)
    rules = [
        (faulty | lost, "broken", "now " + table["status"].fillna("")),
        (table["changed"].eq(True), "broken", "its answer changed, and nothing vouches for it"),
        (remembers, "broken", "now remembers its answers"),
        (table["status_old"].isna(), "added", ""),
        (table["status"].isna(), "removed", ""),
        (more_nodes, "slower", "more nodes"),
        (unanswered, "same", "no answer in either"),
        (~table["success_old"].gt(0), "added", "was " + table["status_old"].fillna("")),
        (~alike, "unsure", "another machine"),
    ]
    intervals = map(Interval, gap, gap - half_width, gap + half_width)
    timed = np.array([verdict(each, THRESHOLD, TOLERANCE) for each in intervals])
    conditions, verdicts, notes = zip(*rules, strict=True)
    return pd.DataFrame(
        {
            "ratio": ratio,
            "low": low,
            "high": high,
            "verdict": np.select(conditions, verdicts, timed),
            "note": np.select(conditions, [np.asarray(note, object) for note in notes], ""),
            "unlike": ~alike & table["machine"].notna() & table["machine_old"].notna(),
            "more_nodes": more_nodes,
            "node_ratio": table["node_ratio"],
            "memory_ratio": table["peak_bytes"].clip(lower=1)
            / table["peak_bytes_old"].clip(lower=1),
        }
    ).reset_index()


def _one_machine(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """For each case, the rows of one machine: one that the other run has too, if there is any."""
    place = [*KEY, "machine"]
    index = pd.MultiIndex.from_frame(rows[place])
    shared = index.isin(pd.MultiIndex.from_frame(others[place]))
    ranked = rows.assign(shared=shared).sort_values(["shared", "machine"], kind="stable")
    return rows[
        index.isin(pd.MultiIndex.from_frame(ranked.drop_duplicates(KEY, keep="last")[place]))
    ]


def _seed_by_seed(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """What the seeds that both runs tried show. Pairing them cancels the luck of the seed."""
    sides = []
    for rows in (old, new):
        tried = attempts(samples_of(rows)).sort_values("severity", kind="stable")
        tried = tried.join(variances(tried)).assign(seed=tried["seed"].astype(str).fillna(""))
        sides.append(tried.drop_duplicates([*KEY, "seed"]).set_index([*KEY, "seed"]))
    before, after = sides[0].align(sides[1], "inner", axis=0)
    both = before["answered"] & after["answered"]
    one_unit = (before["unit"] == after["unit"]) | (before["unit"] == "") | (after["unit"] == "")
    counted = both & one_unit & before["nodes"].notna() & after["nodes"].notna()
    differs = (before["status"] != after["status"]) | (
        (before["answer"] != after["answer"]) & (before["answer"] != "") & (after["answer"] != "")
    )
    # Rivals that agree on a new answer do not outweigh whatever confirmed the old one.
    disputed = (after["verified"] == "agreement") & (before["verified"] != "none")
    gap = after["centre"] - before["centre"]
    pairs = pd.DataFrame(
        {
            "lost": before["answered"] & ~after["answered"],
            "changed": both & differs & ((after["verified"] == "none") | disputed),
            "gap": gap,
            "variance": (before["variance"] + after["variance"]).where(gap.notna()),
            "doubt": (before["doubt"] + after["doubt"]).where(gap.notna()),
            "old_nodes": before["nodes"].where(counted),
            "extra_nodes": as_float(after["exact_nodes"] - before["exact_nodes"]).where(counted),
        }
    ).groupby(level=KEY)
    total, seeds = pairs.sum(min_count=1), pairs["gap"].count()
    seeds = seeds.where(seeds > 0)
    noise = margin_of_sum(total["variance"].astype(float), total["doubt"].astype(float)) / seeds
    # With the same work on each seed, their differences are further samples of one noise.
    same_work = (pairs["extra_nodes"].max() == 0) & (pairs["extra_nodes"].min() == 0)
    degrees = np.where(same_work, np.fmax(seeds - 1, 10), seeds - 1)
    between = margin(pairs["gap"].std() / np.sqrt(seeds), degrees)
    return pd.DataFrame(
        {
            "lost": pairs["lost"].any(),
            "changed": pairs["changed"].any(),
            "gap": pairs["gap"].mean(),
            "half_width": np.fmax(noise, between),
            "extra_nodes": total["extra_nodes"],
            "node_ratio": 1
            + total["extra_nodes"] / total["old_nodes"].where(total["old_nodes"] > 0),
        }
    )
