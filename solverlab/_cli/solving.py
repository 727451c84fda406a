"""What all solving commands share: their flags, the solve under a progress bar, and its report."""

import contextlib
import dataclasses
import functools
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab.bench import text
from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.io import outputs, parse
from solverlab.solvers.runtime import clock

if TYPE_CHECKING:
    from solverlab.solvers.interface import Result, Solver
    from solverlab.solvers.runtime.budget import Budget

Plugins = Annotated[
    list[Path] | None,
    Parameter(name="--plugin", help="A Python file of your own solvers or tasks, or a folder."),
]

_QUIET_SECONDS = 0.5  # before a progress bar is worth showing


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of every solving command. Numbers come as text, for `solvers.parse` to judge."""

    solver: Annotated[
        str | None, Parameter(help="A name from `solverlab list`. Default: the best for the input.")
    ] = None
    seed: Annotated[
        str | None, Parameter(help="Default: a fresh one, shown.", allow_leading_hyphen=True)
    ] = None
    time_limit: Annotated[
        str | None, Parameter(help="Seconds for the solve.", allow_leading_hyphen=True)
    ] = None
    memory_limit: Annotated[str | None, Parameter(help="Such as 512M or 4G.")] = None
    param: Annotated[
        list[str] | None,
        Parameter(help="One of the solver's parameters, as NAME=VALUE. May be repeated."),
    ] = None
    trace: Annotated[
        Path | None,
        Output(),
        Parameter(help="Write the search's steps as .json, or a replay as .html."),
    ] = None
    plugin: Plugins = None
    json: output.Json = False

    def load_plugins(self) -> None:
        """Register the plug-ins' solvers, and the peers if one is named."""
        from solverlab.bench import peers, plugins

        if self.solver and peers.library_of(self.solver):
            peers.load()
        for plugin in plugins.search(self.plugin or []).plugins:
            outputs.declare(plugin.sources())
            plugins.load_here(plugin)


def assignments(kind: str, texts: Iterable[str]) -> dict[str, str]:
    values = {}
    for name, equals, value in (given.partition("=") for given in texts):
        if not (equals and name.strip()):
            raise InputError(f"a {kind} is given as NAME=VALUE, not {shown(name + equals + value)}")
        if name.strip() in values:
            raise InputError(f"the {kind} {shown(name)} is given twice")
        values[name.strip()] = value
    return values


def solve(problem: object, options: Options, name: "str | Solver | None" = None) -> "Result":
    """Solve as the flags ask, or with the solver `name`, and check the answer."""
    stages = Stages(options)
    result = stages.solve(problem, name or options.solver, parse.seed(options.seed))
    stages.save_trace()
    return result


class Stages:
    """The solves of one command, which share its limits and its trace. --param is the first's."""

    def __init__(self, options: Options) -> None:
        from solverlab.solvers.solving import new_budget

        self._trace = options.trace
        self._budget = new_budget(options.time_limit, options.memory_limit)
        self._params = assignments("parameter", options.param or [])
        self._solved: list[tuple[object, Solver, Result]] = []
        if self._trace:
            from solverlab._replay.files import check_target

            check_target(self._trace)
        outputs.declare()  # the problem has been read by now, with any file that it names
        options.load_plugins()

    def solve(self, problem: object, name: "str | Solver | None", seed: int) -> "Result":
        from solverlab.solvers.solving import choose

        params, self._params = self._params, {}
        chosen = choose(problem, name) if name is None or isinstance(name, str) else name
        solver = chosen.with_params(params)
        result = _solve_with(problem, solver, self._budget, seed)
        self._solved += [(problem, solver, result)] if self._trace else []
        return result

    def save_trace(self) -> None:
        if self._trace:
            from solverlab._replay import files

            solved = [files.Solved(*stage) for stage in self._solved]
            for line in files.save_trace(self._trace, solved, self._budget):
                output.note(line)


def _solve_with(problem: object, solver: "Solver", budget: "Budget", seed: int) -> "Result":
    """Solve under a progress bar. A plug-in may hang or crash, so it gets a process of its own."""
    from solverlab.solvers.interface import Result
    from solverlab.solvers.registry import task_of
    from solverlab.solvers.solving import solve_warm

    prepare = functools.partial(task_of(problem).prepare, problem, seed)
    try:
        if solver.built_in:
            result = _watched(
                lambda: solve_warm(prepare(), solver, budget, seed), solver.name, budget
            )
        else:
            with contextlib.redirect_stdout(sys.stderr):  # a user's task may print
                prepared = prepare()
            result = _in_worker(prepared, solver, budget, seed)
    except MemoryError as error:
        result = Result("memory", message=str(error))
    result.solver, result.seed = solver.label, seed
    return result


def _in_worker(problem: object, solver: "Solver", budget: "Budget", seed: int) -> "Result":
    from solverlab.bench.sampling.one_off import Order, solve_in_worker
    from solverlab.bench.sampling.pool import WorkerPool
    from solverlab.bench.sampling.source import source_of

    order = Order(problem, solver.name, solver.params, seed, budget.seconds, budget.memory_bytes)
    with WorkerPool() as pool:
        return solve_in_worker(pool, dataclasses.replace(source_of(solver), echo=True), order)


def _watched(work: Callable[[], "Result"], name: str, budget: "Budget") -> "Result":
    """Work on a thread, which leaves this one free for the bar and for Ctrl-C."""
    from solverlab.solvers.runtime.background import in_background
    from solverlab.solvers.runtime.budget import progress_of

    its_clock = clock.Clock()
    try:
        outcome = in_background(work, its_clock)
        if wait([outcome], _QUIET_SECONDS).not_done:
            with output.progress() as show:
                while not outcome.done():
                    doing = f"{name}: compiling or checking" if its_clock.paused else name
                    show(doing, *progress_of(budget))
                    wait([outcome], 0.1)
    except KeyboardInterrupt:
        budget.stop()
        raise
    return outcome.result()


def finish(task: str, result: "Result", options: Options, **keys: object) -> int:
    """Print the JSON with the command's own keys, or the closing line. Returns the exit status."""
    from solverlab.solvers.interface import ANSWERED

    answered = result.status in ANSWERED
    if options.json:
        common = ("solver", "seed", "status", "seconds", "nodes", "verified", "message")
        output.print_json({"task": task} | {name: getattr(result, name) for name in common} | keys)
        return 0 if answered else 1
    if result.message:
        output.say(text.one_line(result.message))
    facts = [result.solver] + ([text.duration(result.seconds)] if result.seconds else [])
    facts += [text.counted(result.nodes, "node")] if result.nodes else []
    facts += [f"seed {result.seed}"] + ([_CHECKS[result.verified]] if answered else [])
    status = (result.status, "bold green" if answered else "bold red")
    output.say(Text.assemble(status, "".join(f" · {fact}" for fact in facts)))
    return 0 if answered else 1


_CHECKS = {
    "certificate": "checked",
    "published": "matches the published value",
    "agreement": "a second solver agrees",
    "none": "nothing to check it against",
}
