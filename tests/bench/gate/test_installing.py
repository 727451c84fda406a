"""`--install`, with no registry: the packages are wheels made here."""

import subprocess
import zipfile

import pytest

from solverlab import InputError
from tests.bench.gate.repos import checked, commit, git, sides, untimed, verdicts
from tests.bench.runs import write

WHEEL = """
import zipfile

def wheel(folder, name, version, files, tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: {tag}\\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{each},,\\n" for each in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"{folder}/{name}-{version}-{tag}.whl", "w") as archive:
        for each in files:
            archive.writestr(each, files[each])
    return f"{name}-{version}-{tag}.whl"
"""
BACKEND = """
import os, pathlib, subprocess

def build_wheel(folder, *_, **__):
    version = subprocess.check_output(["git", "describe", "--tags", "--abbrev=0"], text=True)
    with open(os.environ["BUILDS"], "a") as log:
        log.write(version)
    files = {"pkg/__init__.py": pathlib.Path("lib/pkg/__init__.py").read_text()}
    files["pkg/_made.py"] = f"VERSION = {version.strip()!r}"
    files["pkg/_fast.so"] = pathlib.Path("lib/pkg/_fast.c").read_text()
    return wheel(folder, "pkg", version.strip(), files)
"""
PROJECT = """
    [build-system]
    requires = []
    build-backend = "backend"
    backend-path = ["."]

    [dependency-groups]
    test = ["some-dep"]
    lint = ["not-to-be-had==1"]
"""
TESTS = """
    import os, pathlib, dep, pkg, pkg._made

    def test_sum(benchmark):
        made = pathlib.Path(pkg.__file__).with_name("_fast.so").read_text()
        with open(os.environ["SEEN"], "a") as log:
            print(pkg._made.VERSION, made, dep.VERSION, file=log)
        benchmark(sum, range(9))
"""


@pytest.fixture(autouse=True)
def _wheels(tmp_path, monkeypatch):
    exec(WHEEL, space := {"zipfile": zipfile})
    for version in ("1", "2", "3"):
        space["wheel"](tmp_path, "some_dep", version, {"dep.py": f"VERSION = {version}"})
    space["wheel"](tmp_path, "mypy_extensions", "1", {"mypy_extensions.py": ""})
    for name in ("UV_CACHE_DIR", "SOLVERLAB_CACHE", "BUILDS", "SEEN"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_FIND_LINKS", str(tmp_path))


def test_each_side_has_its_own_build_version_and_pins(tmp_path, monkeypatch):
    untimed(monkeypatch)
    repo, lock = tmp_path.resolve() / "repo", '[[package]]\nname = "some-dep"\nversion = "{}"'
    files = {"backend.py": WHEEL + BACKEND, "pyproject.toml": PROJECT, "tests/test_a.py": TESTS}
    files |= {"lib/pkg/__init__.py": "", "lib/pkg/_fast.c": "old", "uv.lock": lock.format(1)}
    commit(repo, files | {"mine.py": "", "requirements.txt": "-e .  # ours\nsome-dep"})
    git(repo, "tag", "1.0")
    write(repo / "lib/pkg/_fast.c", "new")
    write(repo / "uv.lock", lock.format(2))
    _, found = checked(repo, "tests", install=True)
    assert verdicts(found) == {"test_sum": "same"}
    assert {*(tmp_path / "SEEN").read_text().splitlines()} == {"1.0 old 1", "1.0 new 2"}
    with sides(repo, install=True) as (space, old, _):
        assert (space.build(old).tree / "lib/pkg/_fast.so").read_text() == "old"
    assert (tmp_path / "BUILDS").read_text().split() == ["1.0", "1.0"]
    assert git(repo, "status", "--porcelain", "--ignored").count("\n") == 1


def test_a_failed_build_gives_the_compilers_words(tmp_path):
    backend = "def build_wheel(*_, **__): print('cc -Werror a.c'); exit('a.c:1: error: no')"
    files = {"mine.py": "", "pyproject.toml": PROJECT, "backend.py": backend}
    commit(repo := tmp_path.resolve() / "repo", files)
    with sides(repo, install=True) as (space, old, _), pytest.raises(InputError, match="c:1: err"):
        space.build(old)


def test_a_pin_that_cannot_be_had_is_named(tmp_path):
    commit(repo := tmp_path.resolve() / "repo", {"mine.py": "", "requirements.txt": "some-dep==9"})
    with sides(repo, install=True) as (space, old, _), pytest.raises(InputError, match="dep==9"):
        space.build(old)


def test_a_dependency_that_was_dropped_is_not_borrowed_back(tmp_path):
    files = {"mine.py": "", "requirements.txt": "mypy-extensions"}
    commit(repo := tmp_path.resolve() / "repo", files)
    write(repo / "requirements.txt", "")
    code = "import psutil, mypy_extensions"
    with sides(repo, install=True) as (space, *both):
        commands = ([space.build(side).source.python, "-c", code] for side in both)
        assert [subprocess.run(command).returncode for command in commands] == [0, 1]
