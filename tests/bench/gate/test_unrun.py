"""A check never passes on what it did not run. What a worker would load is given by hand."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from solverlab.bench.gate import pins, unrun
from solverlab.bench.gate.packages import Packages
from solverlab.bench.gate.side import Side
from tests.bench.gate.repos import commit, untimed
from tests.bench.runs import write
from tests.support import cli

INSTALLED = {  # each one's module, and what it requires; all are of version 2.0
    "PyYAML": ("yaml", "inner"),
    "inner": ("inner", ""),
    "ruff": ("ruff", ""),
    "pytest": ("pytest", "pluggy"),
    "pluggy": ("pluggy", ""),
}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for name, (module, needs) in INSTALLED.items():
        info = site / f"{name}-2.0.dist-info"
        write(info / "METADATA", "Version: 2.0\n" + f"Requires-Dist: {needs}\n" * bool(needs))
        write(info / "RECORD", f"{module}/__init__.py,,\n")
    found = Packages(sys.executable)
    found._facts = [str(site)], "3.11.0", ""
    return found


@pytest.fixture
def refusal(tmp_path, packages):
    """Why a change from one set of files to another is refused; empty if it is not."""

    def side(name, files):
        for file, text in files.items():
            write(tmp_path / name / file, text)
        tree = tmp_path / name
        pinned = pins.pins_of(tree, {Path(), Path("tests")}, packages.markers)
        facts = "", packages, pinned, unrun.native_sources(tree), ()
        return Side(name, tmp_path, tree, tree, "", (), "", (), False, False, *facts)

    def ask(before, after, code="import yaml", module="tests/test_speed.py", built=()):
        before = {module: code} | before
        old, new = side("old", before), replace(side("new", before | after), built=built)
        used = [
            f"{packages.path[0]}/{m}/__init__.py" for m in ("yaml", "inner", "pytest", "pluggy")
        ]
        try:
            for each in (old, new):
                unrun.refuse(old, new, each, [str(each.tree / module), *used])
        except unrun.NotRun as error:
            return str(error)
        return ""

    return ask


LOCK = '[[package]]\nname = "{0}"\nversion = "{1}"\n'
PINS = {
    "requirements.txt": "\ufeff# ours\r\n{0}=={1} \\\r\n    --hash=sha256:ab  # why\r\n",
    "requirements/base.txt": "{0}[fast] == {1} ; python_version >= '3'",
    "ci/constraints-linux.txt": "{0}=={1}",
    "tests/dev_requirements.in": "{0}~={1}",
    "pyproject.toml": '[project]\ndependencies = ["{0}=={1}"]',
    "a/pyproject.toml": '[project.optional-dependencies]\nfast = ["{0}=={1}"]',
    "b/pyproject.toml": '[dependency-groups]\nx = ["{0}=={1}", {{include-group = "y"}}]',
    "c/pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\n{0} = "^{1}"',
    "d/pyproject.toml": '[tool.uv.sources]\n{0} = {{ git = "x", tag = "{1}" }}',
    "setup.cfg": "[options]\ninstall_requires =\n    {0}=={1}\n",
    "setup.py": 'setup(install_requires=["{0}=={1}"])',
    "uv.lock": LOCK,
    "poetry.lock": LOCK,
    "Pipfile.lock": '{{"default": {{"{0}": {{"version": "=={1}"}}}}}}',
    "environment.yml": "dependencies:\n  - {0}={1}\n",
}


@pytest.mark.parametrize("file", PINS)
@pytest.mark.parametrize("name", ["pyyaml", "ruff"])
def test_a_pin_counts_wherever_it_stands_if_its_package_is_imported(refusal, file, name):
    said = refusal(*({file: PINS[file].format(name, version)} for version in ("2.0", "1.0")))
    assert (file in said and "--install" in said) if name == "pyyaml" else not said


@pytest.mark.parametrize(
    ("before", "after", "code", "is_refused"),
    [
        ("inner==2.0", "inner==1.0", "import yaml", True),
        ("pyyaml==2.0", "pyyaml==1.0", "load('ya' + 'ml')", True),
        ("pyyaml", "pyyaml==2.0", "import yaml", True),
        ("pyyaml==2.0", "", "import yaml", True),
        ("pyyaml>=1", "pyyaml>=3", "import yaml", True),
        ("pyyaml>=1", "pyyaml>=1.5", "import yaml", False),
        ("pyyaml==1.0", "# still\nPyYAML == 1.0\nruff", "import yaml", False),
        ("", "pyyaml==1.0; python_version < '3'", "import yaml", False),
        ("", "orjson==3.0", "if fast: import orjson", True),
        ("pytest==2.0\npluggy==2.0", "pytest==3.0\npluggy==3.0", "import pytest", False),
        ("black==1", "black==2", "from colours import black", False),
        ("pluggy==2.0", "pluggy==3.0", "import pluggy", True),
    ],
)
def test_which_changes_of_a_pin_matter(refusal, before, after, code, is_refused):
    said = refusal({"requirements.txt": before}, {"requirements.txt": after}, code)
    assert bool(said) == is_refused


@pytest.mark.parametrize(
    ("source", "others", "is_refused"),
    [
        ("pkg/_speedups.pyx", {}, True),
        ("pkg/vendor/zip/inflate.c", {}, True),
        ("native/fast.c", {"pkg/__init__.py": "from . import _fast"}, True),
        ("native/fast.c", {"pkg/__init__.py": "CDLL('build/libfast.so')"}, True),
        ("csrc/a.c", {"setup.py": "Extension('x', glob('csrc/*.c'))"}, True),
        ("lib/deep/b.h", {"Makefile": "x.so: c/a.c", "c/a.c": '#include "deep/b.h"'}, True),
        ("src/parse/mod.rs", {"Cargo.toml": ""}, True),
        ("tools/flash.c", {}, False),
        ("firmware/main.c", {"setup.py": "Extension('x', ['pkg/x.c'])", "pkg/x.c": ""}, False),
        ("other/_fast.c", {"other/__init__.py": "from . import _fast"}, False),
    ],
)
def test_native_sources_count_if_the_benchmarks_lead_to_them(refusal, source, others, is_refused):
    change = others | {source: "1"}, {source: "2"}, "import time", "pkg/__init__.py"
    said = refusal(*change)
    assert (source in said and "--build" in said) if is_refused else not said
    assert not refusal(*change, built=(Path(),))


def test_history_skips_such_a_commit_and_ends_with_status_2(tmp_path, monkeypatch):
    untimed(monkeypatch)
    monkeypatch.chdir(tmp_path)
    test = "def test_sum(benchmark): benchmark(sum, range(9))"
    first = commit(tmp_path, {"test_speed.py": test, "_fast.c": "1"})
    commit(tmp_path, {"tools/flash.c": ""})
    commit(tmp_path, {"_fast.c": "2"})
    ran = cli("history", "test_speed.py", f"{first}..HEAD", "--json", "--out", "out.md")
    assert [len(each["cases"]) for each in ran.json["commits"]] == [1, 0]
    assert ran.status == 2
    assert "_fast.c changed, but nothing builds it" in ran.err
