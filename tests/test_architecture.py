"""Imports go one way: solverlab, then bench, then solvers."""

import ast

import pytest

from tests.support import ROOT

FAMILIES = {f"solvers.{path.parent.name}" for path in ROOT.glob("solvers/*/tasks.py")}


def imports(files):
    """The first two parts of every name that the files import, inside functions too."""
    names = set()
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    assert names
    return {".".join(name.split(".")[:depth]) for name in names for depth in (1, 2)}


def test_solvers_know_nothing_above_them():
    assert not imports(ROOT.glob("solvers/**/*.py")) & {"bench", "solverlab"}


def test_the_lab_knows_the_interface_and_no_family():
    assert "solverlab" not in imports(ROOT.glob("bench/**/*.py"))
    lab = [file for file in ROOT.glob("bench/**/*.py") if "peers" not in file.parts]
    assert (
        not imports([*lab, *ROOT.glob("solvers/*.py"), *ROOT.glob("solvers/core/*.py")]) & FAMILIES
    )


@pytest.mark.parametrize("family", sorted(FAMILIES))
def test_a_family_uses_the_core_and_no_other_family(family):
    used = imports((ROOT / family.replace(".", "/")).rglob("*.py"))
    assert "solvers.core" in used
    assert not used & (FAMILIES - {family} | {"numba"})
