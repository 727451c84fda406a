"""The samples behind each line of a table of cases, kept with it so that rivals can be paired."""

from typing import Any

import numpy as np
import pandas as pd

from .comparison import NO_WORKER
from .statistics import Array

_FIELDS = ["slot", "seed", "worker", "round", "value"]  # rivals that share a slot took turns


def of_times(rows: pd.DataFrame, lines: int) -> list[Array]:
    """`rows` have their `line` and their log time as `value`. Version 1 has no rounds, but a
    seed's samples were taken in turns."""
    rows = rows.assign(
        worker=pd.factorize(rows["worker"])[0].clip(NO_WORKER),
        round=pd.factorize(rows["round"].fillna(rows["sample"]))[0],
    )
    rows = rows[rows["value"].notna()]
    rows = rows.assign(seed=pd.factorize(rows["seed"])[0] + 1)
    slot = ["machine", "task", "instance", "order", "case", "race", "seed", "worker", "round"]
    rows = rows.assign(slot=rows.groupby(slot, sort=False).ngroup())
    # Another program's rows may number no samples, and then nothing is known of their order.
    rows = rows.drop_duplicates(["line", "slot"], keep=False).sort_values("line", kind="stable")
    ends = np.bincount(rows["line"], minlength=lines).cumsum().tolist()
    packed = rows[_FIELDS].to_numpy(float)
    return [packed[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def counts(packed: "pd.Series[Any]") -> list[int]:
    return list(map(len, packed.tolist()))


def meetings(packed: "pd.Series[Any]", anchors: Array) -> dict[str, Array]:
    """Each turn that a line, `a`, shared with an anchor line, `b`, and the `gap` of a over b.

    Lines are given by position. Two anchors meet once, with the earlier as `b`.
    """
    sizes = counts(packed)
    if max(sizes, default=0) < 2:  # lone samples gain nothing by being paired
        packed, sizes = packed.iloc[:0], []
    samples = np.concatenate([np.empty((0, len(_FIELDS))), *packed.tolist()])
    line = np.repeat(np.arange(len(sizes)), sizes)
    slot, seed, worker, round_ = samples[:, :-1].astype(int).T
    slots = pd.DataFrame({"slot": slot, "sample": np.arange(len(slot))})
    met = slots.merge(slots[anchors[line]], on="slot")
    a, b = met["sample_x"].to_numpy(), met["sample_y"].to_numpy()
    once = ~anchors[line[a]] | (line[a] > line[b])
    a, b = a[once], b[once]
    gap = samples[a, -1] - samples[b, -1]
    turn = {"seed": seed[a], "worker": worker[a], "round": round_[a]}
    return {"a": line[a], "b": line[b], "gap": gap, **turn}
