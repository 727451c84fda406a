"""The whole check, from a suite and a ref to the findings."""

from . import copying, differences, repository
from .finding import Checked
from .options import Options
from .pairing import compare
from .workspace import workspace


def check(options: Options, against: str | None = None) -> Checked:
    """Compare the working tree with a commit."""
    repo = repository.top_of(options.here)
    commit = repository.commit_of(repo, against)
    with workspace(repo, options) as space:
        old, new = space.commit_side(commit, "old"), space.working_side()
        changed = copying.changed(old.tree, new.tree)
        unbuilt = space.unbuilt(changed)
        notes = space.notes + [
            f"{name} differs from {old.name}, but both sides ran on the packages installed now"
            for name in differences.changed_pins(old.tree, new.tree)
        ]
        is_code = (n.suffix in (".py", ".toml") or differences.is_native(n) for n in changed)
        if not any(is_code) and not any((old.tree / name).exists() for name in changed):
            notes.append(
                f"the working tree is the same as {old.name}, so it was compared with itself; "
                "--against names another commit"
            )
        for side in (old, new):
            space.build(side)
        findings = compare(old, new, options, notes)
    notes += [unbuilt] if unbuilt else []
    return Checked(commit, options.threshold, findings, notes, bool(unbuilt), options.instructions)
