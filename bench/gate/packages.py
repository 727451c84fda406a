"""What is installed for some Python, read from outside it."""

import ast
import functools
import importlib.metadata
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

_ASK = (
    "import sys; print(ascii([[*filter(None, sys.path)], sys.version.split()[0], sys.base_prefix]))"
)


class Packages:
    def __init__(self, python: str) -> None:
        self.python = python

    @functools.cached_property
    def _facts(self) -> tuple[list[str], str, str]:
        said = subprocess.check_output([self.python, "-Bc", _ASK], input=b"")
        return ast.literal_eval(said.splitlines()[-1].decode())

    @property
    def path(self) -> list[str]:
        return self._facts[0]

    @property
    def identity(self) -> str:
        """Of the interpreter itself, whatever its environment."""
        return " ".join(self._facts[1:])

    @property
    def markers(self) -> dict[str, str]:
        version = self._facts[1].rstrip("+")
        return {"python_full_version": version, "python_version": version.rpartition(".")[0]}

    @functools.cached_property
    def _found(self) -> dict[str, importlib.metadata.Distribution]:
        """The first of each name. Its folder's name saves reading its metadata."""
        found: dict[str, importlib.metadata.Distribution] = {}
        for info in (info for entry in self.path for info in sorted(Path(entry).glob("*-info"))):
            name = canonicalize_name(info.stem.partition("-")[0])
            found.setdefault(name, importlib.metadata.Distribution.at(info))
        return found

    def version(self, name: str) -> str | None:
        return self._found[name].version if name in self._found else None

    @functools.cached_property
    def modules(self) -> dict[str, set[str]]:
        """The names by which each package is imported."""

        def of(package: importlib.metadata.Distribution) -> set[str]:
            listed = package.read_text("RECORD") or package.read_text("top_level.txt") or ""
            return set(re.findall(r"(?m)^([^\W\d]\w*)(?:[./]|$)", listed)) - {"__pycache__"}

        return {name: of(package) for name, package in self._found.items()}

    @functools.cached_property
    def harness(self) -> set[str]:
        """What runs the benchmarks: Solverlab, and pytest with its plug-ins."""
        plugins = (n for n, each in self._found.items() if "pytest11" in each.entry_points.groups)
        return {"solverlab", "pytest", *plugins}

    def with_needs(self, names: Iterable[str]) -> set[str]:
        """These, and all that they require."""
        for name in (found := list(names)):
            for line in (self._found[name].requires if name in self._found else None) or ():
                try:
                    asked = Requirement(line)
                except InvalidRequirement:
                    continue
                holds = not asked.marker or asked.marker.evaluate(self.markers)
                if holds and (other := canonicalize_name(asked.name)) not in found:
                    found.append(other)
        return set(found)
