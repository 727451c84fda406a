"""The `inspect` command: maze files, or the program that writes them, against the rules."""

import contextlib
import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import maze_output, output
from solverlab._cli.maze_output import Entry, Exits
from solverlab.bench.text import counted, one_line
from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.io import files, parse

if TYPE_CHECKING:
    from solverlab.solvers.maze.amazeing.examiner import Ending, Failure
    from solverlab.solvers.maze.amazeing.inspection import Inspection

_VERDICTS = {"ok": "green", "note": "yellow", "broken": "bold red"}
_PROGRAM_SECONDS = 10
_KEPT_OUTPUT_BYTES = 20_000


def inspect(
    file: Annotated[
        list[Path] | None, Parameter(help="Maze files. Default: the config's OUTPUT_FILE.")
    ] = None,
    *,
    config: Annotated[
        Path | None,
        Parameter(help='Also hold it to this config: size, entry, exit, "42", perfect or Pac-Man.'),
    ] = None,
    entry: Entry = None,
    exit: Exits = None,
    program: Annotated[
        str | None,
        Parameter(help="Try this command on many configs; {config} stands for the config's path."),
    ] = None,
    time_limit: Annotated[
        str | None,
        Parameter(help=f"Seconds for each run of --program. Default: {_PROGRAM_SECONDS}."),
    ] = None,
    json: output.Json = False,
) -> int:
    """Check maze files, or an A-Maze-ing program, against the rules. Exits 1 if one is broken.

    Example: `solverlab inspect --program "python3 a_maze_ing.py {config}"`
    """
    from solverlab.solvers.maze.amazeing import inspection
    from solverlab.solvers.maze.amazeing.config import read_config
    from solverlab.solvers.maze.formats.reading import read_maze
    from solverlab.solvers.maze.problems import DEFAULT_CARVER

    if program is not None:
        if file or config or entry or exit:
            raise InputError("--program makes its own configs: give no file, --config or ends")
        return _examine(
            program, parse.seconds("--time-limit", time_limit or _PROGRAM_SECONDS), json
        )
    if time_limit:
        raise InputError("--time-limit is for --program")
    # Another program made this maze, so the name of its algorithm is none of our business.
    given = read_config(config, {"carver": DEFAULT_CARVER}) if config else (None, "", ())
    settings, named, notes = given
    if not file and not config:
        raise InputError("give a maze file, a --config whose OUTPUT_FILE to read, or a --program")
    paths, objects = file or [maze_output.config_target(named)], list[dict[str, Any]]()
    for path in paths:
        try:
            read = read_maze(path)
            found = inspection.inspect(read, settings, entry, exit)
        except InputError as error:
            if len(paths) == 1:
                raise
            objects.append(_unreadable(path, error, json))
            continue
        checks = [check._asdict() for check in found.checks]
        objects.append({"file": str(path), **found.facts, "moves": found.moves, "checks": checks})
        if not json and len(paths) == 1:
            _show_whole(found, f"{read.kind} maze")
        elif not json:
            _show_briefly(path, [(check.rule, check.detail) for check in found.broken], "broken")
    for note in notes:
        output.note(note)
    unread = sum("error" in each for each in objects)
    failed = sum(any(check["verdict"] == "broken" for check in each["checks"]) for each in objects)
    if json:
        output.print_json((objects[0] if len(paths) == 1 else {}) | {"files": objects})
    elif len(paths) > 1:
        totals = f"{len(paths):,} files: {len(paths) - failed:,} ok, {failed - unread:,} broken"
        _conclude(totals + f", {unread:,} unreadable" * (unread > 0), not failed)
    return 2 if unread else 1 if failed else 0


def _unreadable(path: Path, error: InputError, json: bool) -> dict[str, Any]:
    """One such file among many does not hide the others."""
    cause = str(error).removeprefix(f"{path}: ")
    if not json:
        _show_briefly(path, [(cause, "")], "unread")
    check = {"rule": "the file can be read", "verdict": "broken", "detail": cause}
    return {"file": str(path), "error": cause, "checks": [check]}


def _line(verdict: str, said: str, detail: str = "") -> None:
    said += f" ({detail})" if detail else ""
    style = _VERDICTS.get(verdict, _VERDICTS["broken"])
    output.say(Text.assemble((f"{verdict:>8}", style), f"  {one_line(said)}"))


