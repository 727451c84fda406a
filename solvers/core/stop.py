"""The stop flag, through which time limits and Ctrl-C reach a running kernel."""

from typing import Any

from .jit import intrinsic, jit
from .types import I64s

Flag = I64s
POLL_MASK = 65_535


@intrinsic
def _atomic_load(builder: Any, flag: Flag) -> int:
    return builder.load_atomic(builder.extract_value(flag, 0), "monotonic", 8)


@jit
def stopped(flag: Flag) -> bool:
    """Has the budget run out? A plain read would be hoisted out of the loop and never see it."""
    return _atomic_load(flag) != 0


@jit
def poll(flag: Flag, nodes: int) -> bool:
    """`stopped`, asked only at every 65,536th node."""
    return nodes & POLL_MASK == 0 and stopped(flag)
