from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from solverlab.bench.sampling import pool as pools
from solverlab.bench.sampling.source import Source


def test_idle_workers_make_way_and_reserved_and_busy_ones_do_not(monkeypatch):
    started = []

    def start(*_):
        started.append(worker := SimpleNamespace(closed=False))
        worker.close = worker.dismiss = lambda: setattr(worker, "closed", True)
        return worker

    monkeypatch.setattr(pools, "Worker", start)
    busy, *sources = (Source(copy=number) for number in range(100))
    with pools.WorkerPool() as pool, ThreadPoolExecutor(1) as other:
        other.submit(pool.start, busy).result()
        pool.reserve(sources[:1])
        for source in sources:
            pool.start(source)
            assert sum(not worker.closed for worker in started) <= pool.capacity
        assert pool.has(sources[0])
        assert pool.has(busy)
    assert all(worker.closed for worker in started)
