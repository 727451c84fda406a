"""A kernel as numba sees it: one signature, read from its annotations."""

import contextlib
import functools
import inspect
import operator
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, cast

from llvmlite import ir
from numba import types
from numba.core import ir as numba_ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing import Signature, make_concrete_template
from numba.extending import intrinsic

from ...runtime import clock
from ...runtime.with_numba import without_collecting
from ..types import CHECKED
from .cache import KernelCache
from .forms import Body, EntryCompiler, compile_body, only_what_kernels_use
from .pointers import Pointer

_PLAIN = {int: types.int64, bool: types.boolean, float: types.float64, type(None): types.void}
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,  # no allocation, so no reference counting and nothing to leak
    "error_model": "numpy",  # no test for division by zero
    "no_cfunc_wrapper": True,
    "forceinline": False,
}
_SHIFTS = (operator.lshift, operator.rshift, operator.ilshift, operator.irshift)
_EQUALITIES = (operator.eq, operator.ne)

_operations: list[Any] = []  # numba holds them only weakly


class KernelDispatcher(CPUDispatcher):
    """A numba dispatcher with one declared signature, compiled when it is first needed."""

    _compiling: ClassVar[list["KernelDispatcher"]] = []

    def __init__(self, function: Callable[..., Any], inline: bool, folder: Path) -> None:
        super().__init__(function, targetoptions=_OPTIONS, pipeline_class=EntryCompiler)
        self._cache, self._inline = KernelCache(function, folder), inline
        self._body: Body | None = None

    def load(self) -> None:
        """Compile the kernel, or load it from the cache."""
        with global_compiler_lock:
            if self._can_compile:
                with self._being_compiled():
                    self.compile(_signature(self.py_func))
                self.disable_compile()

    def _load_body(self) -> None:
        """Likewise for the form in which other kernels call it."""
        context = self.targetctx
        body = self._cache.load("body", context.codegen())
        if body is None:
            options = _OPTIONS | {"forceinline": self._inline}
            with self._being_compiled():
                compiled = compile_body(self.py_func, _signature(self.py_func), options)
            _refuse_mixed_integers(compiled.type_annotation, self.py_func.__name__)
            body = Body(compiled.fndesc, compiled.library)
            self._cache.save("body", body.code, body)
        context.insert_user_function(self, body.description, [body.code])
        self._body = body

    @contextlib.contextmanager
    def _being_compiled(self) -> Iterator[None]:
        self._compiling.append(self)
        try:
            with without_collecting(), only_what_kernels_use():
                yield
        finally:
            self._compiling.pop()

    def add_overload(self, compiled: Any) -> None:
        if hasattr(compiled.type_annotation, "typemap"):  # freshly compiled
            _refuse_mixed_integers(compiled.type_annotation, self.py_func.__name__)
        super().add_overload(compiled)

    def _compile_for_args(self, *args: Any) -> Any:
        self.load()
        return self

    @clock.untimed()  # a first call spends milliseconds here
    def _search_new_conversions(self, *args: Any) -> bool:
        """Numba converts a tuple of arrays to a tuple of pointers, but not a named tuple."""
        context, learnt = self.typingctx, False
        for given, declared in zip(map(self.typeof_pyval, args), self.signatures[0], strict=False):
            if (
                isinstance(given, types.BaseNamedTuple)
                and given.instance_class is getattr(declared, "instance_class", None)
                and context.can_convert(types.Tuple(given), types.Tuple(declared))
            ):
                context.tm.set_safe_convert(given, declared)
                learnt = True
        return super()._search_new_conversions(*args) or learnt

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """How compiled code may call this kernel."""
        if self._body is None:
            self._load_body()
        parameters, args = self._compiler.fold_argument_types(args, kws)
        name = self.py_func.__name__
        return make_concrete_template(name, name, [_signature(self.py_func)]), parameters, args, {}

    def get_overload(self, signature: Any) -> Any:
        """The key under which numba finds the body."""
        return self

    @property
    def _numba_type_(self) -> Any:
        if self not in self._compiling:
            return types.Dispatcher(self)
        if self is not self._compiling[-1]:
            raise TypeError(f"kernel {self.py_func.__name__} calls itself through another kernel")
        return self._self_call_type

    @functools.cached_property
    def _self_call_type(self) -> Any:
        return _self_call(self.py_func)


