"""The target for pytest benchmarks: a real session, whose `benchmark` fixture takes our samples.

It stands in for pytest-benchmark and pytest-codspeed. Each test runs once, as under plain pytest,
and waits in the fixture for as long as its samples are asked for. The worker loads this file by its
path, in the user's Python, so it imports pytest and the standard library alone.

    load    path, arguments, top -> tests, errors
    plan    tests: those to run, in order; whole: those that must do all their rounds
    sample  test, and what `Stopwatch.sample` takes -> the fields of an `Outcome`
    finish  (runs the rest of the plan, and ends the session) -> failures, groups
"""

import contextlib
import gc
import importlib.machinery
import inspect
import io
import itertools
import math
import os
import re
import signal
import statistics
import sys
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..worker.main import Worker
    from ..worker.stopwatch import Sample

Message = dict[str, Any]
Laps = Generator[tuple[Any, Any, int], None, None]  # arguments, keyword arguments, and how often
Hook = Generator[None, Any, None]

FIXTURES = {"benchmark", "codspeed_benchmark", "benchmark_weave"}
MARKERS = ("benchmark", "codspeed_benchmark")
MOST_LAZY_ITEMS = 10**6  # a generator may be endless
FEWEST_ROUNDS = 5  # of pytest-benchmark, on which a test may count
_LAZY = {types.GeneratorType, map, filter, zip, enumerate, itertools.chain, itertools.starmap}
_PROJECT = os.getcwd()
_ASKS_LATE = re.compile(rb"getfixturevalue|lazy_?fixture")
_SETS_GROUP = re.compile(rb"\.group\s*=[^=]")

# The options and hooks of the two plug-ins. They are accepted, and none has any effect.
_OPTIONS: dict[object, str] = {
    0: "only skip disable enable disable-gc autosave save-data verbose quiet",
    "?": "warmup compare histogram netrc cprofile-dump",
    "+": "compare-fail",
    None: "min-time max-time min-rounds precision confidence timer calibration-precision "
    "warmup-iterations save json cprofile cprofile-loops cprofile-top storage sort group-by "
    "columns name time-unit",
}
_CODSPEED_OPTIONS = "mode warmup-time max-time max-rounds"
_HOOKS = (
    "scale_unit group_stats generate_json update_json generate_machine_info update_machine_info "
    "compare_machine_info generate_commit_info update_commit_info"
)
_HOOK_ARGUMENTS = (
    "config unit benchmarks best worst sort machine_info commit_info group_by include_data "
    "output_json benchmarksession compared_benchmark"
)
_OVERRIDES = {
    **dict.fromkeys(["benchmark_only", "benchmark_enable", "codspeed"], True),
    **dict.fromkeys(["benchmark_skip", "benchmark_disable", "distload", "usepdb"], False),
    **{"numprocesses": 0, "dist": "no", "tx": [], "timeout": 0.0, "no_cov": True},
    **{"xmlpath": None, "htmlpath": None, "log_file": os.devnull},  # the project's own reports stay
}


def serve(worker: "Worker", request: Message) -> None:
    sys.meta_path.insert(0, _SiteFirst())
    sys.path.insert(0, os.getcwd())  # as under `python -m pytest`
    os.environ.pop("PYTEST_XDIST_WORKER", None)
    session = Session(worker, request)
    # A project's options may leave its benchmarks out of ordinary runs.
    flags = ["-s", "-m", "", "-k", "", "--tb=line", "-o", "required_plugins="]
    flags += ["-p", "no:pytest_benchmark.plugin", "-p", "no:pytest_codspeed.plugin"]
    errors, sys.stderr = sys.stderr, session.complaints
    try:
        # Under these names pytest leaves the real ones out, and a conftest finds them.
        stand_ins: list[object] = [session, types.ModuleType("codspeed")]
        status = pytest.main([*flags, request["path"], *request["arguments"]], stand_ins)
    except BaseException as error:  # from a closing hook
        status = pytest.ExitCode.INTERNAL_ERROR
        session.complaints.write(f"\n{type(error).__name__}: {error}")
    sys.stderr = errors
    session.conclude(status)


