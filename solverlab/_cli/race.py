"""The `race` command."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab.bench.text import one_line


def race(
    *commands: Annotated[str, Parameter(help="Each in quotes.")],
    shell: bool = False,
    no_check: bool = False,
    time_limit: str = "60",
    out: Annotated[Path | None, Output(csv=True, makes_folder=True)] = None,
    json: output.Json = False,
) -> int:
    """Time commands in turns, and compare what they print.

    Example: `solverlab race 'sort big.txt' './mysort big.txt'`

    Parameters
    ----------
    shell
        Give each command to the shell, for pipes, redirections, globs and variables.
    no_check
        Race them even if their outputs differ.
    time_limit
        Seconds for one run of a command.
    out
        Write the samples as a .csv, or the report as .html, .md or .tex. Default: nothing.
    """
    from solverlab.bench.run import one_line as racing

    field = racing.commands(commands, shell)
    with output.progress() as show:
        report = racing.race(
            field, not no_check, time_limit, out, lambda _, n: show(f"set {n + 1}", n, None)
        )
    rows = report.analysis.rows
    if json:
        for rival, message in dict(zip(rows["solver"], rows["message"], strict=True)).items():
            if message:
                output.note(f"{rival}: {message}")
        output.print_json({"standings": report.standings_json()})
    else:
        report.print(output.out)
        if out:
            output.say(f"Saved: {one_line(str(out))}")
    if rows["unverified"].any():
        output.note("to race them whatever they print, add --no-check")
    if (rows["status"] == "timeout").any():
        output.note("to give a command longer, raise --time-limit")
    return int((rows["unverified"] | (rows["status"] != "solved")).any())


COMMANDS = {"race": race}
