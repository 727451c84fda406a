"""A plug-in for a worker under callgrind: every solve leaves a dump of its instructions.

It is loaded by the workers of older commits too, so it uses nothing of the lab but `Solver.solve`.
"""

import ctypes
import platform
import resource
import sys
from pathlib import Path
from typing import Any

import psutil
from llvmlite import binding, ir

from solverlab import Result

_FOLDER = Path(__file__).parent
_DUMP, _ZERO, _START, _STOP = (0x43540000 + number for number in (0, 1, 4, 5))  # callgrind.h
# Valgrind takes four rotations that add up to nothing, and a move that changes nothing, as a
# request from the program. The register named first points at the request's six words.
_REQUEST = {
    "x86_64": (
        [*(f"rolq $${bits}, %rdi" for bits in (3, 13, 61, 51)), "xchgq %rbx, %rbx"],
        "{rax},~{rdx},~{cc},~{memory}",
    ),
    "aarch64": (
        [*(f"ror x12, x12, #{bits}" for bits in (3, 13, 51, 61)), "orr x10, x10, x10"],
        "{x4},~{x3},~{cc},~{memory}",
    ),
}


def _compile_request() -> Any:
    lines, constraints = _REQUEST[platform.machine()]
    kind = ir.FunctionType(ir.VoidType(), [ir.IntType(64)])
    function = ir.Function(module := ir.Module(), kind, "request")
    body = ir.IRBuilder(function.append_basic_block())
    body.asm(kind, "\n".join(lines), constraints, function.args, True)
    body.ret_void()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    machine = binding.Target.from_default_triple().create_target_machine()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(str(module)), machine)
    engine.finalize_object()
    return engine


_engine = _compile_request()
_request = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(_engine.get_function_address("request"))
_WORDS = {code: (ctypes.c_uint64 * 6)(code) for code in (_DUMP, _ZERO, _START, _STOP)}
_Solver = sys.modules[Result.__module__].Solver
_solve = _Solver.solve
_inside = False  # a solver may call another


def _counted(solver: Any, problem: Any, budget: Any, seed: int) -> Any:
    global _inside
    budget.seconds = None  # or the watchdog's thread would be counted; the parent keeps the limit
    if _inside or not (_FOLDER / "on").exists():
        return _solve(solver, problem, budget, seed)
    _inside, before = True, resource.getrusage(resource.RUSAGE_CHILDREN)
    _request(_WORDS[_START])
    _request(_WORDS[_ZERO])
    try:
        return _solve(solver, problem, budget, seed)
    finally:
        _request(_WORDS[_DUMP])
        _request(_WORDS[_STOP])
        _inside = False
        if resource.getrusage(resource.RUSAGE_CHILDREN) != before or psutil.Process().children():
            (_FOLDER / "children").touch()


_Solver.solve = _counted
