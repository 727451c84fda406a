"""What all solving commands share: their flags, the solve under a progress bar, and its report."""

import contextlib
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter
from rich.text import Text

from bench import text
from solverlab._cli import output
from solvers import clock, parse
from solvers.errors import InputError

if TYPE_CHECKING:
    from solvers.budget import Budget
    from solvers.interface import Problem, Result

Plugins = Annotated[
    list[Path] | None,
    Parameter(name="--plugin", help="A Python file of your own solvers, or a folder of them."),
]

_GRACE_SECONDS = 0.5  # for a solver to notice its flag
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
        from bench import peers, plugins

        with contextlib.redirect_stdout(sys.stderr):
            if self.solver and peers.library_of(self.solver):
                peers.load()
            for plugin in plugins.find(self.plugin or []):
                plugins.load(plugin)


def solve(problem: "Problem", options: Options) -> "Result":
    """Solve as the flags ask, and check the answer."""
    from solvers.solving import new_budget

    budget = new_budget(options.time_limit, options.memory_limit)
    options.load_plugins()
    return solve_with(problem, options.solver, budget, parse.seed(options.seed))


def solve_with(problem: "Problem", name: str | None, budget: "Budget", seed: int) -> "Result":
    """Solve on a thread, so that progress, Ctrl-C and the limit work even if it never looks up."""
    from bench.plugins import describe
    from solvers.interface import Result
    from solvers.solving import choose, solve_warm

    solver, its_clock = choose(problem, name), clock.Clock()
    outcome: list[Result | InputError] = []

    def work() -> None:
        clock.adopt(its_clock)
        try:
            outcome.append(solve_warm(problem._prepared(seed), solver, budget, seed))
        except InputError as refusal:
            outcome.append(refusal)
        except MemoryError as error:
            outcome.append(Result("memory", message=str(error)))
        except BaseException as error:
            outcome.append(Result("error", message=describe(error, solver.plugin)))

    thread = threading.Thread(target=work, daemon=True)
    with contextlib.redirect_stdout(sys.stderr):  # a plug-in's prints must not spoil --json
        _run_watched(thread, solver.name, budget, its_clock)
    result = outcome[0] if outcome else Result("timeout", seconds=budget.seconds or 0.0)
    if isinstance(result, InputError):
        raise result
    if thread.is_alive():
        sys.stdout = _OnlyThisThread(sys.stdout)
    result.solver, result.seed = solver.name, seed
    return result


class _OnlyThisThread:
    """Standard output that sends an abandoned solver's prints to standard error."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._owner = stream, threading.get_ident()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream if threading.get_ident() == self._owner else sys.stderr, name)


def _run_watched(thread: threading.Thread, name: str, budget: "Budget", its: clock.Clock) -> None:
    overdue_seconds = 0.0
    try:
        thread.start()
        thread.join(_QUIET_SECONDS)
        if not thread.is_alive():
            return
        with output.progress() as show:
            while thread.is_alive() and overdue_seconds < _GRACE_SECONDS:
                show(f"compiling {name}" if its.paused else name, *(budget.progress or (0, None)))
                thread.join(0.1)
                overdue_seconds += 0.1 * budget.expired
    except KeyboardInterrupt:
        budget.stop()
        raise


def finish(task: str, result: "Result", options: Options, **keys: object) -> int:
    """Print the JSON with the command's own keys, or the closing line. Returns the exit status."""
    from solvers.interface import ANSWERED

    answered = result.status in ANSWERED
    if options.json:
        common = ("solver", "seed", "status", "seconds", "nodes", "verified", "message")
        output.print_json({"task": task} | {name: getattr(result, name) for name in common} | keys)
        return 0 if answered else 1
    if result.message:
        output.say(text.one_line(result.message))
    facts = [result.solver, text.duration(result.seconds)]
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
