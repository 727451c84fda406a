"""The regression check: the working tree beside a git commit, in one job. See docs/gate.md."""
