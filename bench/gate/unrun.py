"""Changes that the benchmarks depend on, and that the sides would not run: a native source that
nothing builds, or a pin that is not installed."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins
from ..text import some
from .copying import COMPILED, files_of, untracked
from .pins import Pin
from .side import Side

_SUFFIXES = (
    "c|h|cc|cpp|cxx|hh|hpp|hxx|inc|ipp|tpp|cu|cuh|s|asm|m|mm|pyx|pxd|pxi|rs|go|zig|nim|f|f90|f95"
)
_SOURCE = re.compile(rf"(?i).*\.({_SUFFIXES})(\.in|\.tp)?")
_BUILD_FILES = {"CMakeLists.txt", "meson.build", "Cargo.toml", "Cargo.lock"}
_RECIPES = {"setup.py", "setup.cfg", "pyproject.toml", "build.py", "Makefile", "makefile"}
# A line by which one file may lead to another
_LINK = re.compile(rf"import|include|subdir|Cargo|CDLL|[lL]ibrary|\.({_SUFFIXES}|so|dylib|dll)\b")


class NotRun(InputError):
    """Measuring would say nothing of a change."""


def is_native(name: Path) -> bool:
    return bool(_SOURCE.fullmatch(name.name)) or name.name in _BUILD_FILES


def native_sources(tree: Path) -> frozenset[tuple[Path, int]]:
    """Each one's name and a hash of its contents."""
    names = (name for name in files_of(tree) if is_native(name) and (tree / name).is_file())
    return frozenset((name, hash((tree / name).read_bytes())) for name in names)


def unbuilt(old: Side, new: Side) -> set[Path]:
    """The native sources that differ, and that nothing builds."""
    changed = {name for name, _ in old.native ^ new.native}
    return {name for name in changed if not any(map(name.is_relative_to, old.built + new.built))}


def warnings(old: Side, new: Side) -> list[str]:
    """For those that `refuse` has let pass."""
    if not (sources := unbuilt(old, new)):
        return []
    names = some(source.as_posix() for source in sources)
    return [f"{names} changed and nothing builds it, but the benchmarks do not seem to use it"]


def left_behind(repo: Path, kept: Iterable[Path]) -> list[str]:
    """The checkout's libraries that neither copy has."""
    return [
        name
        for name in untracked(repo)
        if COMPILED.search(name) and Path(name).suffix not in (".o", ".a")
        if not {"site-packages", "node_modules"} & set(Path(name).parts)
        if not any(map(Path(name).is_relative_to, kept))
    ]


def refuse(old: Side, new: Side, side: Side, files: list[str]) -> None:
    """`files` are those that a worker of one side has loaded."""
    sources, pinned = unbuilt(old, new), _changed_pins(old, new)
    if not (sources or pinned):
        return
    paths = set(map(Path, [*files, *side.plugins]))
    own = {path.relative_to(side.tree) for path in paths if path.is_relative_to(side.tree)}
    own = {name for name in own if name.suffix == ".py" and (side.tree / name).is_file()}
    if used := sources and sources & _reached(side.tree, own, old, new):
        raise NotRun(
            f"{some(name.as_posix() for name in used)} changed, but nothing builds it, so the "
            "change would not be measured; give --build the command that does, or use --install "
            "if the project's own build does"
        )
    for name in sorted(pinned.keys() & _imported(side, own, paths) if pinned else ()):
        _refuse_pin(name, pinned[name], (old, new), side)


def _words(tree: Path, names: Iterable[Path]) -> set[str]:
    """What these files import, include, compile or load, among other words."""
    texts = ((tree / name).read_text("latin-1") for name in names if (tree / name).is_file())
    lines = (line for text in texts for line in text.splitlines() if _LINK.search(line))
    return {word for line in lines for word in re.findall(r"\w[\w-]*", line)}


