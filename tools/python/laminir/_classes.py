"""The classes of ops, which are made from their declarations."""

import inspect
import keyword

from . import _core
from ._op import Op


def python_name(op_name: str) -> str:
    """What the module of its dialect calls an op, as in `for_` or `mlir_constant`."""
    name = op_name.partition(".")[2].replace(".", "_")
    return name + "_" if keyword.iskeyword(name) else name


def class_of(kind: _core.Kind) -> type[Op]:
    """The class of a kind that Python has not declared. Ops of unknown dialects are plain `Op`s."""
    if not kind.is_registered:
        return _core.bind_op_class(kind, Op)
    dialect = kind.name.partition(".")[0]
    namespace = {"__slots__": (), "__doc__": kind.docs, "__module__": f"laminir.dialects.{dialect}"}
    new = type(python_name(kind.name), (Op,), namespace)
    add_fields(new, kind)
    return _core.bind_op_class(kind, new)


def add_fields(op_class: type[Op], kind: _core.Kind) -> None:
    """Makes `op_class` build, read and match the ops of `kind`."""
    op_class._kind = kind
    for field in kind.fields:
        setattr(op_class, field.name, field)
    positional = (field.name for field in kind.fields if field.is_positional)
    setattr(op_class, "__match_args__", tuple(positional))  # noqa: B010
    setattr(op_class, "__signature__", builder_signature(kind))  # noqa: B010


def builder_fields(kind: _core.Kind) -> list[_core.Field]:
    """The fields that a builder takes, those by position first."""
    taken = [field for field in kind.fields if field.role != "region" or field.arity == "many"]
    return sorted(taken, key=lambda field: not field.is_positional)


def builder_signature(kind: _core.Kind) -> inspect.Signature:
    """For `help`. A parameter after one that has a default shows one too, as Python demands."""
    parameters = []
    has_defaults = False
    for field in builder_fields(kind):
        has_defaults |= not field.is_required
        parameters.append(
            inspect.Parameter(
                field.name,
                inspect.Parameter.POSITIONAL_OR_KEYWORD
                if field.is_positional
                else inspect.Parameter.KEYWORD_ONLY,
                default=... if has_defaults else inspect.Parameter.empty,
            )
        )
    return inspect.Signature(parameters)
