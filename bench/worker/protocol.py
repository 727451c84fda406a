"""What a parent and a worker say to each other: one JSON object a line, request then reply.

The gate speaks this to the workers of older commits. So within a version, a request may only
gain fields that a worker can ignore, and a reply only fields that a parent can do without.

    start   python -c bootstrap root gauge-file -1 [import-folder ...]
    load    plugins, task_files, peers, pickled, program -> protocol, solvers
    cases   suite, users_only       -> cases: task, instance, solver, keys, seeds, the limits
    solve   task, keys, solver, seed, time_limit, memory_bytes, min_seconds, trace, picture,
            core, name, params, last_only, cold -> the fields of `Outcome`
    modules                         -> files: of every module loaded
    call    work                    -> result: both packed, so only within one installation
    MODULE:FUNCTION                 -> what that function of `solverlab.MODULE` makes of the request

With parameters, `solver` is the label, such as `beam(width=2)`. A worker that does not know `name`
and `params` finds no such solver, and so never runs the defaults in their place.

Any request may instead get {"refused": why}.
"""

import base64
import pickle
import struct
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

VERSION = 1

Message = dict[str, Any]

# A few shared bytes that the parent polls, since a message would disturb the sample it announces:
# the phase, the worker's resident bytes when that began, and its process id (0 from version 0.1).
GAUGE = struct.Struct("qqq")
IDLE, SOLVING, CHECKING = range(3)

RESIDENT_SLOWDOWN = 3  # such a trace, which watches calls too, gets this many times its time limit
RESIDENT_NOISE_BYTES = 2**19  # the system counts pages in batches


def bootstrap(root: Path) -> str:
    """The code that starts a worker of the lab in `root`."""
    packages, server = "solverlab", "solverlab.bench.worker.server"
    if (root / "solverlab" / "_shadowing.py").is_file():  # version 0.1 had three packages
        packages, server = "solvers, bench, solverlab", "bench.run.worker"
    return (
        f"import sys; sys.path.insert(0, sys.argv[1]); import {packages}; "
        f"del sys.path[0]; from {server} import main; main()"
    )


def pack(value: object) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


def unpack(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


@dataclass(kw_only=True)
class Outcome:
    """A batch of equal solves and the check of their answers. Times are for one solve."""

    status: str
    message: str = ""
    refused: bool = False  # the worker knows no such task, key or solver
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    setup_seconds: float = 0.0  # with the clock stopped: compiling, mostly
    iterations: int = 1
    threaded: bool = False  # did other threads or processes do part of the work?
    cpu_tick: float = 0.0  # the step of the worker's CPU clock
    started_at: float = 0.0  # when it was asked for, by the calendar
    calls_lab: bool = False  # known only from a `resident` trace
    nodes: int | None = None
    peak_bytes: int | None = None
    answer: str = ""
    verified: str = "none"
    figures: dict[str, int | float] = field(default_factory=dict)
    follow_up: tuple[dict[str, Any], str] | None = None
    picture: str | None = None

    @classmethod
    def from_reply(cls, reply: Message) -> "Outcome":
        if reply.get("refused"):
            return cls(status="error", message=reply["refused"], refused=True)
        return cls(**{each.name: reply[each.name] for each in fields(cls) if each.name in reply})
