"""An array inside a kernel: a flat pointer, with its length only where indexes are checked."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import NativeValue, models, register_model, unbox

from ..types import CHECKED


class Pointer(types.Type):
    """The numba type of an array inside a kernel."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.item = types.uint64 if dtype == types.uint64 else types.int64
        super().__init__(f"Pointer({dtype})")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        fits = isinstance(other, types.Array) and other.dtype == self.dtype and other.layout == "C"
        return Conversion.safe if fits else None


@register_model(Pointer)
class _Model(models.StructModel):
    def __init__(self, manager: Any, pointer: Pointer) -> None:
        members = [("data", types.CPointer(pointer.dtype)), ("length", types.int64)]
        super().__init__(manager, pointer, members if CHECKED else members[:1])


def _pack(context: Any, builder: Any, pointer: Pointer, data: Any, length: Any) -> Any:
    members = [data, length] if CHECKED else [data]
    return cgutils.make_anonymous_struct(builder, members, context.get_value_type(pointer))


@lower_cast(types.Array, Pointer)
def _from_array(context: Any, builder: Any, source: Any, pointer: Pointer, value: Any) -> Any:
    array = cgutils.create_struct_proxy(source)(context, builder, value)
    return _pack(context, builder, pointer, array.data, array.nitems)


@unbox(Pointer)
def _from_python(pointer: Pointer, obj: Any, c: Any) -> Any:
    roomy = types.Array(pointer.dtype, 32, "C")  # only the header is read, so any rank fits
    array = cgutils.create_struct_proxy(roomy)(c.context, c.builder)
    header = c.builder.bitcast(array._getpointer(), c.pyapi.voidptr)
    failed = cgutils.is_not_null(c.builder, c.pyapi.numba_array_adaptor(obj, header))
    return NativeValue(_pack(c.context, c.builder, pointer, array.data, array.nitems), failed)


def _address(builder: Any, pointer: Any, index: Any) -> Any:
    return builder.gep(builder.extract_value(pointer, 0), [index], inbounds=True)


def _checked_address(context: Any, builder: Any, pointer: Any, index: Any) -> Any:
    if CHECKED:
        stray = builder.icmp_unsigned(">=", index, builder.extract_value(pointer, 1))
        with builder.if_then(stray, likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("kernel index out of range",))
    return _address(builder, pointer, index)


@infer_global(operator.getitem)
class _Get(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        pointer, index = args
        if isinstance(pointer, Pointer) and isinstance(index, types.Integer):
            return pointer.item(pointer, types.int64)
        if isinstance(pointer, Pointer) and isinstance(index, types.SliceType):
            return pointer(pointer, types.slice2_type)
        return None


@infer_global(operator.setitem)
class _Set(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        pointer, index, value = args
        whole = isinstance(value, types.Integer | types.Boolean)
        if isinstance(pointer, Pointer) and isinstance(index, types.Integer) and whole:
            return types.void(pointer, types.int64, pointer.dtype)
        return None


@lower_builtin(operator.getitem, Pointer, types.Integer)
def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = signature.args[0]
    item = builder.load(_checked_address(context, builder, *args))
    return context.cast(builder, item, pointer.dtype, pointer.item)


@lower_builtin(operator.getitem, Pointer, types.SliceType)
def _advance(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer, start = args[0], builder.extract_value(args[1], 0)
    length = builder.sub(builder.extract_value(pointer, 1), start) if CHECKED else None
    return _pack(context, builder, signature.args[0], _address(builder, pointer, start), length)


@lower_builtin(operator.setitem, Pointer, types.Integer, types.Integer)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _checked_address(context, builder, args[0], args[1]))
    return context.get_dummy_value()
