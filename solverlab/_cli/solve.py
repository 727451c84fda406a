"""The `solve` command."""

import math
import reprlib
from typing import Annotated

from cyclopts import Parameter

from solverlab._cli import output, solving
from solverlab._cli.solving import Options
from solverlab.bench.text import one_line

_DEFAULTS = Options()
_SHOWN_LENGTH = 2000


def solve(
    task: Annotated[str, Parameter(help="A task from `solverlab list`, or one of your own.")],
    /,
    *keys: Annotated[str, Parameter(help="The task's keys, each as KEY=VALUE.")],
    options: Options = _DEFAULTS,
) -> int:
    """Solve one problem of any task, yours too.

    Example: `solverlab solve queens n=8 --plugin queens.py`
    """
    from solverlab.solvers.io.plain import spelled
    from solverlab.solvers.registry import task_named

    options.load_plugins()
    its_task = task_named(task)
    problem = its_task.from_keys(solving.assignments("key", keys))
    result = solving.solve(problem, options)
    answer = its_task.plain(result.answer) if result.status == "solved" else None
    if answer is not None and not options.json:
        text = spelled(answer)
        output.say(one_line(text if len(text) <= _SHOWN_LENGTH else reprlib.repr(answer)))
        for name, value in result.figures.items():
            output.say(one_line(f"{name}: {value:,.10g}"))
    figures = {name: value for name, value in result.figures.items() if math.isfinite(value)}
    return solving.finish(task, result, options, answer=answer, figures=figures)


COMMANDS = {"solve": solve}
