"""Imports go one way: solverlab, then bench, then solvers. None goes in a circle."""

import ast
import functools
import graphlib
import sys
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

FAMILIES = {f"solvers.{path.parent.name}" for path in ROOT.glob("solvers/*/tasks.py")}
FRONT = {path.stem for path in ROOT.glob("solverlab/_[!_]*")}


def dotted(path):
    parts = path.with_suffix("").relative_to(ROOT).parts
    return ".".join(["solverlab", *parts[parts[0] == "solverlab" :]]).removesuffix(".__init__")


def imported(code, package):
    """Every name that the code imports, inside functions too."""
    names = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {f"{module}.{alias.name}" for alias in node.names}
    return names


@functools.cache
def imported_by(file):
    return imported(file.read_bytes(), dotted(file.parent))


def imports(files):
    """The first two parts, below `solverlab`, of every name that the files import."""
    parts = [name.removeprefix("solverlab.").split(".") for f in files for name in imported_by(f)]
    assert parts
    return {".".join(name[:depth]) for name in parts for depth in (1, 2)}


def circle(modules):
    """Some modules that import each other in a ring, given the names that each imports."""
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in names}
        for module, names in modules.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_imports_go_in_a_circle():
    files = [
        file for top in ("solverlab", "bench", "solvers") for file in ROOT.glob(f"{top}/**/*.py")
    ]
    modules = {dotted(file): imported_by(file) for file in files}
    # The package's own imports are its list of exports, for type checkers. They never run.
    assert circle(modules | {"solverlab": set()}) is None


def test_a_circle_through_a_function_is_found():
    codes = {
        "a.value": "def draw():\n from . import picture",
        "a.picture": "from .value import Value",
    }
    assert set(circle({name: imported(code, "a") for name, code in codes.items()})) == set(codes)


def test_a_worker_needs_the_standard_library_alone():
    files = [*ROOT.glob("bench/worker/*.py"), ROOT / "solvers/runtime/clock.py"]
    for file, extra in {
        **dict.fromkeys(files, ""),
        ROOT / "bench/targets/pytests.py": "pytest",
    }.items():
        top = ast.parse(file.read_bytes(), feature_version=(3, 10)).body
        code = ast.unparse([node for node in top if isinstance(node, ast.Import | ast.ImportFrom)])
        used = {name.partition(".")[0] for name in imported(code, dotted(file.parent))}
        assert used - sys.stdlib_module_names <= {extra}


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
