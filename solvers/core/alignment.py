"""Where numba's code lies in memory, which changes its speed though not its instructions.

Intel's Skylake family decodes a jump anew each time if it touches a 32-byte boundary (the "jump
conditional code" erratum). That cost `alphabeta` about 13%, so there all jumps are kept clear.

On any processor, where a loop falls within a cache line changes its speed by several per cent, so
an edit that only moves the code behind it can look like a slowdown. With SOLVERLAB_ALIGNED=1, as on
both sides of the speed check, every function and inner loop starts on a line. Other runs do
without, since that padding slows as many kernels as it helps.

LLVM's options hold for the whole process, so for a plug-in's functions too.
"""

import os
import platform

from llvmlite import binding

ALIGNED = os.environ.get("SOLVERLAB_ALIGNED") == "1"
JUMPS_PADDED = binding.get_host_cpu_name() in (
    "skylake",
    "skylake-avx512",
    "cascadelake",
    "cooperlake",
)
_LINE_BITS = 6

if JUMPS_PADDED:
    binding.set_option("solverlab", "--x86-branches-within-32B-boundaries")
if ALIGNED:
    binding.set_option("solverlab", f"--align-all-functions={_LINE_BITS}")
    if platform.machine().lower() in ("x86_64", "amd64"):
        binding.set_option(
            "solverlab", f"--x86-experimental-pref-innermost-loop-alignment={_LINE_BITS}"
        )
