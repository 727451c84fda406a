"""`--install`: an environment for one side, made by uv.

It holds the side's project, built, and what its pins say that the tests need. Any other package is
borrowed from the Python that would have run the benchmarks. uv keeps what it downloads, and we keep
the wheels that it builds.
"""

import contextlib
import hashlib
import os
import re
import shutil
import tomllib
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from solverlab.solvers.runtime.caches import cache_folder, keep_recent

from ..git import git, try_git
from ..scratch import vacated
from . import pins
from .copying import COMPILED, files_of
from .packages import Packages
from .side import Side

Run = Callable[[list[str], Path], None]  # a command, and its folder

_COMPILER_VARIABLES = re.compile(r"CC|CXX|\w*FLAGS|\w*_ARGS|SETUPTOOLS_SCM\w+")
_ITSELF = re.compile(rb"(?m)^(-e *|--editable[ =])?(file:)?\.[./]*(\[.*\])?(?=\s|$)")  # as `-e .`


def install(side: Side, homes: set[Path], first: Side, run: Run) -> Side:
    """`first` is the side that the others are compared with."""
    from uv import find_uv_bin

    def uv(*words: str | Path, folder: Path = side.tree) -> None:
        run([find_uv_bin(), *map(str, words)], folder)

    base, place = side.packages, side.beside("env")
    uv("venv", "--no-project", "--python", base.python, place)
    python = place / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wheels, declaring = _projects(side, homes), []
    built = {home: _wheel(side, home, uv) for home, is_built in wheels.items() if is_built}
    for home in wheels:
        with contextlib.suppress(OSError, ValueError, KeyError):  # for its `tool.uv.sources`
            declaring += [home / "pyproject.toml"] * (
                "dependencies" in _read(side, home)["project"]
            )
    names: set[str] = {canonicalize_name(wheel.name.partition("-")[0]) for wheel in built.values()}
    asked = [*map(str, built.values()), *_asked(side, names), *(f"-r{file}" for file in declaring)]
    uv("pip", "install", "--quiet", "--python", python, *asked)

    own = Packages(str(python))
    site = next(Path(entry) for entry in own.path if Path(entry).is_relative_to(place))
    borrowed = [
        entry
        for entry in base.path
        if entry not in own.path
        if Path(entry).name.endswith("-packages") or not Path(entry).is_relative_to(side.repo)
    ]
    # What the side no longer asks for must not come back from there.
    dropped = {pin.name for pin in pins.needed(first.pins)} - {pin.name for pin in side.pins}
    dropped -= own.modules.keys() | base.with_needs(base.harness)
    shared = {module for modules in own.modules.values() for module in modules}
    hidden = sorted({module for name in dropped for module in base.modules.get(name, ())} - shared)
    lines = [f"import sys; sys.path += {borrowed!a}; sys.modules.update(dict.fromkeys({hidden!a}))"]
    (site / "borrowed.pth").write_text("\n".join(lines), "ascii")
    return replace(
        side,
        environment=place,
        packages=Packages(str(python)),
        borrowed=tuple(borrowed),
        folders=tuple(
            up for home, wheel in built.items() for up in _unpack(wheel, side.tree, home)
        ),
        built=side.built + tuple(home for home, wheel in built.items() if _is_compiled(wheel)),
    )


def _read(side: Side, home: Path) -> dict[str, dict[str, dict[str, object]]]:
    return tomllib.loads((side.tree / home / "pyproject.toml").read_text("utf-8-sig"))


def _projects(side: Side, homes: set[Path]) -> dict[Path, bool]:
    """Those that hold the benchmarks or that the user has installed, and whether each is built."""
    found = {}
    for home in sorted({n.parent for n in files_of(side.tree) if n.name in pins.PROJECT_FILES}):
        document = {}
        with contextlib.suppress(OSError, ValueError):
            document = _read(side, home)
        tool = document.get("tool", {})
        name = canonicalize_name(
            str((document.get("project") or tool.get("poetry", {})).get("name"))
        )
        declines = False in (
            tool.get("uv", {}).get("package"),
            tool.get("poetry", {}).get("package-mode"),
        )
        can = "build-system" in document or "setuptools" in tool
        if home in homes or side.packages.version(name):
            found[home] = (can or (side.tree / home / "setup.py").is_file()) and not declines
    return found


