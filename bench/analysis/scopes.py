"""Results divided into what is ranked together. Each part is worked out once, when it is wanted."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..store.row import PLUGIN_TASK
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
        groups = rows.groupby(by, sort=False)
        return [Scope(own, self.baseline, *map(str, names)) for names, own in groups]
