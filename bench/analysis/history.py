"""How each solver's time moved from run to run on one machine."""

import numpy as np
import pandas as pd

from solverlab.solvers.interface import ANSWERED

MAX_RUNS = 30


def history(rows: pd.DataFrame) -> pd.DataFrame:
    """For each task, solver and run, its time as a `ratio` to that in its first run.

    Suites change, so each step is measured on the instances that the run shares with the one
    before it, and the steps are multiplied. A run that shares none is left out, and so is an
    instance with a failure. `rows` are one machine's.
    """
    rows = rows[rows["order"].isin(np.unique(rows["order"])[-MAX_RUNS:])]
    line = ["task", "solver", "order", "instance"]
    answered = rows["status"].isin(ANSWERED).groupby([rows[name] for name in line]).transform("all")
    timed = rows[answered & (rows["seconds"] > 0)]
    logs = np.log(timed.groupby(line)["seconds"].median())
    points = []
    for (task, solver), own in logs.groupby(level=[0, 1]):
        by_run = own.droplevel([0, 1]).unstack()
        chain, level = [(by_run.index[0], 1.0)], 0.0
        for order in by_run.index[1:]:
            step = (by_run.loc[order] - by_run.loc[chain[-1][0]]).mean()
            if pd.notna(step):
                level += step
                chain.append((order, np.exp(level)))
            elif len(chain) == 1:
                chain = [(order, 1.0)]
        points += [(task, solver, *point) for point in chain if len(chain) > 1]
    table = pd.DataFrame(points, columns=["task", "solver", "order", "ratio"])
    runs = rows.drop_duplicates("order").set_index("order")[["commit", "dirty", "suite"]]
    return table.join(runs, on="order")
