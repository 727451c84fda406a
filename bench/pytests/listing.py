"""Tests as cases: what each is called, and which of them are rivals."""

import inspect
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError

from ..suite import DEFAULT_MEMORY_BYTES, Case, Settings, Suite
from ..worker.protocol import Message
from .task import TASK, PytestTask

REQUEST = "bench.pytests.listing:cases"
TIME_LIMIT = 60.0  # for one call of what a test measures
SEEDS = (0,)


def cases(request: Message) -> Message:
    """Inside a worker: a request for each benchmark, with its instance and its `test` id."""
    from .running import groups, turn_of

    with turn_of(path := request["suite"]):
        found = list(groups(path))
    instances = [_instance(item, group) for _, item, group in found]
    short = [_name(item) for _, item, _ in found]
    uses = Counter(zip(instances, short, strict=True))
    listed = []
    for (test, item, _), instance, name in zip(found, instances, short, strict=True):
        solver = name if uses[instance, name] == 1 else item.nodeid.partition("[")[0]
        keys = {"path": path, "instance": instance, "size": _size(item), "tests": {solver: test}}
        line = (inspect.getdoc(getattr(item, "function", None) or "") or "").partition("\n")[0]
        listed.append(
            {"task": TASK, "instance": instance, "solver": solver, "test": test, "keys": keys}
            | {"seeds": SEEDS, "time_limit": TIME_LIMIT, "memory_bytes": DEFAULT_MEMORY_BYTES}
            | {"description": line}
        )
    return {"cases": listed}


def _name(item: Any) -> str:
    return getattr(item, "originalname", item.name)


def _instance(item: Any, group: object) -> str:
    if group is None:
        return item.nodeid
    return f"{group}[{item.callspec.id}]" if hasattr(item, "callspec") else str(group)


def _size(item: Any) -> int | None:
    """Its first whole-number parameter, against which a report draws its growth."""
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return next((value for value in values if type(value) is int and 0 < value < 2**53), None)


def as_suite(path: Path, listed: list[Message]) -> Suite:
    """One case for each instance, with its tests as the solvers."""
    rivals = defaultdict(list)
    for test in listed:
        rivals[test["instance"]].append(test)
    merged, line = [], PytestTask.description
    for number, (instance, tests) in enumerate(rivals.items(), 1):
        keys = tests[0]["keys"] | {"tests": {test["solver"]: test["test"] for test in tests}}
        names = tuple(keys["tests"])
        settings = Settings("", TASK, names, TIME_LIMIT, DEFAULT_MEMORY_BYTES, SEEDS, None)
        merged.append(Case(number, settings, keys, instance, keys["size"], {}, False, line))
    return Suite(path.stem, path, merged)


def nothing_in(name: str) -> InputError:
    return InputError(f"no test in {name} calls the `benchmark` fixture without being skipped")
