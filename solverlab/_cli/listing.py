"""The `list` command."""

from rich import box
from rich.table import Table

from solverlab._cli import output
from solverlab._cli.solving import Options, Plugins
from solverlab.bench.text import one_line


def list_solvers(*, plugin: Plugins = None, json: output.Json = False) -> None:
    """List every solver.

    Example: `solverlab list --plugin mine.py`
    """
    from solverlab.solvers.parameters import declared
    from solverlab.solvers.registry import solvers_for, task_names

    Options(plugin=plugin).load_plugins()
    tasks = {task: solvers_for(task).values() for task in task_names()}
    if json:
        output.print_json(
            [
                {"task": task, "name": solver.name, "description": solver.description}
                for task, solvers in tasks.items()
                for solver in solvers
            ]
        )
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("task", style="bold", no_wrap=True)
    table.add_column("solver", style="cyan", no_wrap=True)
    table.add_column("what it does")
    for task, solvers in tasks.items():
        for index, solver in enumerate(solvers):
            takes = ", ".join(declared(solver.function))
            line = solver.description + f" Parameters: {takes}." * bool(takes)
            table.add_row("" if index else task, solver.name, one_line(line))
    output.out.print(table)


COMMANDS = {"list": list_solvers}
