"""A pytest session that stays open inside a worker, so that a test can be run again and again.

Fixtures of a wider scope than the function are set up once. pytest has no public way to stop
between collecting and running, so this file, and no other, uses some of its private names.
"""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure, _prepareconfig

from solverlab.solvers.errors import InputError


class Session:
    """The tests under one path that use the `benchmark` fixture."""

    def __init__(self, path: str) -> None:
        self.errors: list[BaseException] = []  # of the latest test: set-up, call and teardown
        self.skipped = False
        self._uncollected: list[str] = []
        sys.meta_path.insert(0, _SiteFirst())
        sys.path.insert(0, os.getcwd())  # as under `python -m pytest`
        os.environ.pop("PYTEST_XDIST_WORKER", None)  # inherited, it would disable the fixture
        # A project's options may leave its benchmarks out of ordinary runs, or slow them down.
        flags = ["-s", "-m", "", "-k", "", "--tb=line"]
        flags += ["--no-cov"] if importlib.util.find_spec("pytest_cov") else []
        try:
            config = _prepareconfig([*flags, path], [self])
            config.option.benchmark_skip = False
            config.hook.pytest_configure.call_historic(kwargs={"config": config})
            self._session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=self._session)
            config.hook.pytest_collection(session=self._session)
        except (pytest.UsageError, ConftestImportFailure) as error:
            said = str(error).strip().rpartition("error: ")[2]
            raise InputError(f"pytest cannot load {Path(path).name}: {said}") from None
        if self._uncollected:
            raise InputError(f"pytest cannot load {self._uncollected[0]}")
        self.items = {
            _id_below(Path(path), item): item
            for item in self._session.items
            if "benchmark" in getattr(item, "fixturenames", ())
        }

    def run(self, item: pytest.Item) -> None:
        self.errors, self.skipped = [], False
        self._session._setupstate.teardown_exact(item)  # what only the test before it needed
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)

    def finish(self) -> None:
        self._session._setupstate.teardown_exact(None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        self.skipped |= report.skipped
        if report.failed:
            self.errors.append(call.excinfo.value if call.excinfo else Exception(report.longrepr))
        return report

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            cause = report.longreprtext.strip().splitlines()[-1].removeprefix("E ").strip()
            self._uncollected.append(f"{report.nodeid}: {cause}")


def _id_below(path: Path, item: pytest.Item) -> str:
    """A test's id without the path that was named, so that it outlasts a move of that."""
    inner = item.nodeid.partition("::")[2]
    is_below = path.is_dir() and item.path.is_relative_to(path)
    return f"{item.path.relative_to(path).as_posix()}::{inner}" if is_below else inner


class _SiteFirst:
    """Keeps what `check --build` installed ahead of the folders that pytest puts on the path."""

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        site = os.environ.get("SOLVERLAB_SITE")
        spec = importlib.machinery.PathFinder.find_spec(name, [site]) if site and not path else None
        return spec if spec and spec.origin else None
