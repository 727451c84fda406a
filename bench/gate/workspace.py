"""From a repository to sides that are ready to run: copied, completed and built."""

import contextlib
import glob
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins, pytests, suite_file, text
from ..git import git
from ..programs.process import built
from ..scratch import own_folder, scratch_folder
from ..suite_file import Document
from . import callgrind, copying, differences, installing, pins, unrun
from .options import Options
from .packages import Packages
from .side import Side

BUILD_SECONDS = 3600
_ENTRY_POINT = "bench/targets/solvers.py"
_BUILT_BY_THE_LAB = (Path("bench/peers"), Path("examples"))


@contextlib.contextmanager
def workspace(repo: Path, options: Options) -> Iterator["Workspace"]:
    with scratch_folder() as scratch:
        yield Workspace(repo, options, scratch)


class Workspace:
    """The working tree is copied first: it says what the user's paths mean in any commit."""

    def __init__(self, repo: Path, options: Options, scratch: Path) -> None:
        self.repo, self.options, self.working = repo, options, scratch / "new"
        self.notes: list[str] = []
        here = options.here
        self._own_lab = (repo / "solvers/interface.py").is_file() and (repo / "solverlab").is_dir()
        self._is_pytest = pytests.is_suite(options.suite, here)
        self._python = ""
        if self._is_pytest:
            try:
                self._python = pytests.interpreter(here / options.suite, options.python)
            except InputError:
                if options.python or not options.install:
                    raise
                self._python = sys.executable
            how = "environments of their own, on top of " * options.install
            self.notes.append(f"the benchmarks ran in {how}{self._python}")
        else:
            pytests.refuse_options(options.python, options.arguments)
        self._packages = Packages(self._python or sys.executable)
        self._first: Side | None = None
        is_file = self._is_pytest or Path(options.suite).suffix or (here / options.suite).is_file()
        self._suite = here / options.suite if is_file else None
        is_toml = self._suite and not self._is_pytest
        self._document = suite_file.read(here / options.suite) if is_toml else Document(here)
        self._named = plugins.find(here / path for path in options.plugins)
        self._listed = plugins.find(self._document.plugins)
        self._kept = [name for path in options.keep for name in self._kept_names(path)]
        self._refuse_idle()
        if options.instructions:
            callgrind.require()
        copying.snapshot(repo, self.working)
        needed = [source for file in self._named + self._listed for source in plugins.sources(file)]
        named = [name for path in (*needed, self._suite) if path and (name := self._name(path))]
        self._homes = {name.parent for name in named}
        inner = [*named, self._name(here) or Path()]
        self._above = {up for name in inner for up in (name, *name.parents)}
        self._own_homes(self.working)
        ignored = [n for n in named if (repo / n).exists() and not (self.working / n).exists()]
        copying.overlay(repo, self.working, ignored + self._kept)
        if unfetched := copying.fill_lfs(repo, self.working, self.working):
            self.notes.append(f"{text.some(unfetched)} is only a Git LFS pointer: `git lfs pull`")
        if empty := copying.empty_submodules(repo):
            self.notes.append(
                f"the submodule {text.some(empty)} is empty: `git submodule update --init`"
            )
        self._built = self._built_folders()
        left = not options.install and unrun.left_behind(repo, [*self._kept, *self._built])
        if left:
            self.notes.append(
                f"neither side has {text.some(left)}, which is not in git; if your code uses it, "
                "see --install and --build"
            )

    def _own_homes(self, tree: Path) -> None:
        """Python writes beside the files that it imports, which may lie behind a link."""
        for home in self._homes:
            if (tree / home).is_dir():
                own_folder(tree, home)

    def _name(self, path: Path) -> Path | None:
        return copying.name_in(self.repo, path)

    def _kept_names(self, path: Path) -> list[Path]:
        """Its own, and that of what it leads to if it is a link."""
        name = self._name(self.options.here / path)
        if name is None or not name.parts or name.parts[0] == ".git":
            raise InputError(f"--keep takes a file or folder inside the repository, not {path}")
        if not (self.repo / name).exists():
            raise InputError(f"--keep {path}: there is no such file or folder")
        goal = self._name((self.repo / name).resolve()) if (self.repo / name).is_symlink() else None
        return [name, goal] if goal and goal.parts else [name]

    def _refuse_idle(self) -> None:
        brought = self._document.programs or any(map(self._name, self._named + self._listed))
        if not (self._own_lab or self._is_pytest or brought):
            raise InputError(
                "nothing in this repository would run; name its solvers with --plugin, or a "
                "pytest-benchmark file as the suite"
            )

    @property
    def build_command(self) -> str:
        return self.options.build or self._document.build

    def working_side(self) -> Side:
        return self._side("the working tree", git(self.repo, "rev-parse", "HEAD"), self.working, {})

    def commit_side(self, commit: str, folder: str, keep_suite: bool = False) -> Side:
        """Ask for it before the working tree's copy is built or run in."""
        name, tree = f"commit {commit[:10]}", self.working.with_name(folder)
        news = f"downloading the files of {name}, which this partial clone lacks"
        copying.export(self.repo, commit, tree, lambda: self.options.tell(news))
        if self._own_lab and not self._is_pytest and not (tree / _ENTRY_POINT).is_file():
            raise InputError(
                f"{name} has no {_ENTRY_POINT}, which runs its solvers; name a later one"
            )
        self._own_homes(tree)
        suite = self._suite and keep_suite and not self._is_pytest and self._name(self._suite)
        copying.overlay(self.working, tree, [*self._kept, *([suite] if suite else [])])
        copying.fill_lfs(self.repo, tree, self.working)
        copying.match_line_ends(tree, self.working)
        changed = copying.changed(tree, self.working)
        side = self._side(name, commit, tree, differences.former_names(tree, self.working, changed))
        return replace(side, edited=tuple(name for name in changed if name.suffix == ".py"))

    def _side(self, name: str, commit: str, tree: Path, former: dict[Path, Path]) -> Side:
        def placed(path: Path) -> Path:
            now = self._name(path)
            return path if now is None else tree / former.get(now, now)

        suite = str(placed(self._suite)) if self._suite else self.options.suite
        files = [placed(file) for file in self._named]
        for path in self.options.plugins:  # a commit's folder may hold files that have since gone
            with contextlib.suppress(InputError):
                files += plugins.find([placed(self.options.here / path)])
        listed = [placed(file) for file in self._listed]
        named = [*map(placed, self._document.plugins)]
        if self._suite and not self._is_pytest:
            with contextlib.suppress(InputError):  # else those that today's suite names
                own = suite_file.read(suite)
                listed, named = plugins.find(own.plugins), own.plugins
        files = list(dict.fromkeys(listed + files))
        by_name = {placed(self.options.here / path) for path in self.options.plugins}
        files.sort(key=lambda file: file not in by_name and file not in named)  # tasks come first
        own_folder(tree, (folder := placed(self.options.here)).relative_to(tree))
        return Side(
            name=name,
            repo=self.repo,
            tree=tree,
            folder=folder,
            suite=suite,
            plugins=tuple(str(file) for file in files if file.is_file()),
            python=self._python,
            arguments=self.options.arguments,
            own_lab=self._own_lab,
            for_counting=self.options.instructions,
            commit=commit,
            packages=self._packages,
            pins=pins.pins_of(tree, self._above, self._packages.markers),
            native=unrun.native_sources(tree),
            built=self._built,
        )

    def build(self, side: Side) -> Side:
        """The flag's command runs in the user's folder, and a suite's at the repository's top."""

        def run(command: str | list[str], folder: Path) -> None:
            variables = side.source.variables() | {"PWD": str(folder), "UV_NO_WRAP": "1"}
            if failure := built(command, str(folder), BUILD_SECONDS, variables):
                raise InputError(f"the build of {side.name} {side.tidied(failure)}")

        self._first = self._first or side
        if self.options.install:
            self.options.show(f"installing {side.name}", 0, None)
            side = installing.install(side, self._above, self._first, run)
        if self.build_command:
            self.options.show(f"building {side.name}", 0, None)
            run(self.build_command, side.folder if self.options.build else side.tree)
        return side

    def _built_folders(self) -> tuple[Path, ...]:
        if self.build_command:
            return (Path(),)
        made = [*(_BUILT_BY_THE_LAB if self._own_lab else ())]
        for table in self._document.programs:
            home, pattern = table.file.parent, str(table.values.get("folder", "."))
            folders = glob.glob(pattern, root_dir=home) if table.values.get("build") else []
            made += filter(None, (self._name(home / folder) for folder in folders))
        return tuple(made)

    def discard(self, tree: Path) -> None:
        for folder in (tree, *tree.parent.glob(f"{tree.name}.*")):
            shutil.rmtree(folder, ignore_errors=True)
