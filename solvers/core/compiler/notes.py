"""`note` inside compiled code: nothing at all, unless this process is traced."""

import inspect
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from ...runtime.trace import ABSENT, FIELDS, KINDS, MAX_EVENTS, TRACED, events, note, unknown_kind

_SYMBOL = "solverlab_trace_events"  # found by name, so that traced code can be cached
_WORD = ir.IntType(64)
_KIND, *_FIELDS = inspect.signature(note).parameters.values()
_ARGUMENTS = inspect.Signature([_KIND, *(field.replace(default=ABSENT) for field in _FIELDS)])
if TRACED:
    binding.add_symbol(_SYMBOL, events().ctypes.data)


@infer_global(note)
class _Note(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, kws: Any) -> Any:
        if not isinstance(args[0], types.StringLiteral):
            return None
        if args[0].literal_value not in KINDS:
            raise unknown_kind(args[0].literal_value)
        signature = types.void(args[0], *[types.int64] * len(FIELDS))
        return signature.replace(pysig=_ARGUMENTS)


@lower_builtin(note, types.StringLiteral, types.VarArg(types.Any))
def _note(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if TRACED:
        module = builder.module
        first = module.globals.get(_SYMBOL) or ir.GlobalVariable(module, _WORD, _SYMBOL)
        count = builder.add(builder.load(first), _WORD(1))
        builder.store(count, first)
        spare = _WORD(MAX_EVENTS + 1)
        row = builder.select(builder.icmp_signed("<", count, spare), count, spare)
        start = builder.mul(row, _WORD(len(args)))
        kind = _WORD(KINDS.index(signature.args[0].literal_value))
        for offset, value in enumerate([kind, *args[1:]]):
            builder.store(value, builder.gep(first, [builder.add(start, _WORD(offset))]))
    return context.get_dummy_value()