class Session:
    __name__ = "benchmark"

    def __init__(self, worker: "Worker", request: Message) -> None:
        self.worker, self.request = worker, request  # the one that is yet to be answered
        self.complaints, self._stderr = io.StringIO(), sys.stderr
        self.test, self.whole = "", set[str]()
        self.groups: dict[str, str | None] = {}  # of the tests that have reached their benchmark
        self.fixture: Benchmark | None = None
        self._path, self._top = Path(request["path"]), request["top"]
        self._to_come: dict[str, pytest.Item] = {}
        self._failures: dict[str, Message] = {}
        self._errors: list[str] = []
        self._is_tidying = False
        signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        if not self._is_tidying:
            self._is_tidying = True
            raise KeyboardInterrupt

    # The conversation

    def answer(self, reply: Message) -> None:
        """Reply, and wait for a request that the session can serve by going on."""
        while True:
            self.worker.reply(reply)
            self.request = self.worker.receive()
            test = self.request.get("test")
            if test is None or test in self._to_come or (test == self.test and self.fixture):
                break
            reply = self._failures.get(test) or _failure("error", "this session does not have it")
        if not self.request:
            self._interrupt()

    def is_asked(self) -> bool:
        return self.request.get("test") == self.test

    def conclude(self, status: int) -> None:
        self._is_tidying, self.fixture = True, None
        said = self.complaints.getvalue().strip()
        cause = re.findall(r"(?m)(?:error: |ERROR: (?!usage)|^E +)(.*)", said) or said.splitlines()
        if self.request.get("do") == "load":
            why = [*self._errors, *cause[-1:], f"it ended with status {int(status)}"][0]
            return self.worker.reply({"refused": f"pytest cannot load {self._path.name}: {why}"})
        if self._to_come or (status and not self._failures and not self._errors):
            why = ": ".join(["the session did not end well", *cause[-1:]])
            for test in (self.test, *self._to_come):
                self._failures.setdefault(test, _failure("error", why))
        self._to_come.clear()
        if "test" in self.request:
            self.answer(self._failures[self.request["test"]])
        with contextlib.suppress(OSError):
            self.worker.reply({"failures": self._failures, "groups": self.groups})
        return None

    # Standing in

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        for count, names in _OPTIONS.items():
            form: Any = {"action": "store_true"} if count == 0 else {"nargs": count}
            for name in names.split():
                parser.addoption(f"--benchmark-{name}", **form)
        parser.addoption("--codspeed", action="store_true")
        for name in _CODSPEED_OPTIONS.split():
            parser.addoption(f"--codspeed-{name}")

    def pytest_addhooks(self, pluginmanager: pytest.PytestPluginManager) -> None:
        pluginmanager.add_hookspecs(_hook_specs())

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Hook:
        vars(early_config.known_args_namespace).update(_OVERRIDES, cov_source=[])
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Hook:
        vars(config.option).update(_OVERRIDES)
        for marker in MARKERS:
            config.addinivalue_line("markers", f"{marker}: a benchmark")
        yield

    @pytest.fixture
    def benchmark(self, request: pytest.FixtureRequest) -> Iterator["Benchmark"]:
        self.fixture = fixture = Benchmark(self, request.node)
        with fixture.woven:
            yield fixture

    @pytest.fixture
    def codspeed_benchmark(self, benchmark: "Benchmark") -> "Benchmark":
        return benchmark

    @pytest.fixture
    def benchmark_weave(self, benchmark: "Benchmark") -> Callable[..., None]:
        return benchmark.weave

    # Running

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            cause = report.longreprtext.strip().splitlines()[-1].removeprefix("E ").strip()
            self._errors.append(f"{report.nodeid}: {cause}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        sys.stderr = self._stderr
        code = _project_code(session.config.rootpath)
        asks_late, sets_group = bool(_ASKS_LATE.search(code)), bool(_SETS_GROUP.search(code))
        items, listed = {self._id(item): item for item in session.items}, []
        for test, item in items.items():
            names = set(getattr(item, "fixturenames", ()))
            is_certain = bool(names & FIXTURES or _marker(item))
            if is_certain or (asks_late and "request" in names):
                code_of = getattr(getattr(item, "function", None), "__code__", None)
                is_likely = is_certain or "benchmark" in getattr(code_of, "co_consts", ())
                facts = {"test": test, "is_known": is_certain and not sets_group}
                listed.append(facts | self._facts(item) | {"is_likely": is_likely})
        gc.collect()
        gc.freeze()  # so that a collection inside a sample walks the tests' objects alone
        self.answer({"tests": listed, "errors": self._errors})
        if self.request.get("do") == "plan":
            self._to_come = {test: items[test] for test in self.request["tests"] if test in items}
            self.whole = set(self.request["whole"])
            self.answer({})
        for test, item in list(self._to_come.items()):
            self.test = test
            del self._to_come[test]
            self._run(item, next(iter(self._to_come.values()), None), asks_late)
        self._is_tidying, sys.stderr = True, self.complaints
        return True

    def _run(self, item: pytest.Item, following: pytest.Item | None, asks_late: bool) -> None:
        runtest = item.runtest

        def run() -> None:
            is_whole = self.fixture is None and _marker(item)  # then the test is the benchmark
            if not is_whole or (asks_late and "request" in getattr(item, "fixturenames", ())):
                runtest()
            if is_whole and self.fixture is None:
                self.fixture = Benchmark(self, item)
                _time_test(item, runtest, self.fixture)
            if self.fixture:
                self.fixture.await_the_rest()

        item.runtest = run  # type: ignore[method-assign]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        self.fixture = None
        if self.test not in self.groups:
            self._failures.setdefault(self.test, _failure("unsupported", "it timed nothing"))
        if self.is_asked():
            self.answer(
                self._failures.get(self.test) or _failure("unsupported", "no round is left")
            )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self) -> Hook:
        before, self._is_tidying = self._is_tidying, True
        yield
        self._is_tidying = before

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Hook:
        report = (yield).get_result()
        error = call.excinfo.value if call.excinfo else Exception(report.longrepr)
        if hasattr(report, "wasxfail"):
            self._failures[self.test] = _failure("unsupported", "it is expected to fail")
        elif report.skipped:
            self._failures.setdefault(self.test, _failure("unsupported", f"it skips: {error}"))
        elif report.failed:
            status = (
                "wrong" if isinstance(error, AssertionError | pytest.fail.Exception) else "error"
            )
            status = "memory" if isinstance(error, MemoryError) else status
            when = "" if call.when == "call" else f"in its {call.when}, "
            self._failures.setdefault(self.test, _failure(status, when + _described(error, call)))

    # Listing

    def _id(self, item: pytest.Item) -> str:
        """A test's id without the path that was named, so that it outlasts a move of that."""
        inner = self._placeless(item.nodeid.partition("::")[2])
        return f"{os.path.relpath(item.path, self._path)}::{inner}"

    def _placeless(self, name: str) -> str:
        """A parameter may be a path, which must not differ between two copies of a project."""
        top = os.path.join(self._top, "")
        return name.replace(top, "").replace(top.encode("unicode_escape").decode(), "")

    def _facts(self, item: pytest.Item) -> Message:
        spec = getattr(item, "callspec", None)
        sizes = (
            v for v in (spec.params.values() if spec else ()) if type(v) is int and 0 < v < 2**53
        )
        return {
            "id": self._placeless(item.nodeid),
            "name": getattr(item, "originalname", item.name),
            "parameters": spec and self._placeless(spec.id),
            "size": next(sizes, None),  # against which a report draws its growth
            "group": _text(_marked_group(item)),
            "description": (inspect.getdoc(getattr(item, "function", "") or None) or "").split(
                "\n"
            )[0],
            "left_out": _why_left_out(item),
        }


