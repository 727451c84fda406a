"""Inside a worker: a suite's cases, as that side's own code and files define them."""
