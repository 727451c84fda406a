"""What the check has found about one case, and about all of them."""

from dataclasses import dataclass, field

from ..worker.protocol import Message

FAILING = ("slower", "broken", "removed")


@dataclass(eq=False)
class Finding:
    case: Message  # as the `cases` request describes it
    verdict: str | None = None  # None while it is open
    note: str = ""
    timed_seeds: list[int] = field(default_factory=list)  # those that both sides finish
    old_nodes: int | None = None
    new_nodes: int | None = None
    ratio: float | None = None  # new time ÷ old time, with its interval
    low: float | None = None
    high: float | None = None
    sampling_seconds: float = 0.0  # CPU time in the samples of both sides

    @property
    def name(self) -> str:
        return name_of(self.case)

    def decide(self, verdict: str, note: str = "") -> None:
        """The first verdict stands, so the exact layer outranks the timed one."""
        if self.verdict is None:
            self.verdict, self.note = verdict, note


def name_of(case: Message) -> str:
    return f"{case['task']}/{case['instance']}/{case['solver']}"


@dataclass(frozen=True)
class Checked:
    commit: str
    threshold: float
    findings: list[Finding]
    notes: list[str]

    def count(self, *verdicts: str) -> int:
        return sum(finding.verdict in verdicts for finding in self.findings)

    def failure(self, strict: bool) -> str | None:
        """Why the check fails, or None when it passes."""
        if self.count(*FAILING):
            return ", ".join(f"{self.count(v)} {v}" for v in FAILING if self.count(v))
        if self.count("added") == len(self.findings):
            return (
                "every case is new, so nothing was compared; commit them, then check against that"
            )
        if not self.count("same", "faster"):
            return "no case could be judged; try a quieter machine or a larger --threshold"
        if strict and self.count("unsure"):
            return f"{self.count('unsure')} unsure, which --strict does not allow"
        return None
