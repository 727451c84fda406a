"""The target for solvers and programs: build the input, time a batch of solves, check each answer.

In Solverlab's own repository a check's worker runs this module of each commit. So keep `serve`, the
requests `cases` and `sample`, and what they use of the worker, as they are.

    load     plugins, task_files, no_tasks, peers, pickled, and work to do `before` -> solvers
    cases    suite, users_only -> cases
    sample   task, keys, seed, time_limit, memory_bytes, solver and params or else program,
             picture (the seed whose answer is drawn), and what `Stopwatch.sample` takes;
             for a task with a cost, offers (a folder for them) and killed (why the solve that
             left them there was, so that they are only judged) -> the fields of an `Outcome`
    call     work -> result: both packed, so only within one installation
"""

import base64
import contextlib
import functools
import gc
import json
import pickle
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, TaskError, describe
from solverlab.solvers.interface import ANSWERED, Result, Solver, course_of, with_offers
from solverlab.solvers.judge import judge
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget, offers_of
from solverlab.solvers.runtime.offers import frozen, kept_in

from .. import peers, plugins

if TYPE_CHECKING:
    from ..worker.main import Worker
    from ..worker.stopwatch import Sample, Stopwatch

Message = dict[str, Any]
Lap = Callable[[Any, Budget, int, "Sample"], Result]  # one solve of a problem, with a seed

OFFERS = "offers"  # their file, in their folder
MOST_ANSWERS = 32  # different ones in a batch, since each must be checked


def serve(worker: "Worker", request: Message) -> None:
    sys.set_int_max_str_digits(0)
    clock.adopt(worker.stopwatch.clock)
    handlers: dict[str, Callable[[Message, Stopwatch], Message]] = {
        "load": _load,
        "sample": _sample,
        "call": lambda asked, stopwatch: {"result": pack(unpack(asked["work"])(stopwatch))},
        "cases": lambda asked, _: pkgutil.resolve_name("solverlab.bench.gate.cases:cases")(asked),
    }
    while request:
        try:
            reply = handlers[request["do"]](request, worker.stopwatch)
        except Exception as error:
            reply = {"refused": describe(error)}
        worker.reply(reply)
        request = worker.receive()


def pack(value: object) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


