"""A worker that runs the checkout's code, not its own copy's, would always tie with the other."""

import contextlib
import functools
import os
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from solverlab.solvers.errors import InputError

from ..layout import BENCH, FRONT, SOLVERS
from ..worker.client import Worker
from .copying import COMPILED

if TYPE_CHECKING:
    from .side import Side


def refuse(worker: Worker, side: "Side") -> None:
    modules = worker.ask({"do": "modules"})["files"]
    _refuse_checkout([*modules, *_libraries(worker.usage)], side)
    _refuse_installed(set(map(Path, modules)), side)


def _refuse_checkout(files: list[str], side: "Side") -> None:
    repo = side.repo
    # An environment may lie inside the repository.
    installed = [sysconfig.get_path(part) for part in ("purelib", "platlib", "scripts")]
    installed += [top for top in (sys.prefix, sys.base_prefix) if not repo.is_relative_to(top)]
    ours, lab, checkout = _starts([side.tree]), _starts([FRONT, BENCH, SOLVERS]), _starts([repo])
    environment = _starts(installed)
    for file in files:
        plain = _resolved(file)
        in_checkout = plain.startswith(checkout) and not plain.startswith(environment)
        if (side.own_lab if plain.startswith(lab) else in_checkout) and not plain.startswith(ours):
            remedy = (
                "give --build the command that makes it, and load it by a relative path"
                if COMPILED.search(file)
                else "import it relative to the plug-in or the repository's top, or name its "
                "folder in PYTHONPATH"
            )
            raise InputError(
                f"{side.name} loaded {file} from outside its own copy, so both sides would run the "
                f"same code; {remedy}"
            )


def _refuse_installed(modules: set[Path], side: "Side") -> None:
    """The project may be installed too, from a folder of the repository that is not on the path."""
    sites = {Path(sysconfig.get_path(part)) for part in ("purelib", "platlib")}
    for name in side.edited:
        top = next(
            up
            for up in name.parents
            if not (side.tree / up / "__init__.py").exists() or not up.parts
        )
        twins = {site / name.relative_to(top) for site in sites} & modules
        if twins and side.tree / name not in modules and not side.own_lab:
            raise InputError(
                f"{side.name} loaded the installed {twins.pop()}, so the change to "
                f"{name.as_posix()} would not be measured; name {top.as_posix()} in PYTHONPATH, "
                "or install each side with --build"
            )


@functools.lru_cache(maxsize=8192)  # every worker names the same thousand files
def _resolved(file: str) -> str:
    return os.path.normcase(os.path.realpath(file))


def _starts(folders: Iterable[str | Path]) -> tuple[str, ...]:
    return tuple(os.path.join(_resolved(str(each)), "") for each in folders)


def _libraries(worker: psutil.Process) -> set[str]:
    """What a worker and its children have loaded. macOS does not tell."""
    paths: set[str] = set()
    with contextlib.suppress(psutil.Error, AttributeError):
        for process in (worker, *worker.children(recursive=True)):
            paths |= {mapping.path for mapping in process.memory_maps()}
    return {path for path in paths if COMPILED.search(path)}
