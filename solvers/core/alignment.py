"""With SOLVERLAB_ALIGNED=1, numba starts every function and inner loop on a cache line.

Where a loop falls within a line changes its speed by several per cent, so an edit that only moves
the code behind it can look like a slowdown. The speed check therefore aligns both of its sides.
Other runs do not, since the padding slows as many kernels as it helps.
"""

import os
import platform

from llvmlite import binding

ALIGNED = os.environ.get("SOLVERLAB_ALIGNED") == "1"
_LINE_BITS = 6

if ALIGNED:  # LLVM's options hold for the whole process, so for a plug-in's functions too
    binding.set_option("solverlab", f"--align-all-functions={_LINE_BITS}")
    if platform.machine().lower() in ("x86_64", "amd64"):
        binding.set_option(
            "solverlab", f"--x86-experimental-pref-innermost-loop-alignment={_LINE_BITS}"
        )
