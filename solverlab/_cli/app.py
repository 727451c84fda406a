"""The `solverlab` command: its subcommands, and how each way of ending becomes an exit status."""

import importlib
import os
import sys

from cyclopts import App, CycloptsError, Group, Parameter

from solverlab import __version__
from solverlab._cli import files, output
from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import reason

# Each module lists its commands in COMMANDS, a mapping from name to function.
_MODULES = {
    "Solve": ("solve", "knight", "maze", "maps", "mnk"),
    "Measure": ("race", "lab", "report", "gate"),
    "Explore": ("listing", "play"),
}


def build() -> App:
    app = App(
        name="solverlab",
        help="Compare search algorithms and trust the numbers.\n\nExample: solverlab tour 8x8",
        help_format="markdown",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for order, (title, modules) in enumerate(_MODULES.items()):
        group = Group(title, sort_key=order)
        for module in modules:
            for name, command in importlib.import_module(
                f"solverlab._cli.{module}"
            ).COMMANDS.items():
                app.command(files.guarded(command), name=name, group=group)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        status = build()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (InputError, CycloptsError) as error:
        output.error(str(error))
        return 2
    except MemoryError as error:
        output.error(f"out of memory: {error}".removesuffix(": "))
        return 1
    except KeyboardInterrupt:
        output.note("interrupted")
        return 130
    except BrokenPipeError:  # as in `solverlab list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        output.error(f"{error.filename}: {reason(error)}" if error.filename else reason(error))
        return 2
    return status or 0