def _reached(tree: Path, modules: set[Path], *sides: Side) -> set[Path]:
    """The native sources that may be part of these modules: those beside one or in its package,
    those that one names or that a build above it names, and so on from each of those."""
    left = {name for side in sides for name, _ in side.native}
    above = {up for name in modules for up in name.parents}
    beside = {name.parent for name in modules}
    within = {name.parent for name in modules if name.name == "__init__.py"} - {Path()}
    reached: set[Path] = set()
    fresh = modules | {up / name for up in above for name in _RECIPES | _BUILD_FILES}
    while fresh:
        reached |= fresh
        words = _words(tree, fresh) - sys.stdlib_module_names
        stems = {word.removeprefix("lib").lstrip("_") for word in words}
        crates = {n.parent for n in fresh if n.name == "Cargo.toml" and (tree / n).is_file()}
        fresh = {
            name
            for name in left - reached
            if name.parent in beside
            or within.intersection(name.parents)
            or name.name.partition(".")[0].removeprefix("lib").lstrip("_") in stems
            or name.parent.name in words
            or (name.suffix in (".rs", ".toml") and crates.intersection(name.parents))
        }
        beside |= {name.parent for name in fresh}
    return reached


def _changed_pins(old: Side, new: Side) -> dict[str, list[Pin]]:
    """For each package, the pins that only one side has, unless they have merely moved."""
    before, after = ({(p.name, p.wanted, p.file): p for p in side.pins} for side in (old, new))
    changed: dict[str, list[Pin]] = {}
    for key in sorted(before.keys() ^ after.keys()):
        changed.setdefault(key[0], []).append(before.get(key) or after[key])

    def wanted(name: str, side: Side) -> list[str]:
        return sorted(pin.wanted for pin in changed[name] if pin in side.pins)

    return {name: each for name, each in changed.items() if wanted(name, old) != wanted(name, new)}


def _imported(side: Side, own: set[Path], loaded: set[Path]) -> set[str]:
    """The packages that the benchmarks use: all that are loaded, but for what only the harness
    needs; and those that they would import if they were installed."""
    packages = side.packages
    words = {top for name in own for top, level in plugins.imports(side.tree / name) if not level}
    places = set(map(Path, packages.path))
    tops = {
        part.name.partition(".")[0]
        for path in loaded
        for part in (path, *path.parents)
        if part.parent in places
    }
    present = {name for name, modules in packages.modules.items() if modules & tops}
    named = {name for name in present if packages.modules[name] & words}
    roots = (present - packages.with_needs(packages.harness)) | named
    roots = {name for name in roots if not re.match("pytest|solverlab$", name)}
    absent = {word.lower().replace("_", "-") for word in words} - packages.modules.keys()
    absent -= {part.removesuffix(".py") for name in own for part in name.parts}
    is_built = Path() in side.built  # and then a build may have installed them
    return (packages.with_needs(roots) & present) | (set() if is_built else absent)


def _refuse_pin(name: str, pins: list[Pin], sides: tuple[Side, Side], side: Side) -> None:
    version, where = side.packages.version(name), pins[-1].file.as_posix()
    if side.environment:
        for pin in pins:
            if version and pin.is_ours and pin in side.pins and pin.admits(version) is False:
                raise NotRun(
                    f"{pin.file.as_posix()} of {side.name} asks for {name}{pin.wanted}, but its "
                    f"other pins gave it {version}; make them agree, or use --build"
                )
        return
    # One version serves both sides if their pins admit it, and would not hold either of them back.
    ceilings = [
        {part for pin in each.pins if pin.name == name for part in pin.wanted.split(",")}
        for each in sides
    ]
    held = any(part and part[0] != ">" for part in ceilings[0] ^ ceilings[1])
    is_alone = ceilings[side is sides[1]] and not all(ceilings)  # the other may not import it
    if not (version and all(pin.admits(version) for pin in pins)) or (held and not is_alone):
        now = f"both sides would run {version}" if version else "it is not installed"
        raise NotRun(
            f"{where} changes the pin of {name}, which the benchmarks import, but {now}; "
            "--install gives each side its own packages"
        )
