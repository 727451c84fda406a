"""Imports go one way: solverlab, then bench, then solvers."""

import ast
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

FAMILIES = {f"solvers.{path.parent.name}" for path in ROOT.glob("solvers/*/tasks.py")}
FRONT = {path.stem for path in ROOT.glob("solverlab/_[!_]*")}


def imports(files):
    """The first two parts, below `solverlab`, of every name that the files import."""
    names = set()
    for file in files:
        package = ".".join(["solverlab", *file.parent.relative_to(ROOT).parts])
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names |= {f"{module}.{alias.name}" for alias in node.names}
    assert names
    parts = [name.removeprefix("solverlab.").split(".") for name in names]
    return {".".join(name[:depth]) for name in parts for depth in (1, 2)}


def test_solvers_know_nothing_above_them():
    assert not imports(ROOT.glob("solvers/**/*.py")) & {"bench", "solverlab", *FRONT}


def test_the_lab_knows_the_interface_and_no_family():
    assert not imports(ROOT.glob("bench/**/*.py")) & FRONT
    lab = [file for file in ROOT.glob("bench/**/*.py") if "peers" not in file.parts]
    common = [
        file
        for file in ROOT.glob("solvers/**/*.py")
        if ".".join(file.relative_to(ROOT).parts[:2]) not in FAMILIES
    ]
    assert not imports([*lab, *common]) & FAMILIES


@pytest.mark.parametrize("family", sorted(FAMILIES))
def test_a_family_uses_the_core_and_no_other_family(family):
    used = imports((ROOT / family.replace(".", "/")).rglob("*.py"))
    assert "solvers.core" in used
    assert not used & (FAMILIES - {family} | {"numba"})