def unpack(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def _load(request: Message, stopwatch: "Stopwatch") -> Message:
    if before := request.get("before"):
        unpack(before)(stopwatch)
    if request["peers"]:
        peers.load()
    path, packed = unpack(request["pickled"]) if request["pickled"] else ([], None)
    sys.path[:0] = [entry for entry in path if entry not in sys.path]
    for file in request["task_files"]:
        with stopwatch.timed():
            plugins.load(Path(file))
    for definition in pickle.loads(packed) if packed else ():
        registry.add(definition)
    files, owners = [*map(Path, request["plugins"])], dict[tuple[str, str], Path | None]()
    for plugin in files:
        with stopwatch.timed():
            plugins.load(plugin, not request["no_tasks"])
        for solver in (each for each in registry.outsiders() if each.plugin in files):
            if owners.setdefault((solver.task, solver.name), solver.plugin) != solver.plugin:
                raise InputError(f"two plug-ins have a {solver.task} solver {solver.name!r}")
    found = [solver for solver in registry.outsiders() if not peers.is_peer(solver)]
    for solver in found:  # now, while other workers start too, and not in its turn
        with contextlib.suppress(InputError):
            registry.task_named(solver.task)
    gc.freeze()  # so that a collection inside a sample walks the solver's objects alone
    told = ("task", "name", "description", "unit")
    return {"solvers": [{key: getattr(solver, key) for key in told} for solver in found]}


def _sample(request: Message, stopwatch: "Stopwatch") -> Message:
    lap: Lap
    plugin, extras = None, dict[str, Any]()
    if "program" in request:
        from .programs import runner_of

        runner = runner_of(json.dumps(request["program"]), stopwatch)
        lap, extras = functools.partial(runner.lap, request), runner.extras
    else:
        if peers.library_of(request["solver"]):
            peers.load()
        solver = registry.solver_named(request["task"], request["solver"])
        solver = solver.with_params(request["params"]) if request["params"] else solver
        plugin, lap = solver.plugin, _lap_of(solver, request, extras)
    question = request["task"], json.dumps(request["keys"])
    _problem(*question)  # a refusal is no crash
    try:
        varies = {"input_varies": _input_varies(*question)} if "offers" in request else {}
        problem = _prepared(*question, request["seed"])
        take = _salvaged if "killed" in request else functools.partial(_batch, lap)
        return take(problem, request, stopwatch) | extras | varies
    except MemoryError as error:
        return {"status": "memory", "message": str(error) or "out of memory"}
    except TaskError as error:
        return {"status": "error", "message": str(error)}
    except BaseException as error:  # SystemExit too: a solver may call exit()
        return {"status": "error", "message": describe(error, plugin)}


@functools.lru_cache(maxsize=1)
def _problem(task: str, keys: str) -> Any:
    return registry.task_named(task).from_keys(json.loads(keys))


@functools.lru_cache(maxsize=1)
def _prepared(task: str, keys: str, seed: int) -> Any:
    return registry.task_named(task).prepare(_problem(task, keys), seed)


@functools.lru_cache(maxsize=1)
def _input_varies(task: str, keys: str) -> bool:
    """A `prepare` may only read a file."""
    prepare, problem = registry.task_named(task).prepare, _problem(task, keys)
    with contextlib.suppress(Exception):
        first = frozen(prepare(problem, 0))
        return any(frozen(prepare(problem, seed)) != first for seed in (1, 2))
    return True


def _lap_of(solver: Solver, request: Message, extras: Message) -> Lap:
    own_copy, bare = solver.own_copy, replace(solver, own_copy=None)

    def lap(problem: Any, budget: Budget, seed: int, sample: "Sample") -> Result:
        given = own_copy(problem) if own_copy else problem
        sample.start()
        result = bare.solve(given, budget, seed)
        sample.stop(seconds=result.seconds)  # without looking through the answer for lazy parts
        return result

    def watched_lap(*arguments: Any) -> Result:
        with _noting_calls() as called:
            result = lap(*arguments)
        ours = (each.function for each in registry.registered() if each.built_in)
        extras["calls_lab"] = any(getattr(each, "__code__", None) in called for each in ours)
        return result

    is_users = not (solver.built_in or peers.is_peer(solver))
    return watched_lap if is_users and request.get("instrument") == "resident" else lap


@contextlib.contextmanager
def _noting_calls() -> Iterator[set[CodeType]]:
    """The lab's functions that run."""
    called: set[CodeType] = set()

    def on_call(frame: FrameType, *_: object) -> None:
        if str(frame.f_globals.get("__name__")).startswith("solverlab.solvers."):
            called.add(frame.f_code)

    before = sys.gettrace()
    threading.settrace(on_call)
    sys.settrace(on_call)
    try:
        yield called
    finally:
        sys.settrace(before)
        threading.settrace(before)


def _batch(lap: Lap, problem: Any, request: Message, stopwatch: "Stopwatch") -> Message:
    """Solve at least once, and again until the sample is long enough: the batch fits itself."""
    gc.collect()  # no solve pays for what was left before it
    # Under valgrind the watchdog's thread would be counted; the parent keeps the limit.
    seconds = None if request.get("instrument") == "counted" else request["time_limit"]
    budget, earlier = Budget(seconds, request["memory_bytes"]), dict[object, bytes | Result]()
    offers = offers_of(budget, Path(request["offers"], OFFERS)) if "offers" in request else None
    with budget:  # starts the watchdog's thread, whose CPU time is not the solver's
        pass
    with contextlib.ExitStack() as stack:
        stack.callback(offers.close if offers else lambda: None)
        sample = stack.enter_context(stopwatch.sample(request))
        while True:
            result = None  # two huge answers need not fit at once
            result = lap(problem, budget, request["seed"], sample)
            is_over = not sample.is_short() or len(earlier) >= MOST_ANSWERS
            if is_over or budget.expired or result.status not in ANSWERED:
                break
            _keep(result, earlier)
    reply: Message = sample.reading()
    reply |= {"status": result.status, "message": str(result.message)}
    if not request.get("instrument"):
        with stopwatch.checking():
            reply |= _judged(problem, _different(earlier, result), request)
        reply |= _of_course(problem, result, request, reply["seconds"])
    if not sample.min_seconds:  # what a first solve imported and compiled need not be walked again
        del result
        gc.collect()
        gc.freeze()
    return reply


def _salvaged(problem: Any, request: Message, stopwatch: "Stopwatch") -> Message:
    """What a solve had offered when its worker was killed."""
    offers = kept_in(Path(request["offers"], OFFERS).read_bytes())
    with stopwatch.checking():
        if "program" in request:
            from .programs import printed

            offers = printed(problem, Path(request["offers"]), offers)
        result = Result("timeout", message=request["killed"], seconds=request["time_limit"])
        reply = _judged(problem, [with_offers(result, offers, at_limit=True)], request)
    return reply | _of_course(problem, result, request, result.seconds)


def _of_course(problem: Any, result: Result, request: Message, seconds: float) -> Message:
    """The time of a solve that was stopped is its limit, however long the stopping took."""
    if not (course := course_of(result)).curve:
        return {}
    seconds = request["time_limit"] if course.at_limit else seconds
    reply: Message = {"curve": [(min(at, seconds), cost) for at, cost in course.curve]}
    with contextlib.suppress(RecursionError):
        reply["full_answer"] = json.dumps(registry.task_of(problem).plain(result.answer))
    if course.at_limit:
        reply |= {"at_limit": True, "seconds": seconds, "cpu_seconds": seconds}
    return reply


def _keep(result: Result, earlier: dict[object, bytes | Result]) -> None:
    """A pickle tells equal answers, and holds one still that the next solve would overwrite."""
    try:
        pickled = pickle.dumps((result.status, result.answer), pickle.HIGHEST_PROTOCOL)
    except Exception:
        earlier[len(earlier)] = result
    else:
        earlier[pickled] = pickled


def _different(earlier: dict[object, bytes | Result], last: Result) -> Iterator[Result]:
    """Every different result of a batch, with the last one last."""
    if earlier:
        _keep(last, known := dict[object, bytes | Result]())
        if last.status in ANSWERED and isinstance(pickled := known.popitem()[1], bytes):
            earlier.pop(pickled, None)
    for kept in earlier.values():
        try:
            yield Result(*pickle.loads(kept)) if isinstance(kept, bytes) else kept
        except Exception:  # not every class that can be pickled can be read back
            continue
    yield last


def _judged(problem: Any, results: Iterable[Result], request: Message) -> Message:
    """The first fault stands for the batch; without one, its last answer does."""
    task, unchecked, reply = registry.task_of(problem), set(), {}
    for result in results:
        if isinstance(result.figures, dict):  # only the task's own cost ranks
            result.figures = {
                "solver_" * (k in ("cost", "best_known")) + str(k): v
                for k, v in result.figures.items()
            }
        judge(problem, result)
        told = ("status", "message", "nodes", "verified", "figures")
        reply = {name: getattr(result, name) for name in told}
        reply["answer"] = task.summary(result.answer) if result.status == "solved" else ""
        if result.status not in ANSWERED:
            return reply
        if result.verified == "none" and "cost" not in result.figures:
            unchecked.add(reply["answer"] or result.status)
    if len(unchecked) > 1:
        message = f"it answers both {' and '.join(sorted(unchecked)[:2])} to one question"
        return reply | {"status": "wrong", "answer": "", "message": message}
    if result.status == "solved" and result.verified == "none":
        reply["follow_up"] = task.follow_up(problem, result.answer)
    if result.status == "solved" and request.get("picture") == request["seed"]:
        reply["picture"] = task.picture(problem, result.answer)
    return reply
