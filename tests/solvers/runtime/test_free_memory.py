import pytest

from solverlab.solvers.runtime import free_memory
from tests.bench.runs import write

MIB = 2**20
V2 = "0::/slurm/job/step", "", "memory.max", "memory.current", "", "max"
V1 = (
    "5:cpu:/other\n4:memory:/slurm/job/step",
    "memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    "total_",
    str(2**63 - 4096),
)


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_limit_on_a_group_above_holds_less_what_the_group_uses(tmp_path, monkeypatch, version):
    membership, mount, limit, use, prefix, unlimited = version
    job = tmp_path / mount / "slurm/job"
    write(job / "step" / limit, unlimited)
    write(job / limit, str(50 * MIB))
    write(job / use, str(40 * MIB))
    write(job / "memory.stat", f"anon 1\n{prefix}inactive_file {10 * MIB}\n")
    monkeypatch.setattr(free_memory, "_CGROUP", tmp_path)
    monkeypatch.setattr(free_memory, "_MEMBERSHIP", write(tmp_path / "own", membership))
    assert free_memory.free_bytes() == 17 * MIB