def _asked(side: Side, own: set[str]) -> list[str]:
    """uv's arguments for the side's pins. Where two disagree, the one that is needed holds, and
    then a lock file."""
    base, needed = side.packages, pins.needed(side.pins)
    others = sorted(side.pins, key=lambda pin: (not pin.is_ours, "lock" not in pin.file.name))
    # uv finds these by itself, and a registry may have a stranger's package of the same name.
    elsewhere = own | {pin.name for pin in side.pins if pin.wanted.startswith("@")}
    lists = {pin.file for pin in needed if pins.is_list(pin.file)}
    wanted = [
        pin.line
        for pin in needed
        if pin.file not in lists and (pin.name not in elsewhere or "://" in pin.wanted)
        if not pin.wanted.startswith("@ source:")
    ]
    for name in filter(pins.is_list, files_of(side.tree) if own else ()):
        if (file := side.tree / name).is_file():
            others_only = _ITSELF.sub(b"", file.read_bytes())
            vacated(side.tree, name).write_bytes(others_only)
    if side.python and not base.version("pytest"):
        wanted.append("pytest")
    elif version := base.version("pytest"):  # which its plug-ins are known to work with
        others.append(pins.Pin("pytest", f"=={version}", Path(), None, ""))
    kept: dict[str, list[pins.Pin]] = {}
    for pin in (pin for pin in needed + others if pin.name not in elsewhere):
        earlier = kept.setdefault(pin.name, [])
        pairs = [pair for other in earlier for pair in ((pin, other), (other, pin))]
        is_optional = pin not in needed and (pin.group is not None or not pin.is_ours)
        if is_optional and any(other.wanted for other in earlier):
            continue
        if all(a.admits(b.version) for a, b in pairs if b.version):
            earlier.append(pin)
            if (version := base.version(pin.name)) and not pin.admits(version):
                wanted.append(pin.name)
    folder = side.beside("pins")
    (folder / "wanted.txt").write_text("\n".join(wanted), "utf-8")
    limits = (pin.name + pin.wanted for each in kept.values() for pin in each)
    (folder / "limits.txt").write_text("\n".join(limits), "utf-8")
    files = [*sorted(lists), folder / "wanted.txt"]
    return [*(f"-r{file}" for file in files), f"-c{folder / 'limits.txt'}"]


def _wheel(side: Side, home: Path, uv: Callable[..., None]) -> Path:
    """It is built in a further copy, which has the commit's history and tags."""
    tags = git(side.repo, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    settings = sorted(item for item in os.environ.items() if _COMPILER_VARIABLES.fullmatch(item[0]))
    digest = hashlib.sha256(
        ascii([side.commit, tags, home, side.packages.identity, settings]).encode()
    )
    for name in sorted(files_of(side.tree)):
        contents = (side.tree / name).read_bytes() if (side.tree / name).is_file() else b""
        digest.update(os.fsencode(name) + hashlib.sha256(contents).digest())
    project = hashlib.sha256(os.fsencode(side.repo / home)).hexdigest()[:16]
    kept, made = cache_folder(f"wheels-{project}", digest.hexdigest()[:16]), side.beside(project)
    for wheel in filter(zipfile.is_zipfile, kept.glob("*.whl")):
        keep_recent(kept)
        return Path(shutil.copy(wheel, made))
    if not (copy := side.beside("source") / side.repo.name).exists():
        shutil.copytree(side.tree, copy, symlinks=True)
        _lend_history(side.repo, side.commit, tags, copy)
    uv("build", "--wheel", "--python", side.packages.python, "--out-dir", made, folder=copy / home)
    [wheel] = made.glob("*.whl")
    with contextlib.suppress(OSError):
        kept.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(wheel, kept / f"{os.getpid()}.part")).replace(kept / wheel.name)
        keep_recent(kept)
    return wheel


def _lend_history(repo: Path, commit: str, tags: str, copy: Path) -> None:
    """Make a copy into a repository that reads the objects of the original."""
    original, own = repo / git(repo, "rev-parse", "--git-common-dir"), copy / ".git"
    kind = git(repo, "rev-parse", "--show-object-format")
    git(copy, "init", "--quiet", "--template=", f"--object-format={kind}")
    (own / "objects/info/alternates").write_bytes(os.fsencode(original / "objects"))
    (own / "packed-refs").write_bytes(os.fsencode(tags + "\n" * bool(tags)))
    (own / "HEAD").write_text(commit)
    if (original / "shallow").is_file():
        shutil.copy(original / "shallow", own)
    try_git(copy, "read-tree", commit)


def _is_compiled(wheel: Path) -> bool:
    with zipfile.ZipFile(wheel) as archive:
        return any(map(COMPILED.search, archive.namelist())) or "-any." not in wheel.name


def _unpack(wheel: Path, tree: Path, home: Path) -> set[Path]:
    """Put what was built beside its sources, since pytest may import a package from there. Gives
    the folders in which packages were found."""
    sources = [name for name in files_of(tree) if name.is_relative_to(home)]
    sources.sort(key=lambda name: (len(name.parts), name))
    with zipfile.ZipFile(wheel) as archive:
        names = [Path(name) for name in archive.namelist() if not name.endswith("/")]
        names = [name for name in names if not name.is_absolute() and ".." not in name.parts]
        folders: dict[str, Path] = {}
        for name in (name for name in names if name.suffix == ".py"):
            if (top := name.parts[0].partition(".")[0]) not in folders:
                depth = len(name.parts)
                twins = (each for each in sources if each.parts[-depth:] == name.parts)
                twin = next(
                    (t for t in twins if _is(tree / t, archive.read(name.as_posix()))), None
                )
                folders |= {top: twin.parents[depth - 1]} if twin else {}
        for name in names:
            if (folder := folders.get(name.parts[0].partition(".")[0])) is not None:
                place = vacated(tree, folder / name)
                place.write_bytes(archive.read(name.as_posix()))
                place.chmod(0o755)
    return {tree / folder for folder in folders.values()}


def _is(file: Path, contents: bytes) -> bool:
    return file.is_file() and file.read_bytes() == contents
