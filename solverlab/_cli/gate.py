"""The `check` and `history` commands."""

import contextlib
import os
import signal
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab._cli.lab import Only, PytestArguments, Python
from solverlab._cli.solving import Plugins
from solverlab.solvers.io import outputs, parse
from solverlab.solvers.io.files import reason, writing

if TYPE_CHECKING:
    from solverlab.bench.gate.options import Options


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    """
    Parameters
    ----------
    threshold
        How much more time, or how many more nodes, is too much.
    memory_threshold
        How much more peak memory is too much, such as 20%.
    instructions
        Count instructions with valgrind instead of timing.
    build
        A shell command to run first in each side's copy of the repository.
    install
        Give each side an environment of its own, with its project built and its own pins.
    keep
        A file or folder that both sides take from the working tree. May be repeated.
    strict
        Fail on `unsure` too, and on changed native sources with no build.
    """

    only: Only = None
    plugin: Plugins = None
    python: Python = None
    threshold: str = "2%"
    memory_threshold: str | None = None
    instructions: bool = False
    build: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    install: bool = False
    keep: list[Path] | None = None
    strict: bool = False
    json: output.Json = False


_NO_FLAGS = Flags()


@contextlib.contextmanager
def _options(suite: str, arguments: tuple[str, ...], flags: Flags) -> Iterator["Options"]:
    """While they are in use, progress is shown, and being told to end cleans up as Ctrl-C does."""
    from solverlab.bench.gate.options import Options

    threshold, memory = parse.percentage("the threshold", flags.threshold), flags.memory_threshold
    share = None if memory is None else parse.percentage("the memory threshold", memory)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with output.progress() as show:
            yield Options(
                here=Path.cwd(),
                suite=suite,
                only=flags.only,
                plugins=tuple(flags.plugin or ()),
                keep=tuple(flags.keep or ()),
                python=flags.python,
                arguments=arguments,
                build=flags.build,
                install=flags.install,
                threshold=threshold,
                memory_threshold=share,
                instructions=flags.instructions,
                show=show,
                tell=output.note,
            )
    finally:
        signal.signal(signal.SIGTERM, before)


def check(
    suite: str = "gate",
    /,
    *arguments: PytestArguments,
    against: str | None = None,
    accept: list[str] | None = None,
    markdown: Annotated[Path | None, Output(makes_folder=True)] = None,
    flags: Flags = _NO_FLAGS,
) -> int:
    """Fail if the working tree is slower than a git commit, or wrong.

    Example: `solverlab check tests/test_speed.py --against main`

    Parameters
    ----------
    suite
        A file or folder of pytest benchmarks, a TOML file, or a built-in suite's name.
    against
        The commit to compare with. Default: the merge base with the default branch.
    accept
        A glob on task/instance/solver: these cases may be slower. May be repeated.
    markdown
        Write the result to this file too, as a pull request's comment.
    """
    from solverlab.bench.gate import check as gate
    from solverlab.bench.gate import show

    with _options(suite, arguments, flags) as options:
        checked = gate.check(replace(options, accept=tuple(accept or ())), against)
    status, headline = checked.status(flags.strict), show.headline(checked, flags.strict)
    if flags.json:
        output.print_json(show.as_json(checked, flags.strict))
        for note in [*checked.notes, *([headline] if status < 2 else [])]:
            output.note(note)
    else:
        show.print_table(checked, flags.strict, output.out)
    if status == 2:
        output.error(headline)
    comment = show.as_markdown(checked, flags.strict).encode(errors="replace")
    if markdown:
        markdown.parent.mkdir(parents=True, exist_ok=True)
        with writing(markdown) as file:
            file.write(comment)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "ab") as file:
                file.write(comment)
        except OSError as error:
            output.note(f"cannot write the step summary: {reason(error)}")
    return status


def history(
    suite: str,
    commits: str,
    /,
    *arguments: PytestArguments,
    out: Annotated[Path | None, Output(makes_folder=True)] = None,
    flags: Flags = _NO_FLAGS,
) -> int:
    """Measure a range of commits, and find those that changed the speed.

    Example: `solverlab history tests/test_speed.py v1.0..HEAD`

    Parameters
    ----------
    suite
        A file or folder of pytest benchmarks, a TOML file, or a built-in suite's name.
    commits
        The range, as OLD..NEW.
    out
        The report to write, as .html or .md. Default: a page in results/.
    """
    from solverlab.bench.gate import history as measuring
    from solverlab.bench.gate import history_report
    from solverlab.bench.store.paths import RESULTS

    if out:
        history_report.check_name(out)
    with _options(suite, arguments, flags) as options:
        found = measuring.history(options, commits)
    out = out or outputs.derived(
        RESULTS / f"history-{found.start.id[:7]}-{found.commits[-1].id[:7]}.html"
    )
    if not flags.json:
        history_report.print_history(found, output.out)
    history_report.write(found, out)
    if flags.json:
        output.print_json(history_report.as_json(found) | {"report": str(out)})
    else:
        output.say(f"Report: {out}")
    for commit in (each for each in found.commits if each.is_unrun):
        output.error(f"commit {commit.id[:10]} was {commit.note}")
        return 2
    return 0


COMMANDS = {"check": check, "history": history}
