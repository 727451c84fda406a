"""Which versions of other packages a copy of a repository asks for, wherever it says so."""

import ast
import configparser
import contextlib
import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import read_text

from .copying import files_of

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_LIST = re.compile(r"(requirements?|constraints?|\breqs|\bdeps|\bpins)\b.*\.(txt|in|pip|lock)$")
_LOCK = re.compile(r"(uv|poetry|pdm)\.lock|pylock.*\.toml")
_ELSEWHERE = {"doc", "docs", "example", "examples", "node_modules", "site-packages"}
_MAIN = re.compile(r"|base|main|common|prod(uction)?|runtime")
_TESTS = re.compile(r"(py|unit)?test(s|ing)?|bench(marks?)?|perf(ormance)?|codspeed")
_FILE = re.compile(r"#egg=([\w.-]+)|([\w.]+)-\d[^/]*\.(?:whl|tar\.gz)$")
_SUFFIXES = (".txt", ".in", ".pip", ".lock", ".toml", ".yml", ".yaml")
_MALFORMED = (ValueError, SyntaxError, configparser.Error, LookupError, TypeError, AttributeError)
_LARGEST_BYTES = 2**26

Found = Iterator[tuple[str | None, str]]  # its group, if it says to install it; a requirement


class Pin(NamedTuple):
    name: str
    wanted: str  # such as `>=1,<2`; or `@` and a source, where no version can be compared
    file: Path
    group: str | None  # empty for the project's own needs; None where it only limits the version
    line: str
    is_ours: bool = True  # or does it lie with other code than the benchmarks'?

    def admits(self, version: str) -> bool | None:
        try:
            return SpecifierSet(self.wanted).contains(version, prereleases=True)
        except InvalidSpecifier:
            return None

    @property
    def version(self) -> str | None:
        """The only one that it admits."""
        return exact[1] if (exact := re.fullmatch(r"===?([^,*]+)", self.wanted)) else None


def pins_of(tree: Path, homes: set[Path], markers: dict[str, str]) -> tuple[Pin, ...]:
    """Those that hold for a Python with these markers. `homes` are the folders of the benchmarks
    and above; another folder with Python files in it may have needs that are not theirs."""
    files, pins = files_of(tree), []
    others = {name.parent for name in files if name.suffix == ".py"} - homes
    others |= {name.parent for name in files if name.name in PROJECT_FILES} - homes
    for name in sorted(n for n in files if n.suffix in _SUFFIXES or n.name in PROJECT_FILES):
        if any(up.name in _ELSEWHERE and up not in homes for up in name.parents):
            continue
        is_ours = not others.intersection(name.parents)
        with contextlib.suppress(InputError, *_MALFORMED):
            for group, line in _read(tree, name):
                if (pin := _pin(line, markers)) is not None:
                    pins.append(Pin(*pin, name, group if is_ours else None, line, is_ours))
    return tuple(pins)


def needed(pins: Iterable[Pin]) -> list[Pin]:
    """The project's own, and those for its tests, or failing such a group for its developers."""
    groups = {pin: pin.group for pin in pins if pin.group is not None}
    tests = [pin for pin, group in groups.items() if any(map(_TESTS.fullmatch, group.split("-")))]
    own = [pin for pin, group in groups.items() if _MAIN.fullmatch(group)]
    return own + (tests or [pin for pin, group in groups.items() if group == "dev"])


def is_list(name: Path) -> bool:
    """Is this a file in pip's format?"""
    return bool(_LIST.search(name.as_posix().lower().replace("_", "-")))


def _pin(line: str, markers: dict[str, str]) -> tuple[str, str] | None:
    try:
        asked = Requirement(line)
    except InvalidRequirement:
        file = _FILE.search(line)
        return file and (canonicalize_name(file[1] or file[2]), f"@ {line}")
    if asked.marker and not asked.marker.evaluate(markers):
        return None
    return canonicalize_name(asked.name), f"@ {asked.url}" if asked.url else str(asked.specifier)


