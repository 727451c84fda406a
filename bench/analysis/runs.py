"""Runs: which rows may be taken together, and how times moved from one run to the next."""

import numpy as np
import pandas as pd

from solverlab.solvers.interface import ANSWERED

from ..store.row import COLUMNS
from ..text import counted, under_limit

MAX_RUNS = 30  # in a history
MACHINE = ["cpu", "cores", "system", "jobs"]
_CASE = ["machine", "task", "instance", "solver"]


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows, with `machine` (a description), `order` (of runs, oldest first) and `unverified`.

    A sample of ours counts once, however many files hold it. Other programs' rows have nothing
    that tells two samples apart, so all of them count, and their answers are taken on trust.
    """
    rows = frame[list(COLUMNS)]
    ours = (rows["solverlab"] != "") & (rows["run"] != "")
    suspects = rows[ours & rows.duplicated(["case", "seed", "sample", "seconds"], keep=False)]
    if (again := suspects.index[suspects.duplicated()]).size:
        rows = rows.drop(again)
    claimed = (rows["answer"] != "") | (ours.reindex(rows.index) & (rows["status"] == "impossible"))
    machine = rows.groupby(MACHINE, dropna=False, sort=False).ngroup()
    names = [_machine(*kind) for kind in rows[MACHINE].drop_duplicates().to_numpy(dtype=object)]
    runs = rows[["run", "commit", "started"]].drop_duplicates(["run", "commit"])
    began = pd.to_datetime(runs["started"], format="ISO8601", utc=True, errors="coerce")
    # Without a time for every run, the order of the files is all that is known.
    order = began.rank(method="first") if began.notna().all() else pd.Series(range(len(runs)))
    run = rows.groupby(["run", "commit"], sort=False).ngroup()
    return rows.assign(
        machine=machine.map(dict(enumerate(names))).astype("str"),
        order=order.to_numpy(dtype=int)[run],
        solver=_told_apart(rows),
        unverified=rows["status"].isin(ANSWERED) & claimed & (rows["verified"] == "none"),
    )


def _told_apart(rows: pd.DataFrame) -> "pd.Series[str]":
    """The solvers' names, with the file after each that several files use."""
    who = ["task", "solver", "plugin", "submission"]
    own = rows.loc[rows["plugin"] != "", who].drop_duplicates()
    if own.empty:
        return rows["solver"]
    own["name"] = own["solver"].str.replace(r" \([^()]+\)$", "", regex=True)
    alike = own.groupby(["task", "name", "plugin"])["submission"].transform("nunique") > 1
    own["file"] = own["plugin"].mask(alike, own["submission"] + "/" + own["plugin"])
    shared = own.groupby(["task", "name"])["file"].transform("nunique") > 1
    # A run that met namesakes has named them, and that stands unless it now fits two files.
    given = own[own["solver"] != own["name"]]
    given = given[given.groupby(["task", "solver"])["file"].transform("nunique") == 1]
    given = given.drop_duplicates(["task", "name", "file"]).set_index(["task", "name", "file"])
    own = own.join(given["solver"].rename("label"), on=["task", "name", "file"])[shared]
    label = own["label"].fillna(own["name"] + " (" + own["file"] + ")")
    labels = label.set_axis(pd.MultiIndex.from_frame(own[who]))
    return rows.join(labels, on=who)["label"].fillna(rows["solver"]).astype("str")


def _machine(cpu: str, cores: object, system: str, jobs: int) -> str:
    parts = [
        cpu,
        "" if cores is pd.NA else counted(int(str(cores)), "core"),
        system,
        "" if jobs == 1 else f"{jobs} jobs at once",
    ]
    return ", ".join(filter(None, parts)) or "an unnamed machine"


def latest(rows: pd.DataFrame) -> pd.DataFrame:
    """For each machine, race, solver, instance and time limit, the last run. The rest is history.

    `remembers` and `calls_lab` spread to all of a solver's rows. It is `chancy` if it says that it
    is random, or if it answered a case on some seeds and not on others.
    """
    case = rows.groupby([*_CASE, "race", "time_limit"], sort=False, dropna=False).ngroup()
    rows = rows[rows["order"] == rows["order"].groupby(case).transform("max")]
    answered, missed = (
        rows["status"].isin(statuses).groupby(case).transform("any")
        for statuses in (ANSWERED, ("gave-up", "timeout", "memory"))
    )
    rows = rows.assign(chancy=rows["random"] | (answered & missed))
    marks = rows.groupby(["task", "solver"])[["remembers", "calls_lab", "chancy"]].transform("any")
    return rows.assign(**{name: marks[name] for name in marks.columns})


def current(rows: pd.DataFrame) -> pd.DataFrame:
    """The `latest` rows that may be pooled across races: each case's from its last commit."""
    if rows["commit"].nunique() == 1:
        return latest(rows)
    commit = rows.sort_values("order", kind="stable").groupby(_CASE)["commit"].transform("last")
    return latest(rows[rows["commit"] == commit.reindex(rows.index)])


def parting_limit(rows: pd.DataFrame, *within: str) -> "pd.Series[float]":
    """The time limit of each row whose instance was run under several; else NaN."""
    limits = rows.groupby(["machine", "task", "instance", *within])["time_limit"]
    return rows["time_limit"].where(limits.transform("nunique") > 1)


def named_by_limit(rows: pd.DataFrame, *within: str) -> pd.DataFrame:
    """With such an instance under a name of its own for each limit."""
    limit = parting_limit(rows, *within).dropna()
    names = pd.Series([*map(under_limit, rows["instance"][limit.index], limit)], limit.index, "str")
    return rows.assign(instance=names.reindex(rows.index).fillna(rows["instance"]))


def incidents(rows: pd.DataFrame, *apart: str) -> pd.DataFrame:
    """Each solver's first of these rows, and on how many `instances` it has one."""
    by = ["task", "solver", *apart]
    counts = rows.groupby(by)["instance"].transform("nunique")
    return in_order(rows.assign(instances=counts)).drop_duplicates(by)


def in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """By run, and then as the suite has them."""
    return rows.sort_values(["order", "case"], kind="stable")


def cut_short(rows: pd.DataFrame) -> pd.DataFrame:
    """One row of each case that has fewer rows than were measured."""
    case = ["run", "case"]
    counts = rows.groupby(case)["case_rows"]  # a resumed case may have come to another count
    missing = counts.transform("size") < counts.transform("last")
    return rows[missing & (rows["case"] > 0)].drop_duplicates(case)


def history(rows: pd.DataFrame) -> pd.DataFrame:
    """For each task, solver and run, its time as a `ratio` to that in its first run.

    Suites change, so each step is measured on the instances that the run shares with the one
    before it, and the steps are multiplied. A run that shares none is left out, and so is an
    instance with a failure. `rows` are one machine's.
    """
    rows = named_by_limit(rows[rows["order"].isin(np.unique(rows["order"])[-MAX_RUNS:])], "order")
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
