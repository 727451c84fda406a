"""What a report is made of, apart from its format. All text in it is plain, not yet escaped."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from .. import text

MAX_ROWS = 300  # of a table


@dataclass
class Cell:
    text: str
    aside: str = ""  # a remark in small print
    solver: str = ""  # whose colour is shown, as the bar or else as a swatch
    bar: float | None = None  # from 0 to 1
    bad: bool = False
    code: bool = False

    def __str__(self) -> str:
        return self.text + f" ({self.aside})" * bool(self.aside)

    def markdown(self) -> str:
        is_code = self.code and re.fullmatch(r"[^`|<]+", self.text)
        return f"`{self.text}`" if is_code else text.markdown(str(self))


Line = dict[str, Cell | str]  # by column


@dataclass
class Table:
    title: str
    rows: list[Line]  # a column that is empty throughout is dropped
    wordy: tuple[str, ...] = ("instance", "solver")  # columns of words, which are set flush left
    note: str = ""
    folded: bool = False
    breaks: frozenset[int] = frozenset()  # rows that start a new group

    @property
    def columns(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row)
        return [name for name in names if any(_cell(row, name).text for row in self.rows)]

    @property
    def cells(self) -> list[list[Cell]]:
        columns = self.columns
        return [[_cell(row, name) for name in columns] for row in self.rows]

    def without(self, *columns: str) -> "Table":
        rows = [{name: row[name] for name in row if name not in columns} for row in self.rows]
        return replace(self, rows=rows)

    def markdown(self) -> str:
        rule = [":--" if name in self.wordy else "--:" for name in self.columns]
        rows = [
            map(text.markdown, self.columns),
            rule,
            *(map(Cell.markdown, r) for r in self.cells),
        ]
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def print(self, console: Console, styles: Sequence[str] = ()) -> None:
        """`styles` are those of the rows. Words wrap where room is short, and numbers never do."""
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name in self.columns:
            if name in self.wordy:
                grid.add_column(Text(name), overflow="fold", min_width=7)
            else:
                grid.add_column(Text(name), justify="right", no_wrap=True)
        for row, style in itertools.zip_longest(self.cells, styles):
            grid.add_row(*(Text(str(cell), "yellow" * cell.bad) for cell in row), style=style)
        console.print(grid, Text(self.note + "\n" * bool(self.note), "dim"))


def left_out(total: int, shown: int) -> str:
    """The note under a table that was cut, or nothing."""
    return f"The first {shown:,} of {total:,} lines; the CSV has all." if total > shown else ""


def _cell(row: Line, column: str) -> Cell:
    value = row.get(column, "")
    return value if isinstance(value, Cell) else Cell(value)


@dataclass
class Drawing:
    title: str
    svg: str  # our own, so it may stand in a page


@dataclass
class Notice:
    """Things of one kind that a reader must know before trusting the results."""

    title: str
    lines: list[str]
    note: str = ""
    grave: bool = False

    def first(self, count: int) -> list[str]:
        rest = len(self.lines) - count
        return [*self.lines[:count], f"and {rest:,} more"] if rest > 1 else self.lines


@dataclass
class Picture:
    """An answer that the run saved. It is not trusted, so it is only ever shown as an image."""

    title: str
    address: str  # a data: URL
    caption: list[str]


@dataclass
class Section:
    title: str
    name: str  # unique, and safe in a file name and an anchor
    subtitle: str = ""
    about: str = ""  # the task's line
    solvers: list[tuple[Cell, str]] = field(default_factory=list)  # each with its line
    twins: str = ""  # their ratios
    replay: str = ""  # an address
    finding: list[str] = field(default_factory=list)
    chart: Drawing | None = None  # of the finding
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)


@dataclass
class Report:
    title: str
    subtitle: str
    alerts: list[Notice] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    verdicts: list[Section] = field(default_factory=list)  # the sections that it opens on
    sections: list[Section] = field(default_factory=list)
    runs: Table = field(default_factory=lambda: Table("", []))
    method: str = ""  # in place of the text on how solvers are ranked
    colour: Callable[[str], str] = str  # of a solver