def _conclude(words: str, is_good: bool) -> None:
    output.say(Text(words, "bold green" if is_good else "bold red"))


def _show_whole(found: "Inspection", kind: str) -> None:
    maze_output.draw(found.scene)
    output.say(maze_output.summary(kind, found.facts))
    for rule, verdict, detail in found.checks:
        _line(verdict, rule, detail)
    broken = len(found.broken)
    _conclude(f"{counted(broken, 'rule')} broken" if broken else "every rule holds", not broken)


def _show_briefly(path: Path, faults: list[tuple[str, str]], verdict: str) -> None:
    _line(verdict if faults else "ok", str(path))
    for rule, detail in faults:
        _line("", f"- {rule}", detail)


def _examine(program: str, seconds: float, json: bool) -> int:
    """In a copy of the folder, since a program may well write to a maze.txt of its own choice."""
    from solverlab.bench.programs.copying import Copy
    from solverlab.bench.scratch import scratch_folder
    from solverlab.solvers.maze.amazeing.examiner import examine

    words, folder = _words(program), Path(tempfile.mkdtemp(prefix="solverlab-inspect-"))
    failures: list[Failure] = []
    try:
        with scratch_folder() as scratch, output.progress() as show:
            try:
                copy = Copy(".", scratch / "copy").folder
            except OSError as error:
                raise InputError(f"cannot copy this folder: {files.reason(error)}") from None
            configs, passed, failures = examine(
                lambda config, is_written: _run(words, copy, config, is_written, seconds),
                folder,
                show,
            )
    finally:
        if not failures:
            shutil.rmtree(folder, ignore_errors=True)
    if json:
        found = [{"rule": f.rule, "count": f.times, "config": str(f.config)} for f in failures]
        output.print_json({"configs": configs, "passed": passed, "failures": found})
        return 1 if failures else 0
    for failure in failures:
        _line("broken", f"{failure.rule}: on {counted(failure.times, 'config')}")
        _line("", f"smallest: {failure.about}", failure.detail)
        _line("", "rerun: " + program.replace("{config}", str(failure.config)))
    _conclude(f"{passed} of {configs} configs passed", not failures)
    return 1 if failures else 0


def _words(program: str) -> list[str]:
    """The command is split before a path is put in, and no shell sees it."""
    try:
        words = shlex.split(program.replace("\\", "\\\\") if os.name == "nt" else program)
    except ValueError as error:
        raise InputError(f"cannot split --program into words: {str(error).lower()}") from None
    if "{config}" not in program:
        raise InputError('--program needs {config}, as in "python3 a_maze_ing.py {config}"')
    for word in words[1:]:
        if word.endswith(".py") and not os.path.exists(word):
            raise InputError(f"there is no {shown(word)} in this folder, where --program runs")
    return words


def _run(
    words: list[str], folder: Path, config: Path, is_written: Callable[[], bool], seconds: float
) -> "Ending":
    from solverlab.bench.programs.process import Run
    from solverlab.solvers.maze.amazeing.examiner import Ending

    run, deadline, stopped = Run(config.parent), time.monotonic() + seconds, False
    run.watched.append(config.with_name("maze.txt"))

    def is_over() -> bool:
        nonlocal stopped
        stopped = stopped or time.monotonic() > deadline or is_written()
        return stopped

    try:
        fault = run.wait(
            [word.replace("{config}", str(config)) for word in words], str(folder), is_over
        )
    except OSError as error:
        raise InputError(f"cannot run {shown(words[0])}: {files.reason(error)}") from None
    said = _tail(run.stdout) + "\n" + _tail(run.stderr)
    for stream in (run.stdin, run.stdout, run.stderr):
        with contextlib.suppress(OSError):
            stream.unlink()
    is_flood = fault.startswith("wrote more")
    return Ending(stopped or is_flood, fault if fault.startswith("crashed") else "", said)


def _tail(stream: Path) -> str:
    with open(stream, "rb") as file:
        file.seek(max(0, stream.stat().st_size - _KEPT_OUTPUT_BYTES))
        return file.read(_KEPT_OUTPUT_BYTES).decode(errors="replace")
