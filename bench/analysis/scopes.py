"""Results divided into what is ranked together. Each part is worked out once, when it is wanted."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ..store.row import PLUGIN_TASK
from ..text import under_limit
from . import runs
from .baseline import resolved
from .cases import cases
from .ranking import standings


@dataclass(eq=False)
class Scope:
    """A race, or with no `race` a task as a whole, on one machine."""

    rows: pd.DataFrame
    baseline: str | None
    machine: str
    task: str
    race: str | None = None
    time_limit: float | None = None  # where its instances were run under others too

    def titled(self, name: str) -> str:
        return name if self.time_limit is None else under_limit(name, self.time_limit)

    @cached_property
    def cases(self) -> pd.DataFrame:
        return cases(self.rows, baseline=self.baseline)

    @cached_property
    def fields(self) -> list[pd.DataFrame]:
        return standings(self.cases, self.baseline)


class Analysis:
    def __init__(self, frame: pd.DataFrame, baseline: str | None = None) -> None:
        self.every_row = runs.labelled(frame)
        self.rows = runs.in_order(runs.current(self.every_row))  # without history
        self.ran = self.rows[self.rows["task"] != PLUGIN_TASK]
        self.baseline = None if baseline is None else resolved(baseline, self.ran["solver"])
        self.several_machines = self.every_row["machine"].nunique() > 1

    @cached_property
    def races(self) -> list[Scope]:
        raced = runs.in_order(runs.latest(self.every_row[self.every_row["race"] != ""]))
        return self._scopes(raced, ["machine", "task", "race"])

    @cached_property
    def tasks(self) -> list[Scope]:
        return self._scopes(self.ran, ["machine", "task"])

    def _scopes(self, rows: pd.DataFrame, by: list[str]) -> list[Scope]:
        scopes = []
        for names, own in rows.groupby(by, sort=False):
            machine, task, *race = map(str, names)
            whole = Scope(own, self.baseline, machine, task, race[0] if race else None)
            scopes += [
                replace(whole, rows=part, time_limit=None if pd.isna(limit) else float(str(limit)))
                for limit, part in own.groupby(runs.parting_limit(own), dropna=False)
            ]
        return scopes
