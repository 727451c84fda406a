"""The two forms that a kernel is compiled to, each with no more work than it needs.

Left alone, numba gives every function a wrapper for Python and machine code of its own. Most
kernels are helpers, which only other kernels call, and those two steps were most of their cost.

    an entry   what Python calls: machine code, behind a wrapper that unpacks the arguments
    a body     what a kernel calls: LLVM code, which becomes part of each entry that needs it
"""

import functools
import importlib.util
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

# For what no kernel has: `with`, inner functions, `literal_unroll`, and arithmetic on whole arrays.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)


class _EntryCode(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # its time goes to Python's own functions, however it is built
            for function in module.functions:
                if not function.is_declaration:
                    function.attributes.add("noinline")
                    function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Numba would set up LLVM's passes for each function that is merely declared, too."""
        module.data_layout = self.codegen._data_layout
        for function in module.functions:
            if not function.is_declaration and module.name != "wrapper":
                passes, builder = self.codegen._function_pass_manager()
                passes.run(function, builder)


class _BodyCode(_EntryCode):
    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


@functools.cache
def _spare_the_blas_probe() -> None:
    """Before its first compile, numba imports all of scipy.linalg only to see that it exists."""
    from numba.np import linalg

    if importlib.util.find_spec("scipy"):
        probe, linalg.ensure_blas = linalg.ensure_blas, lambda: None
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            linalg.ensure_blas = probe


class _Compiler(compiler.Compiler):
    def __init__(self, *args: Any) -> None:
        _spare_the_blas_probe()
        super().__init__(*args)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _NEEDLESS_PASSES]
        return [pipeline]


class EntryCompiler(_Compiler):
    """The pipeline with which a dispatcher compiles an entry."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _EntryCode(cpu_target.target_context.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class Body(NamedTuple):
    description: Any  # numba's: the symbol and the types
    code: Any

    def __reduce__(self) -> Any:
        self.description.typemap = self.description.calltypes = None  # these do not pickle
        return _stored_body, (self.description, self.code._final_module.as_bitcode())


def _stored_body(description: Any, bitcode: bytes) -> Body:
    code = _BodyCode(cpu_target.target_context.codegen(), description.qualname)
    code._final_module = binding.parse_bitcode(bitcode)
    code._finalize_final_module()
    return Body(description, code)


def compile_body(function: Callable[..., Any], signature: Any, options: Any) -> Any:
    """Numba's result for a function, with no wrapper and no machine code."""
    flags, target = compiler.Flags(), cpu_target.target_context
    cpu_target.options.parse_as_flags(flags, options)
    flags.no_cpython_wrapper = flags.no_compile = True
    code = _BodyCode(target.codegen(), function.__qualname__)
    types = signature.args, signature.return_type
    pipeline = _Compiler(target.typing_context, target, code, *types, flags, {})
    compiled = pipeline.compile_extra(function)
    code.finalize()
    return compiled