class Benchmark:
    """The fixture."""

    enabled, disabled, skipped, has_error = True, False, False, False

    def __init__(self, session: Session, item: pytest.Item) -> None:
        spec = getattr(item, "callspec", None)
        self.name, self.fullname, self.group = item.name, item.nodeid, _marked_group(item)
        self.param, self.params = spec and spec.id, spec and spec.params
        self.extra_info: dict[str, Any] = {}
        self.stats: Stats | None = None
        self.woven = contextlib.ExitStack()
        self._session, self._stopwatch = session, session.worker.stopwatch
        self._awaitable: Coroutine[Any, Any, Any] | None = None
        self._call_seconds = math.inf

    def __call__(
        self, function_to_benchmark: Callable[..., Any], /, *args: Any, **kwargs: Any
    ) -> Any:
        return self._measure(function_to_benchmark, lambda: self._loops(args, kwargs))

    def pedantic(
        self,
        target: Callable[..., Any],
        args: Any = (),
        kwargs: Any = None,
        setup: Callable[[], Any] | None = None,
        teardown: Callable[..., Any] | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        """Never more rounds than the test asks for, since they may use up its input."""

        def laps() -> Laps:
            left = warmup_rounds + rounds
            spare = self._is_whole() and iterations > 1  # pytest-benchmark's call for the result

            def one_round(sample: "Sample", calls: int) -> Laps:
                with self._stopwatch.untimed() if setup else contextlib.nullcontext():
                    positional, named = (setup and setup()) or (args, kwargs or {})
                sample.start()
                yield positional, named, calls
                sample.stop(calls)
                if teardown:
                    with self._stopwatch.untimed():
                        teardown(*positional, **named)

            with contextlib.closing(self._samples(lambda: left > 0, lambda: left > 0)) as samples:
                for sample, _ in samples:
                    while left and sample.is_short():
                        yield from one_round(sample, iterations)
                        left -= 1
            if spare:
                yield args, kwargs or {}, 1

        return self._measure(target, laps)

    def weave(self, target: object, **options: object) -> None:
        import aspectlib

        def aspect(function: Callable[..., Any]) -> Callable[..., Any]:
            return lambda *args, **kwargs: self(function, *args, **kwargs)

        self.woven.callback(aspectlib.weave(target, aspect, **options).rollback)

    patch = weave

    def _is_whole(self) -> bool:
        return self._session.test in self._session.whole

    def _loops(self, args: Any, kwargs: Any) -> Laps:
        """A quick call is repeated within a lap, or reading the clocks would dilute it."""
        assert self.stats is not None
        data = self.stats.data
        with contextlib.closing(
            self._samples(lambda: True, lambda: len(data) < FEWEST_ROUNDS)
        ) as samples:
            for sample, request in samples:
                while sample.is_short():
                    fit = (sample.min_seconds - sample.seconds) / self._call_seconds
                    calls = request.get("calls") or 1 + int(max(0, fit))
                    sample.start()
                    yield args, kwargs, calls
                    sample.stop(calls)
                    self._call_seconds = max(sample.seconds / sample.calls, 1e-8)

    def _samples(
        self, can_go_on: Callable[[], bool], is_unfinished: Callable[[], bool]
    ) -> Generator[tuple["Sample", Message], None, None]:
        """One for each request, and any more that the test needs."""
        session, stats = self._session, self.stats
        assert stats is not None
        gc.collect()
        while can_go_on():
            is_asked = session.is_asked()
            if not (is_asked or not stats.data or (self._is_whole() and is_unfinished())):
                return
            request = session.request if is_asked else {}
            with self._stopwatch.sample(request) as sample:
                yield sample, request
            if not (stats.data and request.get("instrument")):
                stats.data.append(sample.seconds / sample.calls)
            session.groups[session.test] = _text(self.group)
            if is_asked:
                said = {"status": "solved", "verified": "certificate", "is_last": not can_go_on()}
                if (reading := sample.reading()).get("profile") is not None:
                    reading["profile"] += _unseen(self._target, reading)
                session.answer(reading | said)

    def _measure(self, target: Callable[..., Any], laps: Callable[[], Laps]) -> Any:
        if self.stats is not None:
            raise RuntimeError("the benchmark fixture can be used only once in a test")
        self.stats, self._target = Stats(), target
        if inspect.iscoroutinefunction(target) or inspect.isasyncgenfunction(target):
            self._awaitable = _awaited(target, laps())
            return self._awaitable
        value, is_lazy = None, None
        with contextlib.closing(laps()) as each:
            for args, kwargs, calls in each:
                value = None  # two huge results need not fit at once
                if is_lazy is False:
                    for _ in repeat(None, calls - 1):
                        target(*args, **kwargs)
                    value = target(*args, **kwargs)
                    continue
                for _ in repeat(None, calls):
                    if inspect.iscoroutine(value := target(*args, **kwargs)):
                        value.close()  # only now is it known that the target must be awaited
                        self._awaitable = _awaited(target, laps())
                        return self._awaitable
                    if is_lazy := type(value) in _LAZY:
                        value = _worked_out(value)
        return value

    def await_the_rest(self) -> None:
        """An async target runs in the test's own loop if the test awaits it, and else now."""
        if self._awaitable and inspect.getcoroutinestate(self._awaitable) == inspect.CORO_CREATED:
            import asyncio

            with contextlib.closing(asyncio.new_event_loop()) as loop:
                loop.run_until_complete(self._awaitable)


async def _awaited(target: Callable[..., Any], laps: Laps) -> Any:
    value = None
    with contextlib.closing(laps):
        for args, kwargs, calls in laps:
            for _ in repeat(None, calls):
                if inspect.isasyncgen(value := target(*args, **kwargs)):
                    value = [item async for item in value]
                else:
                    value = await value
    return value


def _unseen(target: Any, reading: Message) -> list[tuple[str, str, None, float]]:
    """A profiler does not see into every compiled target, such as one of Cython's."""
    if any(seconds > reading["seconds"] / 20 for *_, seconds in reading["profile"]):
        return []
    file = getattr(inspect.getmodule(target), "__file__", "")
    return [
        (getattr(target, "__qualname__", type(target).__name__), file, None, reading["seconds"])
    ]


def _worked_out(lazy: Iterator[Any]) -> Iterator[Any]:
    """The same items, with the work of making them done now."""
    items = list(itertools.islice(lazy, MOST_LAZY_ITEMS))
    return (item for part in (items, lazy) for item in part)


def _time_test(item: pytest.Item, runtest: Callable[[], None], benchmark: Benchmark) -> None:
    """A plain function is timed without pytest's own work around each call."""
    if type(item) is not pytest.Function or inspect.iscoroutinefunction(function := item.obj):
        return benchmark(runtest)
    item.obj = lambda **fixtures: benchmark(function, **fixtures)
    return runtest()


class Stats:
    """Both `benchmark.stats` and its own `stats`: the seconds of one call in each sample."""

    def __init__(self) -> None:
        self.data: list[float] = []
        self.stats = self

    def as_dict(self, **_: object) -> dict[str, Any]:
        data = sorted(self.data) or [math.nan]
        mean, q1, q3 = statistics.fmean(data), data[len(data) // 4], data[len(data) * 3 // 4]
        return {
            **{"min": data[0], "max": data[-1], "mean": mean, "median": statistics.median(data)},
            **{"stddev": statistics.stdev(data) if data[1:] else 0.0, "total": sum(data)},
            **{"q1": q1, "q3": q3, "iqr": q3 - q1, "ops": 1 / mean, "sorted_data": data},
            **{"rounds": len(self.data), "iterations": 1, "data": self.data},
        }

    def get(self, name: str, default: object = None) -> Any:
        return self.as_dict().get(name, default)

    def __getitem__(self, name: str) -> Any:
        return self.as_dict()[name]

    def __getattr__(self, name: str) -> Any:
        if (value := self.get(name)) is None:
            raise AttributeError(name)
        return value


def _hook_specs() -> types.ModuleType:
    def spec(*_: object) -> None:
        """Never called. Its signature admits the arguments of any of these hooks."""

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    vars(spec)["__signature__"] = inspect.Signature(
        [inspect.Parameter(name, kind) for name in _HOOK_ARGUMENTS.split()]
    )
    specs = types.ModuleType("specs")
    vars(specs).update(
        {f"pytest_benchmark_{name}": pytest.hookspec(spec) for name in _HOOKS.split()}
    )
    return specs


def _failure(status: str, message: str) -> Message:
    return {"status": status, "message": message}


def _described(error: BaseException, call: pytest.CallInfo[None]) -> str:
    """In one line, with the last place in the project that it passed."""
    said = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    for entry in reversed(call.excinfo.traceback if call.excinfo else []):
        if "site-packages" not in (file := str(entry.path)) and file.startswith(_PROJECT):
            return f"{said} ({os.path.basename(file)}, line {entry.lineno + 1})"
    return said


def _marker(item: pytest.Item) -> pytest.Mark | None:
    return next(filter(None, map(item.get_closest_marker, MARKERS)), None)


def _marked_group(item: pytest.Item) -> object:
    return marker.kwargs.get("group") if (marker := _marker(item)) else None


def _text(group: object) -> str | None:
    return None if group is None else str(group)


def _why_left_out(item: pytest.Item) -> str:
    """By its marks alone: nothing of the test is run."""
    for mark in item.iter_markers("xfail"):
        conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args
        if not conditions or any(each and not isinstance(each, str) for each in conditions):
            return "it is expected to fail"
    try:
        item.config.pluginmanager.get_plugin("skipping").pytest_runtest_setup(item)  # type: ignore[union-attr]
    except (pytest.skip.Exception, pytest.xfail.Exception) as reason:
        return f"it skips: {reason}"
    except (Exception, pytest.fail.Exception):
        pass  # running it will tell
    return ""


def _project_code(top: Path) -> bytes:
    """Of the modules that collecting has imported from the project."""
    files = {getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]}
    own = (
        f for f in files if isinstance(f, str) and f.endswith(".py") and "site-packages" not in f
    )
    homes = str(top), _PROJECT
    return b"".join(Path(f).read_bytes() for f in own if f.startswith(homes) and os.path.isfile(f))


class _SiteFirst:
    """Keeps what `check --build` installed ahead of the folders that pytest puts on the path."""

    site = os.environ.get("SOLVERLAB_SITE")

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        finder = importlib.machinery.PathFinder
        spec = finder.find_spec(name, [self.site]) if self.site and not path else None
        return spec if spec and spec.origin else None
