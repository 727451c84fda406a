"""What a kernel notes its steps with. `note` compiles to nothing unless this process is traced.

Work that only serves a trace stands under `if TRACED:`, which is dropped before compiling.
"""

from ..runtime.trace import TRACED, note, note_grid

__all__ = ["TRACED", "note", "note_grid"]
