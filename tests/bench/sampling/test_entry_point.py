"""What a later commit's check will ask of this commit's solvers."""

import contextlib

from solverlab.bench.sampling.client import Worker
from solverlab.bench.sampling.source import Source
from tests.bench.runs import write


def test_cases_and_samples(tmp_path):
    suite = write(tmp_path / "s.toml", '[[case]]\ntask="count"\nboard="3x4"\nsolvers="iterative"')
    asked = {"task": "count", "solver": "iterative", "params": {}, "keys": {"board": "3x4"}}
    asked |= {"time_limit": 10.0, "memory_bytes": 2**32}
    with contextlib.closing(Worker(Source())) as worker:
        assert worker.loaded() == {"solvers": []}
        [case] = worker.ask({"do": "cases", "suite": str(suite), "users_only": False})["cases"]
        assert case.items() >= {"instance": "3x4", "seeds": [0], "request": asked}.items()
        reply = worker.ask({"do": "sample", "seed": 0} | asked)
        assert (reply["status"], reply["answer"], reply["verified"]) == (
            "solved",
            "16",
            "published",
        )
        assert min(reply[key] for key in ("seconds", "cpu_seconds", "nodes", "iterations")) > 0
        assert worker.ask({"do": "sample", "seed": 0} | asked | {"solver": "newer"})["refused"]
        assert any(file.endswith("jit.py") for file in worker.ask({"do": "modules"})["files"])
