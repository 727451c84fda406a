"""From a repository to sides that are ready to run: copied, completed and built."""

import contextlib
import glob
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins, pytests, suite_file, text
from ..programs.process import built
from ..scratch import own_folder, scratch_folder
from ..suite_file import Document
from . import callgrind, copying, differences
from .options import Options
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
            self._python = pytests.interpreter(here / options.suite, options.python)
            self.notes.append(f"the benchmarks ran in {self._python}")
        else:
            pytests.refuse_options(options.python, options.arguments)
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
        self._own_homes(self.working)
        ignored = [n for n in named if (repo / n).exists() and not (self.working / n).exists()]
        copying.overlay(repo, self.working, ignored + self._kept)
        if unfetched := copying.fill_lfs(repo, self.working, self.working):
            self.notes.append(f"{text.some(unfetched)} is only a Git LFS pointer: `git lfs pull`")
        if empty := copying.empty_submodules(repo):
            self.notes.append(
                f"the submodule {text.some(empty)} is empty: `git submodule update --init`"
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
        return self._side("the working tree", self.working, {})

    def commit_side(self, commit: str, folder: str, keep_suite: bool = False) -> Side:
        """Ask for it before the working tree's copy is built or run in."""
        name, tree = f"commit {commit[:10]}", self.working.with_name(folder)
        copying.export(self.repo, commit, tree)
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
        side = self._side(name, tree, differences.former_names(tree, self.working, changed))
        return replace(side, edited=tuple(name for name in changed if name.suffix == ".py"))

    def _side(self, name: str, tree: Path, former: dict[Path, Path]) -> Side:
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
        )

    def build(self, side: Side) -> None:
        """The flag's command runs in the user's folder, and a suite's at the repository's top."""
        if not self.build_command:
            return
        self.options.show(f"building {side.name}", 0, None)
        folder = str(side.folder if self.options.build else side.tree)
        variables = side.source.variables() | {"PWD": folder}
        if failure := built(self.build_command, folder, BUILD_SECONDS, variables):
            raise InputError(f"the build of {side.name} {side.tidied(failure)}")

    def unbuilt(self, changed: set[Path]) -> str | None:
        """A warning, if native sources changed and nothing builds them. It may be a refusal."""
        if self.build_command:
            return None
        made = [*(_BUILT_BY_THE_LAB if self._own_lab else ())]
        for table in self._document.programs:
            home, pattern = table.file.parent, str(table.values.get("folder", "."))
            folders = glob.glob(pattern, root_dir=home) if table.values.get("build") else []
            made += filter(None, (self._name(home / folder) for folder in folders))
        sources = [name for name in changed if differences.is_native(name)]
        sources = [name for name in sources if not any(map(name.is_relative_to, made))]
        libraries = differences.left_behind(self.repo, [*self._kept, *made])
        if sources:
            return differences.unbuilt(sources, libraries)
        note = libraries and f"neither side has {text.some(libraries)}, which is not in git"
        if note and (note := f"{note}; if your code uses it, see --build") not in self.notes:
            self.notes.append(note)
        return None

    def discard(self, side: Side) -> None:
        for folder in (side.tree, *side.tree.parent.glob(f"{side.tree.name}.*")):
            shutil.rmtree(folder, ignore_errors=True)
