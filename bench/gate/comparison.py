"""Two sides that are ready to run, case by case: first what is exact, then time or instructions."""

from collections.abc import Collection
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..pytests.listing import nothing_in
from ..run import rivals
from ..worker.protocol import Message
from . import counted, exact
from .finding import Finding, identity_of, name_of
from .options import Options
from .side import Side, fresh_pair
from .timed import time_cases

_GONE = "it was removed or renamed; restore it, or accept that by checking against a later commit"


def compare(
    old: Side,
    new: Side,
    options: Options,
    notes: list[str],
    among: Collection[str] | None = None,  # the identities of the only cases wanted
    confirm: bool = True,
) -> list[Finding]:
    """The newer side's cases, then those that have gone."""
    with fresh_pair(old, new) as pool:
        now, before = new.cases(pool), old.cases(pool)
    if "refused" in now:
        raise InputError(new.fault(now["refused"]))
    if "refused" in before:
        is_there = Path(old.suite).exists()
        why = f" ({old.tidied(before['refused'])})" if is_there else ""
        notes.append(f"{old.name} has no such suite that loads{why}, so no case counts as removed")
    current, former = (_chosen(reply, options.only, among) for reply in (now, before))
    if not current and not former:
        raise _nothing_to_run(options, new, now["cases"])
    findings = [
        Finding(case, threshold=case.get("threshold") or options.threshold)
        for case in current.values()
    ]
    known = {identity_of(case) for case in before.get("cases", [])}
    for finding in findings:
        # Where the commit's suite does not load, its solvers may still run today's cases.
        finding.is_new = finding.identity not in known and ("cases" in before or old.is_pytest)
    exact.examine(findings, old, new, options)
    to_time = [f for f in findings if f.timed_seeds and f.verdict in (None, "slower", "larger")]
    if options.instructions:
        to_time = counted.count_cases(to_time, old, new, options.show)
    time_cases(to_time, old, new, options.show, confirm)
    for finding in findings:
        finding.note = new.fault(old.tidied(finding.note))
    still = {identity_of(case) for case in now["cases"]}
    return findings + [Finding(former[key], "removed", _GONE) for key in former if key not in still]


def _chosen(reply: Message, only: str | None, among: Collection[str] | None) -> dict[str, Message]:
    return {
        identity_of(case): case
        for case in reply.get("cases", [])
        if rivals.matches(only, name_of(case)) and (among is None or identity_of(case) in among)
    }


def _nothing_to_run(options: Options, new: Side, cases: list[Message]) -> InputError:
    if options.only and cases:
        return rivals.no_match(options.only, name_of(cases[0]))
    if new.is_pytest:
        return nothing_in(options.suite)
    return InputError(f"no case of {options.suite} runs a plug-in's solver; add one for its task")
