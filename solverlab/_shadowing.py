"""`solvers` and `bench` are names that users give their own files, too."""

import importlib.machinery
import importlib.util
import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent


def import_own_packages() -> None:
    """In the command, load ours whatever else is on the path. In a script, name the clash."""
    is_command = Path(sys.argv[0] if sys.argv else "").stem == "solverlab" or any(
        pair == ("-m", "solverlab") for pair in zip(sys.orig_argv, sys.orig_argv[1:], strict=False)
    )
    for name in ("solvers", "bench"):
        found = importlib.util.find_spec(name)
        origin = found and found.origin
        if origin and Path(origin).resolve().parent == _ROOT / name:
            continue
        if origin and not is_command:
            raise ImportError(
                f"{origin} shadows solverlab's own `{name}` package; give it another name"
            )
        spec = importlib.machinery.PathFinder.find_spec(name, [str(_ROOT)])
        if spec is None or spec.loader is None:
            raise ImportError(f"solverlab is installed without its `{name}` package")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
