"""The whole check, from a suite and a ref to the findings."""

from ..run.rivals import matches
from . import copying, repository, unrun
from .finding import Checked
from .options import Options
from .pairing import compare
from .skipping import with_skipped
from .workspace import workspace


def check(options: Options, against: str | None = None) -> Checked:
    """Compare the working tree with a commit."""
    repo = repository.top_of(options.here)
    commit, branch = (
        repository.merge_base(repo)
        if against is None
        else (repository.commit_of(repo, against), "")
    )
    with workspace(repo, options) as space:
        old, new = space.commit_side(commit, "old"), space.working_side()
        changed = copying.changed(old.tree, new.tree)
        notes = space.notes
        is_code = (n.suffix in (".py", ".toml") or unrun.is_native(n) for n in changed)
        if not any(is_code) and not any((old.tree / name).exists() for name in changed):
            notes.append(
                f"the working tree is the same as {old.name}, so it was compared with itself; "
                "--against names another commit"
            )
        old, new = space.build(old), space.build(new)
        findings = compare(old, new, options, notes)
        findings = with_skipped(findings, new, options) if new.python else findings
    for finding in (each for each in findings if each.verdict in ("slower", "unsure")):
        finding.command = options.command("check", ["--against", commit[:10]], finding.name)
        finding.accepted = bool(finding.ratio) and any(
            matches(pattern, name)
            for pattern in options.accept
            for name in (finding.name, finding.title)
        )
    notes += (unbuilt := unrun.warnings(old, new))
    return Checked(
        commit, options.threshold, findings, notes, bool(unbuilt), options.instructions, branch
    )
