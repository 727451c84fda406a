"""What all solving commands share: their flags, the solve under a progress bar, and its report."""

import contextlib
import sys
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab.bench import text
from solverlab.solvers.io import parse
from solverlab.solvers.runtime import clock

if TYPE_CHECKING:
    from solverlab.solvers.interface import Result, Solver
    from solverlab.solvers.problem import Problem
    from solverlab.solvers.runtime.budget import Budget

Plugins = Annotated[
    list[Path] | None,
    Parameter(name="--plugin", help="A Python file of your own solvers, or a folder of them."),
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
    plugin: Plugins = None
    json: output.Json = False

    def load_plugins(self) -> None:
        """Register the plug-ins' solvers, and the peers if one is named."""
        from solverlab.bench import peers, plugins

        with contextlib.redirect_stdout(sys.stderr):
            if self.solver and peers.library_of(self.solver):
                peers.load()
            for plugin in plugins.find(self.plugin or []):
                plugins.load(plugin)


def solve(problem: "Problem", options: Options) -> "Result":
    """Solve as the flags ask, and check the answer."""
    from solverlab.solvers.solving import new_budget

    budget = new_budget(options.time_limit, options.memory_limit)
    options.load_plugins()
    return solve_with(problem, options.solver, budget, parse.seed(options.seed))


def solve_with(problem: "Problem", name: str | None, budget: "Budget", seed: int) -> "Result":
    """Solve under a progress bar. A plug-in may hang or crash, so it gets a process of its own."""
    from solverlab.solvers.interface import Result
    from solverlab.solvers.registry import task_of
    from solverlab.solvers.solving import choose, solve_warm

    solver = choose(problem, name)
    try:
        if solver.built_in:
            result = _watched(
                lambda: solve_warm(task_of(problem).prepare(problem, seed), solver, budget, seed),
                solver.name,
                budget,
            )
        else:
            result = _in_worker(task_of(problem).prepare(problem, seed), solver, budget, seed)
    except MemoryError as error:
        result = Result("memory", message=str(error))
    result.solver, result.seed = solver.name, seed
    return result


def _in_worker(problem: "Problem", solver: "Solver", budget: "Budget", seed: int) -> "Result":
    from solverlab.bench import peers
    from solverlab.bench.worker.one_off import Order, solve_in_worker
    from solverlab.bench.worker.pool import WorkerPool
    from solverlab.bench.worker.source import Source

    library = peers.library_of(solver.name) if peers.is_peer(solver) else ""
    order = Order(problem, solver.name, solver.params, seed, budget.seconds, budget.memory_bytes)
    with WorkerPool() as pool:
        return solve_in_worker(pool, Source(str(solver.plugin or ""), library, echo=True), order)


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
