"""Workers that are pytest sessions: each runs the tests of a plan, once, and then ends.

Sessions are first run the way that measures best: side by side, with only the tests and the rounds
that are wanted. A test may not stand that. If it fails, and yet passes in a plain run, the way
changes: first to every test and every round, and then to one session at a time.
"""

import math
from collections.abc import Iterable, Sequence

from ..suite import DEFAULT_MEMORY_BYTES
from .client import Lost, Stuck, Worker
from .outcome import Message, Outcome
from .pool import WorkerPool
from .source import Source

CALL_SECONDS = 60.0  # the limit of one call of what a test measures
PATIENCE_SECONDS = 3.0  # a session that sleeps this long beside another may be waiting for it
NOT_PLAIN = "it passes in a plain run, but not while it is measured: "

Failures = dict[str, Outcome]  # by test


def request_for(test: str) -> Message:
    return {"test": test, "time_limit": CALL_SECONDS, "memory_bytes": DEFAULT_MEMORY_BYTES}


class Sessions:
    def __init__(self, pool: WorkerPool, apart: bool) -> None:
        self.pool, self.apart = pool, apart
        self._whole: set[str] = set()  # tests that failed until they had all their rounds
        self._order: dict[str, list[str]] = {}  # pytest's own, of each file or folder
        self._plain: dict[str, Failures] = {}
        self._plans: dict[Source, tuple[list[str], Worker | None]] = {}

    def listings(self, sources: Sequence[Source]) -> list[Message]:
        """For each, its benchmarks as `tests` and what cannot be collected as `errors`; or why it
        is `refused`."""
        replies = [] if self.apart else self._loaded_together(sources)
        if len(replies) < len(sources) or any(map(_fault, replies)):
            alone = [self._loaded_alone(source) for source in sources]
            self.apart |= [*map(_fault, alone)] != [*map(_fault, replies)]
            replies = alone
        for source, reply in zip(sources, replies, strict=True):
            running = [test for test in reply.get("tests", ()) if not test["left_out"]]
            self._order[source.tests] = [test["test"] for test in running]
            if not all(test["is_known"] for test in running):
                self._run_to_list(source, reply)
        return replies

    def _loaded_together(self, sources: Sequence[Source]) -> list[Message]:
        self.pool.patience = PATIENCE_SECONDS
        self.pool.reserve(sources)
        try:
            return [self.pool.start(source).loaded() for source in sources]
        except Stuck:
            return []

    def _loaded_alone(self, source: Source) -> Message:
        self.clear()
        reply = self.pool.start(source).loaded()
        self.pool.retire()
        return reply

    def _run_to_list(self, source: Source, reply: Message) -> None:
        """Only running a test tells whether it asks for the fixture late, or sets its group."""
        failures, groups = self.run_plainly(source)
        reply["tests"] = [
            test | {"group": groups.get(test["test"], test["group"])}
            for test in reply["tests"]
            if test["test"] in groups or (test["is_likely"] and test["test"] in failures)
            or (test["is_likely"] and test["left_out"])
        ]  # fmt: skip
        self._order[source.tests] = [t["test"] for t in reply["tests"] if not t["left_out"]]

    def clear(self) -> None:
        """End all sessions, so that the next one runs alone."""
        self.pool.retire()
        self.pool.patience = math.inf

    def in_order(self, source: Source, tests: Iterable[str]) -> list[str]:
        wanted = set(tests)
        return [test for test in self._order[source.tests] if test in wanted]

    def plan(self, source: Source, tests: list[str]) -> None:
        """These will be asked for, in this order."""
        self.pool.patience = math.inf if self.apart else PATIENCE_SECONDS
        if self._whole and tests == self.in_order(source, tests):
            failing = self._plain.get(source.tests, {}).keys() - set(tests)
            tests = [test for test in self._order[source.tests] if test not in failing]
        self._plans[source] = tests, None

    def sample(self, source: Source, request: Message) -> Outcome:
        worker, (tests, told) = self.pool.start(source), self._plans[source]
        if worker is not told and "refused" not in worker.loaded():
            rest = tests[tests.index(request["test"]) :] if told else tests  # after a crash
            worker.ask({"do": "plan", "tests": rest, "whole": [*self._whole]})
            self._plans[source] = tests, worker
        return self.pool.sample(source, request)

    def finish(self, source: Source) -> tuple[Failures, dict[str, str | None]]:
        """End a session. Only now is it known whether its asserts and teardowns held."""
        tests, worker = self._plans.pop(source)
        if worker is None or worker.closed:
            return {}, {}
        try:
            reply = worker.ask({"do": "finish"})
        except Lost as lost:
            ending = Outcome(status="error", message=f"as the session ended, {lost}")
            return dict.fromkeys(tests[-1:], ending), {}
        finally:
            self.pool.retire(source)
        return {test: Outcome(**said) for test, said in reply["failures"].items()}, reply["groups"]

    def run_plainly(
        self, source: Source, tests: list[str] | None = None
    ) -> tuple[Failures, dict[str, str | None]]:
        """Alone, with these or all its benchmarks, and all their rounds."""
        tests, whole = tests or self._order[source.tests], self._whole
        self.clear()
        self._plans[source], self._whole = (tests, None), set(tests)
        outcomes = {test: self.sample(source, request_for(test)) for test in tests}
        failures, groups = self.finish(source)
        self._whole = whole
        failures |= {test: each for test, each in outcomes.items() if each.status != "solved"}
        self._plain[source.tests] = failures
        return failures, groups

    def adapt(self, failed: Sequence[tuple[Source, str, Outcome]]) -> bool:
        """Change the way that sessions run, if these failures are of our making and there is a way
        left to try. Else their messages say so."""
        ours = []
        for source, test, outcome in failed:
            if outcome.status not in ("timeout", "memory") and not source.wrapper:
                if source.tests not in self._plain:
                    self.run_plainly(source)
                ours += [(test, outcome)] * (test not in self._plain[source.tests])
        if fresh := {test for test, _ in ours} - self._whole:
            self._whole |= fresh
            return True
        if ours and not self.apart:
            self.apart = True
            return True
        for _, outcome in ours:
            outcome.message = NOT_PLAIN + outcome.message
        return False


def _fault(listing: Message) -> bool:
    return bool(listing.get("refused") or listing["errors"])
