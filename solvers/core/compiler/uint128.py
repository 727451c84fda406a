"""An unsigned integer of 128 bits for numba. LLVM has one, and keeps it in two registers."""

import operator
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import NativeValue, box, models, register_model, typeof_impl, unbox

from . import pointers
from .dispatcher import _numba_type

WORDS = np.dtype([("low", np.uint64), ("high", np.uint64)])

_HALF, _WHOLE = ir.IntType(64), ir.IntType(128)
_ARITHMETIC = {"and": "and_", "or": "or_", "xor": "xor", "add": "add", "sub": "sub", "mul": "mul"}
_SHIFTS = {"lshift": "shl", "rshift": "lshr"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Word(int):
    """A Python integer that a kernel takes as 128 bits."""


class _Uint128(types.Integer):
    """Any other integer widens to it, and it narrows only when asked, by `i64` or `u64`."""

    def __init__(self) -> None:
        super().__init__("uint128", 128, signed=False)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer | types.Boolean) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


class _Pointer(pointers.Pointer):
    def __init__(self) -> None:
        super().__init__(uint128)
        self.item = uint128

    def can_convert_from(self, context: Any, other: Any) -> Any:
        fits = isinstance(other, types.Array) and other.dtype == from_dtype(WORDS)
        return Conversion.safe if fits and other.layout == "C" else None


uint128 = _Uint128()
register_model(_Uint128)(models.IntegerModel)
register_model(_Pointer)(pointers._Model)
unbox(_Pointer)(pointers._from_python)
typeof_impl.register(Word)(lambda value, context: uint128)


def widened(annotation: Any) -> Any:
    """The annotation with 128 bits wherever it had `Bits`, in arrays and tuples too."""
    narrow = _numba_type(annotation)
    return annotation if _widened(narrow) == narrow else Annotated[Any, _widened(narrow)]


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        return types.BaseTuple.from_types([_widened(item) for item in kind], named)
    return {types.uint64: uint128, pointers.Pointer(types.uint64): _Pointer()}.get(kind, kind)


@unbox(_Uint128)
def _from_python(_: Any, number: Any, c: Any) -> Any:
    def low_half(of: Any) -> Any:
        kind = ir.FunctionType(_HALF, [c.pyapi.pyobj])
        read = cgutils.get_or_insert_function(
            c.builder.module, kind, "PyLong_AsUnsignedLongLongMask"
        )
        return c.builder.zext(c.builder.call(read, [of]), _WHOLE)

    distance = c.pyapi.long_from_ulonglong(_HALF(64))
    high = c.pyapi.number_rshift(number, distance)
    word = c.builder.or_(low_half(number), c.builder.shl(low_half(high), _WHOLE(64)))
    c.pyapi.decref(distance)
    c.pyapi.decref(high)
    return NativeValue(word, c.pyapi.c_api_error())


@box(_Uint128)
def _to_python(_: Any, word: Any, c: Any) -> Any:
    halves = word, c.builder.lshr(word, _WHOLE(64)), _WHOLE(64)
    low, high, distance = (c.pyapi.long_from_ulonglong(c.builder.trunc(h, _HALF)) for h in halves)
    shifted = c.pyapi.number_lshift(high, distance)
    number = c.pyapi.number_or(shifted, low)
    for part in (low, high, distance, shifted):
        c.pyapi.decref(part)
    return number


def _define(function: Any, operands: int, returned: Any, emit: Any) -> None:
    """Where one operand has 128 bits all are widened, and `emit(builder, *operands)` runs."""

    def generic(self: Any, args: Any, kws: Any) -> Any:
        whole = all(isinstance(kind, types.Integer) for kind in args)
        return returned(*[uint128] * operands) if whole and uint128 in args else None

    # Naming the target puts it before numba's rule for arrays, which fails on an unknown integer.
    members = {"generic": generic, "metadata": {"target": "cpu"}}
    infer_global(function)(type("_Template", (AbstractTemplate,), members))
    lower_builtin(function, *[_Uint128] * operands)(
        lambda _, builder, __, args: emit(builder, *args)
    )


def _compare(symbol: str) -> Any:
    return lambda builder, left, right=None: builder.icmp_unsigned(symbol, left, right or _WHOLE(0))


for _name, _instruction in (_ARITHMETIC | _SHIFTS).items():
    for _form in (f"__{_name}__", f"__i{_name}__"):
        _define(getattr(operator, _form), 2, uint128, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in _COMPARISONS.items():
    _define(getattr(operator, _name), 2, types.boolean, _compare(_symbol))
_define(operator.invert, 1, uint128, ir.IRBuilder.not_)
_define(operator.not_, 1, types.boolean, _compare("=="))
_define(bool, 1, types.boolean, _compare("!="))
