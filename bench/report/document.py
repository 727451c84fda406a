"""What a report is made of, apart from its format. All text in it is plain, not yet escaped."""

from concurrent.futures import Future
from dataclasses import dataclass, field, replace

MAX_ROWS = 300  # of a table


@dataclass
class Cell:
    text: str
    colour: str = ""  # a solver's, shown as a swatch or as the bar
    bar: float | None = None  # from 0 to 1
    aside: str = ""  # a remark in small print
    swatch: bool = False
    bad: bool = False
    code: bool = False


Line = dict[str, Cell | str]  # by column


@dataclass
class Table:
    title: str
    rows: list[Line]  # a column that is empty throughout is dropped
    wordy: tuple[str, ...] = ()  # columns of words, which are set flush left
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


def left_out(total: int, shown: int) -> str:
    """The note under a table that was cut, or nothing."""
    return f"The first {shown:,} of {total:,} lines; the CSV has all." if total > shown else ""


def _cell(row: Line, column: str) -> Cell:
    value = row.get(column, "")
    return value if isinstance(value, Cell) else Cell(value)


@dataclass
class Drawing:
    title: str
    rendering: Future[str]

    @property
    def svg(self) -> str:
        """Our own, so it may stand in a page."""
        return self.rendering.result()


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
    replay: str = ""  # an address
    finding: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)


@dataclass
class Report:
    title: str
    subtitle: str
    alerts: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    races: list[Section] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    runs: Table = field(default_factory=lambda: Table("", []))
    race_drawings: list[Drawing] = field(default_factory=list)  # Markdown's tables hold no bars
    method: str = ""  # in place of the text on how solvers are ranked
