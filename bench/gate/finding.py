"""What the check has found about one case, and about all of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .. import text
from ..sampling.outcome import Message
from .options import DEFAULT_THRESHOLD

FAILING = ("slower", "larger", "broken", "removed")
HARMLESS = 0.10  # doubt that rules out this much, or twice the threshold, blocks nothing


def rules_out_harm(high: float | None, threshold: float) -> bool:
    return high is not None and high <= 1 + max(HARMLESS, 2 * threshold)


class Growth(NamedTuple):
    """A function's own time in one call of a case."""

    function: str
    file: str
    line: int | None  # none for compiled code
    old_seconds: float
    new_seconds: float


@dataclass(eq=False)
class Finding:
    case: Message  # as the `cases` request describes it
    verdict: str | None = None  # None while it is open
    note: str = ""
    threshold: float = DEFAULT_THRESHOLD
    old_seconds: float | None = None  # of one call on each seed
    new_seconds: float | None = None
    old_nodes: int | None = None
    new_nodes: int | None = None
    ratio: float | None = None  # new ÷ old, of time or of instructions, with its interval
    low: float | None = None
    high: float | None = None
    memory_ratio: float | None = None
    memory_moved: bool = False  # by enough to be worth a look
    why: list[Growth] = field(default_factory=list)  # it is slower
    command: str = ""  # that repeats it alone
    accepted: bool = False  # the user allows it to be slower

    @property
    def name(self) -> str:
        return name_of(self.case)

    @property
    def title(self) -> str:
        """The name, or a test's id where that says it all."""
        is_id = "test" in self.case and "::" in self.case["instance"]
        return self.case["instance"] if is_id else self.name

    @property
    def identity(self) -> str:
        return identity_of(self.case)

    @property
    def is_unjudged(self) -> bool:
        return self.verdict == "unsure" and not rules_out_harm(self.high, self.threshold)

    @property
    def node_ratio(self) -> float | None:
        return self.new_nodes / self.old_nodes if self.old_nodes and self.new_nodes else None

    def decide(self, verdict: str, note: str = "") -> None:
        """The first verdict stands, so what is exact outranks a time."""
        if self.verdict is None:
            self.verdict = verdict
            self.note = "; ".join(filter(None, (note, self.note)))

    def remark(self, note: str) -> None:
        self.note = "; ".join(filter(None, (self.note, note)))


def name_of(case: Message) -> str:
    return f"{case['task']}/{case['instance']}/{case['solver']}"


def identity_of(case: Message) -> str:
    """What makes it the same case on both sides. A test may change its file's name or its group."""
    return case.get("test") or name_of(case)


@dataclass(frozen=True)
class Checked:
    commit: str
    threshold: float
    findings: list[Finding]
    notes: list[str]
    unbuilt: bool = False  # native sources changed, and nothing built them
    instructions: bool = False
    branch: str = ""  # the default one, if the commit is its merge base

    def count(self, *verdicts: str) -> int:
        """Of the cases that are not accepted."""
        return sum(each.verdict in verdicts and not each.accepted for each in self.findings)

    def status(self, strict: bool) -> int:
        """0 for a pass, 1 for a failure, and 2 where something could not be judged."""
        if not self.count(*FAILING) and self._unjudged():
            return 2
        return int(self.failure(strict) is not None)

    def failure(self, strict: bool) -> str | None:
        """Why the check does not pass, or None when it does."""
        if self.count(*FAILING):
            return ", ".join(f"{self.count(v)} {v}" for v in FAILING if self.count(v))
        if unjudged := self._unjudged():
            return unjudged
        if strict and self.count("unsure"):
            return f"{self.count('unsure')} unsure, which --strict does not allow"
        if strict and self.unbuilt:
            return "native sources changed and no --build is given, which --strict does not allow"
        return None

    def _unjudged(self) -> str | None:
        if self.count("added") == len(self.findings):
            return (
                "every case is new, so nothing was compared; name the new benchmark, suite or "
                "plug-in with --keep to run it on the commit's code too"
            )
        if not (
            open_ := [
                finding for finding in self.findings if finding.is_unjudged and not finding.accepted
            ]
        ):
            return None
        names = text.some([finding.title for finding in open_])
        if open_[0].ratio is None:
            return f"{names} could not be judged: {open_[0].note}"
        return (
            f"{names} could not be judged; try a quieter machine, a larger --threshold or "
            "--instructions"
        )
