"""Recording a solve step by step, for `--trace` and the playground. The player is in `_play`."""
