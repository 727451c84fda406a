"""Writing a proof of a value, and reading one for the checker. See docs/proofs.md."""
