"""Values as the terminal and the reports both spell them."""

import re
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import pandas as pd

from ..analysis.cases import OUTCOMES, OVERHEAD_SECONDS
from ..text import counted, duration, factor, one_line, rounded

NOTHING = "–"
OVERHEAD_MARK = "†"
OVERHEAD_NOTE = f"{OVERHEAD_MARK} Under {OVERHEAD_SECONDS * 1e6:g} µs, a time is mostly the call."


def records(frame: pd.DataFrame) -> list[Any]:
    """A frame's lines, with the columns as attributes."""
    lines: list[Any] = frame.to_dict("records")
    return [SimpleNamespace(**line) for line in lines]


def clipped(text: str, limit: int = 60) -> str:
    """Cut in the middle, since long names, such as commands, may differ only at the end."""
    line, tail = one_line(text[: 4 * limit]), one_line(text[-4 * limit :])[-(limit // 3) :]
    return line if len(line) <= limit else f"{line[: limit - len(tail) - 1]}…{tail}"


def listed(names: Sequence[str], limit: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 9 more`."""
    if len(names) > limit:
        names = [*names[: limit - 1], f"{len(names) - limit + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def percent(share: float) -> str:
    """Never rounded to 0% or 100%, which would hide a failure or a success."""
    if pd.isna(share):
        return NOTHING
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def amount(number: float) -> str:
    """A count in full, or in powers of ten where its digits would not be exact."""
    if pd.isna(number):
        return NOTHING
    if abs(number) >= 1e15:
        return f"{number:.2e}"
    return f"{number:,.0f}" if number == round(number) else rounded(number)


def times(ratio: float) -> str:
    return NOTHING if pd.isna(ratio) else factor(ratio) if ratio < 1e12 else f"{ratio:.1e}×"


def ratio_range(low: float, high: float) -> str:
    if pd.isna(low):
        return NOTHING
    return "very wide" if high > 1000 * low else f"{rounded(low)}–{rounded(high)}"


def median(case: Any) -> str:
    """A solver's time on an instance, or what happened instead."""
    if pd.notna(case.seconds):
        return duration(case.seconds) + OVERHEAD_MARK * bool(case.seconds < OVERHEAD_SECONDS)
    return NOTHING if case.success == 1 else case.status


def interval(case: Any) -> str:
    """`±3%` where the interval is nearly even, else the factor either way."""
    if pd.isna(case.high):
        timed_out = case.status == "timeout" and not case.success and pd.notna(case.time_limit)
        return f"> {case.time_limit:g} s" if timed_out else NOTHING
    width = case.high / case.seconds
    if width < 1.25:
        return f"±{width - 1:.1%}" if width < 1.0995 else f"±{width - 1:.0%}"
    return f"×/÷ {width:.1f}" if width < 100 else "very wide"


def algorithm(solver: str) -> str:
    """A peer is named `library:algorithm`. This alone decides whether two are the same one."""
    return solver.split(":", 1)[-1]


def kinship(a: str, b: str) -> str:
    """Whether a ratio to a peer is one between equals."""
    if a == b or not any(re.match(r"[\w.-]+:\w", name) for name in (a, b)):
        return ""
    return "same algorithm" if algorithm(a) == algorithm(b) else "another algorithm"


def outcomes(line: Any) -> dict[str, str]:
    """The shares of a line's games that were won, drawn and lost."""
    games = max(line.wins + line.draws + line.losses, 1)
    return {name: percent(getattr(line, name) / games) * pd.notna(games) for name in OUTCOMES}


def failing_input(row: Any) -> str:
    return clipped(row.instance) + ("" if pd.isna(row.seed) else f", seed {row.seed}")


def first_failures(cases: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """For each solver that failed: where it first did, and its message there."""
    failed = records(cases[cases["success"] < 1].drop_duplicates("solver"))
    return {c.solver: (f"{c.status} on {failing_input(c)}", c.message) for c in failed}


def marks(total: Any) -> list[str]:
    """What a reader must know of a solver before trusting its place."""
    where = f" on {counted(total.unverified, 'case')}" * bool(total.unverified < total.cases)
    return [
        *["remembers its answers"] * bool(total.remembers),
        *[f"unverified{where}"] * bool(total.unverified),
        *["calls the lab's solvers"] * bool(total.calls_lab),
    ]


def ratio(case: Any) -> str:
    """A case's ratio to the best time or the baseline, or why it has none."""
    return "unranked" if case.remembers else "unverified" if case.unverified else times(case.ratio)


def cost(value: float) -> str:
    """With more digits than a time, since a cost is exact and rivals' are often close."""
    if pd.isna(value) or value == round(value):
        return amount(value)
    return f"{value:,.6g}" if abs(value) < 1e5 else f"{value:,.0f}"


def figure_name(name: object) -> str:
    return clipped(str(name), 30).replace("_", " ").replace("seconds per", "time per")


def figure(name: object, value: float) -> str:
    """A task's own figure, in the unit that its name carries."""
    parts = str(name).split("_")
    if pd.isna(value):
        return NOTHING
    if "seconds" in parts and value >= 0:
        return duration(value)
    if parts[-1] in ("share", "rate") and 0 <= value <= 1:
        return f"{value:.1%}"
    return cost(value) if name == "cost" else amount(value)
