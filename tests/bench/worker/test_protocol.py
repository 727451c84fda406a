"""Version 1 of the workers' protocol, spelt out: later checks will ask this of this commit."""

import contextlib

from solverlab.bench.worker.client import Worker
from tests.bench.runs import write


def test_version_one(tmp_path):
    suite = write(tmp_path / "s.toml", '[[case]]\ntask="count"\nboard="3x4"\nsolvers="iterative"')
    asked = {"task": "count", "solver": "iterative", "keys": {"board": "3x4"}}
    asked |= {"time_limit": 10.0, "memory_bytes": 2**32}
    with contextlib.closing(Worker()) as worker:
        assert worker.ask({"do": "load", "plugins": []}) == {"protocol": 1, "solvers": []}
        [case] = worker.ask({"do": "cases", "suite": str(suite)})["cases"]
        assert case.items() >= (asked | {"instance": "3x4", "seeds": [0]}).items()
        reply = worker.ask({"do": "solve", "seed": 0, "from_the_future": 1} | asked)
        assert (
            reply.items() >= {"status": "solved", "answer": "16", "verified": "published"}.items()
        )
        assert min(reply[key] for key in ("seconds", "cpu_seconds", "nodes", "iterations")) > 0
        assert worker.ask({"do": "solve", "seed": 0} | asked | {"solver": "newer"})["refused"]
        assert any(file.endswith("jit.py") for file in worker.ask({"do": "modules"})["files"])
