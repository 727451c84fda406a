"""Which rows may be taken together: those of one machine and one version of the code."""

import pandas as pd

from ..store.row import COLUMNS
from ..text import counted

MACHINE = ["cpu", "cores", "system", "jobs"]
_CASE = ["machine", "task", "instance", "solver"]


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """The distinct rows, with `machine` (a description) and `order` (of runs, oldest first)."""
    rows = frame[list(COLUMNS)].drop_duplicates()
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
    )


def _machine(cpu: str, cores: object, system: str, jobs: int) -> str:
    parts = [
        cpu,
        "" if cores is pd.NA else counted(int(str(cores)), "core"),
        system,
        "" if jobs == 1 else f"{jobs} jobs at once",
    ]
    return ", ".join(filter(None, parts)) or "an unnamed machine"


def latest(rows: pd.DataFrame) -> pd.DataFrame:
    """For each machine, race, solver and instance, the last run. What this leaves out is history.
    `remembers` spreads to all of a solver's rows."""
    rows = rows[rows["order"] == rows.groupby([*_CASE, "race"])["order"].transform("max")]
    return rows.assign(remembers=rows.groupby(["task", "solver"])["remembers"].transform("any"))


def current(rows: pd.DataFrame) -> pd.DataFrame:
    """The `latest` rows that may be pooled across races: each case's from its last commit."""
    commit = rows.sort_values("order", kind="stable").groupby(_CASE)["commit"].transform("last")
    return latest(rows[rows["commit"] == commit.reindex(rows.index)])


def rememberers(rows: pd.DataFrame) -> set[tuple[str, str]]:
    """The tasks and solvers that were caught remembering an answer on any row."""
    caught = rows[rows["remembers"]]
    return set(zip(caught["task"], caught["solver"], strict=True))


def faults(rows: pd.DataFrame) -> pd.DataFrame:
    """For each solver, its first wrong answer and its first crash, and on how many `instances`."""
    return _firsts(rows[rows["status"].isin(["wrong", "error"])], ["task", "solver", "status"])


def refusals(rows: pd.DataFrame) -> pd.DataFrame:
    """For each solver, the first instance that it refused, and how many `instances` it did."""
    return _firsts(rows[rows["status"] == "unsupported"], ["task", "solver"])


def _firsts(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    counts = rows.groupby(by)["instance"].transform("nunique")
    in_suite_order = rows.assign(instances=counts).sort_values(["order", "case"], kind="stable")
    return in_suite_order.drop_duplicates(by)


def cut_short(rows: pd.DataFrame) -> pd.DataFrame:
    """One row of each case that has fewer rows than were measured."""
    case = ["run", "case"]
    counts = rows.groupby(case)["case_rows"]  # a resumed case may have come to another count
    missing = counts.transform("size") < counts.transform("last")
    return rows[missing & (rows["case"] > 0)].drop_duplicates(case)