def _read(tree: Path, name: Path) -> Found:
    def text() -> str:
        return read_text(tree / name, _LARGEST_BYTES)

    if name.name == "pyproject.toml":
        yield from _pyproject(tomllib.loads(text()))
    elif name.name == "setup.cfg":
        (settings := configparser.ConfigParser(interpolation=None)).read_string(text())
        groups = {"": settings.get("options", "install_requires", fallback="")}
        groups |= dict(settings[extras]) if (extras := "options.extras_require") in settings else {}
        yield from ((group, line) for group in groups for line in _lines(groups[group]))
    elif name.name == "setup.py":
        for node in ast.walk(ast.parse(text())):
            for item in node.elts if isinstance(node, ast.List | ast.Tuple) else ():
                if isinstance(item, ast.Constant) and re.search("[<>=]=|<|@", str(item.value)):
                    yield None, str(item.value)
    elif _LOCK.fullmatch(name.name):
        lock = tomllib.loads(text())
        yield from _locked(lock.get("package") or lock.get("packages", []))
    elif name.name == "Pipfile.lock":
        lock = json.loads(text())
        for package, entry in (lock.get("develop", {}) | lock.get("default", {})).items():
            yield None, package + entry.get("version", "")
    elif re.fullmatch(r"environment.*\.ya?ml", name.name):
        for package, sign, version in re.findall(
            r"(?m)^ *- *([\w.-]+) *([<>=~]+)([\w.*]+)", text()
        ):
            yield None, f"{package}=={version}.*" if sign == "=" else package + sign + version
    elif is_list(name):
        group = "-".join(w for w in re.split("[-_.]", name.stem) if not w.startswith("requirement"))
        is_limit = "constraint" in name.as_posix() or name.suffix == ".in"
        yield from _listed(tree / name, None if is_limit else group, {tree / name})


def _listed(file: Path, group: str | None, seen: set[Path]) -> Found:
    for line in _lines(read_text(file, _LARGEST_BYTES)):
        if not (include := re.match(r"(-r|-c|--requirement|--constraint)[ =]*(.+)", line)):
            yield group, line
        elif (other := (file.parent / include[2]).resolve()) not in seen and other.is_file():
            is_limit = include[1] in ("-c", "--constraint")
            yield from _listed(other, None if is_limit else group, seen | {other})


def _lines(text: str) -> list[str]:
    plain = re.sub(r"(?m)(^|[ \t])(#.*|--hash[ =]\S+)", "", re.sub(r"\\\r?\n", " ", text))
    return [line.strip() for line in plain.splitlines() if line.strip()]


def _pyproject(document: dict[str, Any]) -> Found:
    def at(path: str) -> Any:
        found = document
        for key in path.split("."):
            found = found.get(key, {})
        return found

    lists = [("", at("project.dependencies")), ("dev", at("tool.uv.dev-dependencies"))]
    for path in ("project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"):
        lists += at(path).items()
    lists += [(name, env.get("dependencies", ())) for name, env in at("tool.hatch.envs").items()]
    yield from ((group, line) for group, lines in lists for line in lines if isinstance(line, str))
    for kind in ("constraint", "override"):
        yield from ((None, line) for line in at(f"tool.uv.{kind}-dependencies"))
    for package, source in at("tool.uv.sources").items():
        yield None, _from(package, source)
    tables = [("", at("tool.poetry.dependencies")), ("dev", at("tool.poetry.dev-dependencies"))]
    tables += [(name, it.get("dependencies", {})) for name, it in at("tool.poetry.group").items()]
    for group, table in tables:
        yield from ((group, _poetry(*entry)) for entry in table.items() if entry[0] != "python")


def _poetry(package: str, entry: Any) -> str:
    version = entry.get("version") if isinstance(entry, dict) else entry
    if not isinstance(version, str):
        return _from(package, entry)
    if caret := re.fullmatch(r"\^((?:0\.)*\d+).*", version):
        return f"{package}>={version[1:]},=={caret[1]}.*"
    if tilde := re.fullmatch(r"~(\d+(?:\.\d+)?).*", version):
        return f"{package}>={version[1:]},=={tilde[1]}.*"
    return package + "==" * version[:1].isdigit() + version.removeprefix("*")


def _locked(packages: list[dict[str, Any]]) -> Found:
    names = [package["name"] for package in packages]
    for package in packages:
        name, source = package["name"], package.get("source") or package.get("vcs") or {}
        if {"git", "commit-id", "resolved_reference"} & {*source}:
            yield None, _from(name, source)
        elif "version" in package and not {"editable", "virtual", "directory"} & {*source}:
            forks = package.get("resolution-markers") or [package.get("markers") or ""]
            where = " or ".join(f"({each})" for each in forks if each and isinstance(each, str))
            is_forked = names.count(name) > 1 and where
            yield None, f"{name}=={package['version']}" + (f"; {where}" if is_forked else "")


def _from(package: str, source: object) -> str:
    return f"{package} @ source:{''.join(json.dumps(source, sort_keys=True).split())}"
