"""What a worker says of one sample."""

from dataclasses import dataclass, field
from typing import Any

from solverlab.solvers.interface import ANSWERED

Message = dict[str, Any]

FINISHED = (*ANSWERED, "gave-up")  # the statuses that have a time


@dataclass(kw_only=True)
class Outcome:
    """A batch of equal calls and the check of their answers. Times are for one call."""

    status: str
    message: str = ""
    refused: bool = False  # the worker knows no such task, key or solver
    seconds: float = 0.0  # wall time, less any wait for a core
    cpu_seconds: float = 0.0
    setup_seconds: float = 0.0  # with the clock stopped: compiling, mostly
    startup_seconds: float | None = None  # of a program
    iterations: int = 1
    threaded: bool = False  # did other threads or processes do part of the work?
    has_children: bool = False
    imported: bool = False  # did it import a module?
    is_last: bool = False  # a test allows no more calls in this process
    started_at: float = 0.0  # when it was asked for, by the calendar
    calls_lab: bool = False  # known only with the instrument `resident`
    nodes: int | None = None
    peak_bytes: int | None = None
    instructions: float = 0.0
    profile: list[tuple[str, str, int | None, float]] = field(
        default_factory=list
    )  # see `Profiled`
    answer: str = ""
    verified: str = "none"
    figures: dict[str, int | float] = field(default_factory=dict)
    follow_up: tuple[dict[str, Any], str] | None = None
    picture: str | None = None
    was_killed: bool = False  # with its worker
    # In a task with a cost:
    at_limit: bool = False  # it searched until it was stopped, and its time is its limit
    input_varies: bool = False  # with the seed
    curve: list[tuple[float, float]] = field(default_factory=list)  # seconds and cost
    full_answer: str = ""  # as JSON

    @classmethod
    def from_reply(cls, reply: Message) -> "Outcome":
        if "refused" in reply:
            return cls(status="error", message=reply["refused"], refused=True)
        return cls(**reply)