def _numba_type(annotation: Any) -> Any:
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    if typing.get_origin(annotation) is typing.Annotated:
        name = annotation.__metadata__[0]
        if isinstance(name, types.Type):
            return name
        number = getattr(types, name.removesuffix("*"))
        return Pointer(number) if name.endswith("*") else number
    if typing.get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([_numba_type(a) for a in typing.get_args(annotation)])
    if hasattr(annotation, "_fields"):
        fields = typing.get_type_hints(annotation, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(a) for a in fields], annotation)
    raise TypeError(f"a kernel cannot take or return {annotation}")


@functools.cache
def _signature(function: Callable[..., Any]) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    *arguments, returned = (
        _numba_type(hints[name]) for name in (*inspect.signature(function).parameters, "return")
    )
    return Signature(returned, tuple(arguments), None)


def _self_call(function: Callable[..., Any]) -> Any:
    """What a kernel's name means inside its own body: a plain C call with its declared types.

    Numba's own recursion makes a second version when the inner call has other argument types,
    which crashes when loaded from the cache. It also returns through memory, with a status to
    test after every call.
    """
    signature = _signature(function)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        body, name = builder.function, builder.function.name + ".native"
        if name not in builder.module.globals:
            kinds = [context.get_value_type(t) for t in (signature.return_type, *signature.args)]
            native = ir.Function(builder.module, ir.FunctionType(kinds[0], kinds[1:]), name)
            native.linkage = "internal"
            inner = ir.IRBuilder(native.append_basic_block())
            status, value = context.call_conv.call_function(
                inner, body, signature.return_type, signature.args, native.args, ["alwaysinline"]
            )
            if CHECKED:  # a C call has no way to raise
                with inner.if_then(status.is_error):
                    context.get_python_api(inner).fatal_error("kernel index out of range")
            inner.ret(value)
        return builder.call(builder.module.globals[name], args)

    return _operation(list(inspect.signature(function).parameters), lambda _: signature, emit)


def intrinsic_type(function: Callable[..., Any]) -> Any:
    """What a function under `@intrinsic` means inside a kernel."""
    hints = typing.get_type_hints(function, include_extras=True)
    _, *names = inspect.signature(function).parameters

    def signature(given: Any) -> Any:
        pairs = zip(names, given, strict=True)
        arguments = (kind if hints[n] is Any else _numba_type(hints[n]) for n, kind in pairs)
        return _numba_type(hints["return"])(*arguments)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        value = function(builder, *args)
        return context.get_dummy_value() if value is None else value

    return _operation(names, signature, emit)


def _operation(names: list[str], signature: Callable[[Any], Any], emit: Any) -> Any:
    """The type of a function whose calls become the code that `emit` writes."""

    def typer(context: Any, *args: Any) -> Any:
        return signature(args), emit

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(name, kind) for name in ("_context", *names)]
    cast("Any", typer).__signature__ = inspect.Signature(parameters)
    _operations.append(operation := intrinsic(typer))
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(operation)


def _refuse_mixed_integers(typed: Any, name: str) -> None:
    """Raise where `Bits` meets `int`: numba would quietly go on with a signed or a float value."""
    for block in typed.blocks.values():
        for statement in block.find_insts(numba_ir.Assign):
            value = statement.value
            if isinstance(value, numba_ir.Var):
                target, source = typed.typemap[statement.target.name], typed.typemap[value.name]
                mixed = target == types.float64 and source == types.uint64
            elif isinstance(value, numba_ir.Expr) and value.op in ("binop", "inplace_binop"):
                mixed = _mixes(
                    value.fn, typed.typemap[value.lhs.name], typed.typemap[value.rhs.name]
                )
            else:
                continue
            if mixed:
                raise TypeError(
                    f"kernel {name}, line {statement.loc.line}: Bits and int are mixed; "
                    "use a typed constant such as ONE, or convert with u64() or i64()"
                )


def _mixes(operation: Any, left: Any, right: Any) -> bool:
    if operation in _SHIFTS or (operation in _EQUALITIES and right == types.literal(0)):
        return False
    return {types.unliteral(left), types.unliteral(right)} == {types.uint64, types.int64}
