"""A value from a suite or a command line, as the type that an annotation asks for."""

import functools
import typing
from typing import Any

from ..errors import InputError, shown

SCALARS = (int, float, bool, str)


def convert(name: str, value: object, annotation: Any) -> Any:
    """`Annotated[int, Field(ge=1)]` and the like state a range, and text may hold JSON."""
    if type(value) is annotation and annotation in SCALARS:
        return value  # which spares importing pydantic
    import pydantic

    adapter = adapter_for(annotation)
    if annotation is str and isinstance(value, int | float):
        value = str(value)
    try:
        if isinstance(value, str) and value.lstrip()[:1] in ("[", "{") and annotation is not str:
            return adapter.validate_json(value)
        if isinstance(value, bool) and annotation in (int, float):
            raise InputError(f"{name} must be a number, not {shown(value)}")
        return adapter.validate_python(value)
    except pydantic.ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Input ").partition(", unable to")[0]
        raise InputError(f"{name} {cause[:1].lower()}{cause[1:]}, not {shown(value)}") from None


@functools.cache
def adapter_for(annotation: Any) -> Any:
    """Raises TypeError for an annotation that nothing typed can become."""
    import pydantic

    if not (isinstance(annotation, type) or typing.get_origin(annotation)):
        raise TypeError(annotation)
    try:
        return pydantic.TypeAdapter(annotation)
    except pydantic.PydanticUserError:
        raise TypeError(annotation) from None
