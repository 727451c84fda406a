"""The `check` command."""

import os
from pathlib import Path

from solverlab._cli import output
from solverlab._cli.lab import Only
from solverlab._cli.solving import Plugins
from solverlab.solvers.io import parse


def check(
    suite: str = "gate",
    /,
    *,
    against: str | None = None,
    only: Only = None,
    plugin: Plugins = None,
    threshold: str = "2%",
    strict: bool = False,
    json: output.Json = False,
) -> int:
    """Fail if the working tree is slower than a git commit, or wrong.

    Example: `solverlab check suite.toml --plugin mine.py --against main`

    Parameters
    ----------
    suite
        A TOML file or a built-in suite's name.
    against
        The commit to compare with. Default: the merge base with the default branch.
    threshold
        How much more time, or how many more nodes, is too much.
    strict
        Fail on `unsure` too.
    """
    from solverlab.bench.gate import check as gate
    from solverlab.bench.gate import show

    share = parse.percentage("the threshold", threshold)
    with output.progress() as progress:
        checked = gate.check(
            Path.cwd(),
            suite,
            against=against,
            only=only,
            plugin_paths=plugin or [],
            threshold=share,
            show=progress,
        )
    failed = checked.failure(strict) is not None
    if json:
        output.print_json(show.as_json(checked, strict))
        for note in [*checked.notes, show.headline(checked, strict)]:
            output.note(note)
    else:
        show.print_table(checked, strict, output.out)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(show.as_markdown(checked, strict))
    return int(failed)


COMMANDS = {"check": check}
