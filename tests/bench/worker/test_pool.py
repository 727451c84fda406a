from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from solverlab.bench.worker.pool import WorkerPool


class Counted:
    """A source whose workers are only objects."""

    def __init__(self, started):
        self.started = started

    def start(self):
        worker = SimpleNamespace(closed=False)
        worker.close = worker.dismiss = lambda: setattr(worker, "closed", True)
        self.started.append(worker)
        return worker

    def load(self, worker):
        return {}


def test_idle_workers_make_way_and_reserved_and_busy_ones_do_not():
    started = []
    with WorkerPool() as pool, ThreadPoolExecutor(1) as other:
        other.submit(pool.load, busy := Counted(started)).result()
        pool.reserve([reserved := Counted(started)])
        for source in [reserved, *(Counted(started) for _ in range(100))]:
            pool.load(source)
            assert sum(not worker.closed for worker in started) <= pool.capacity
        assert pool.has(reserved)
        assert pool.has(busy)
    assert all(worker.closed for worker in started)
