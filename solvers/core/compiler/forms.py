"""The two forms that a kernel is compiled to, each with no more work than it needs.

Left alone, numba gives every function a wrapper for Python and machine code of its own. Most
kernels are helpers, which only other kernels call, and those two steps were most of their cost.

    an entry   what Python calls: machine code, behind a wrapper that unpacks the arguments
    a body     what a kernel calls: LLVM code, which becomes part of each entry that needs it
"""

import contextlib
import importlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.cpu import CPUContext
from numba.core.registry import cpu_target
from numba.core.typing import Context as TypingContext

# For what no kernel has: `with`, `raise`, inner functions, `literal_unroll`, and whole arrays.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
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


@contextlib.contextmanager
def only_what_kernels_use() -> Iterator[None]:
    """Keep numba from loading its allocator, dicts, linear algebra and the like before compiling.

    That takes longer than a small kernel does. A user's own function still gets all of it.
    """
    steps = {
        (CPUContext, "load_additional_registries"): _load_lowering,
        (CPUContext, "post_lowering"): lambda *_: None,  # which would link the allocator in
        (TypingContext, "load_additional_registries"): _load_typing,
    }
    usual = {step: getattr(*step) for step in steps}
    try:
        for step, lighter in steps.items():
            setattr(*step, lighter)
        yield
    finally:
        for step, method in usual.items():
            setattr(*step, method)


def _load_lowering(context: Any) -> None:
    for name in ("iterators", "numbers", "rangeobj", "slicing", "tupleobj"):
        importlib.import_module(f"numba.cpython.{name}")
    importlib.import_module("numba.np.arrayobj")  # for tables that are constants
    context.install_registry(importlib.import_module("numba.cpython.mathimpl").registry)


def _load_typing(context: Any) -> None:
    context.install_registry(importlib.import_module("numba.core.typing.mathdecl").registry)


class _Compiler(compiler.Compiler):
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
