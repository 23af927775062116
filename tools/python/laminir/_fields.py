"""The fields of an op, as its class declares them.

Each function returns a `Declared`, which the decorator replaces by the descriptor that reads the
field. The annotations say what a checker is to see there.
"""

from __future__ import annotations

import typing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, overload

from ._core import Attribute, Constraint, Type

if TYPE_CHECKING:
    from ._core import Block, Region, Value

T = TypeVar("T")
Admitted: TypeAlias = "Constraint | Type | type[Type] | None"


@dataclass(frozen=True)
class Declared:
    """A field that is not yet part of a dialect."""

    role: str
    arity: str = "one"
    holds: str | None = None
    constraint: Any = None
    name: str = ""


def _declared(role: str, arity: str = "one", constraint: Any = None) -> Any:
    return Declared(role, arity, None, constraint)


def Operand(constraint: Admitted = None) -> Value:
    """One operand, whose type is this type, of this class, or in this constraint."""
    return _declared("operand", "one", constraint)  # type: ignore[no-any-return]


def OptionalOperand(constraint: Admitted = None) -> Value | None:
    """An operand that may be absent."""
    return _declared("operand", "optional", constraint)  # type: ignore[no-any-return]


def Operands(constraint: Admitted = None) -> tuple[Value, ...]:
    """Any number of operands."""
    return _declared("operand", "many", constraint)  # type: ignore[no-any-return]


def Result(constraint: Admitted = None) -> Value:
    """One result."""
    return _declared("result", "one", constraint)  # type: ignore[no-any-return]


def Results(constraint: Admitted = None) -> tuple[Value, ...]:
    """Any number of results."""
    return _declared("result", "many", constraint)  # type: ignore[no-any-return]


def RegionField() -> Region:
    """One region."""
    return _declared("region")  # type: ignore[no-any-return]


def Successor() -> Block:
    """A block to branch to."""
    return _declared("successor")  # type: ignore[no-any-return]


def Flag() -> bool:
    """A property that is only there or not."""
    return _declared("flag")  # type: ignore[no-any-return]


class SymbolName(str):
    """For `Prop`: the name that an op defines, written `@name`. Call that field `sym_name`."""


class SymbolRef(str):
    """For `Prop`: a reference `@name`."""


@overload
def Prop(holds: type[T], *, bits: int = 64) -> T: ...
@overload
def Prop(holds: Any, *, bits: int = 64) -> Any: ...
def Prop(holds: Any, *, bits: int = 64) -> Any:
    """A property. Numbers have 64 or 32 `bits`.

    It `holds` a `bool`, `int`, `float`, `str`, `list[int]`, `list[bool]`, `Type`, `Attribute`,
    `SymbolName` or `SymbolRef`; one of a `Literal`; or a member of a constraint or declared class.
    """
    classes: dict[Any, str] = {
        bool: "bool",
        int: f"i{bits}",
        float: f"f{bits}",
        str: "str",
        list[bool]: "list[bool]",
        list[int]: f"list[i{bits}]",
        Type: "type",
        Attribute: "attribute",
        SymbolName: "symbol name",
        SymbolRef: "symbol reference",
    }
    if holds in classes:
        return Declared("property", holds=classes[holds])
    if typing.get_origin(holds) is typing.Literal:
        return Declared("property", constraint=Constraint(*typing.get_args(holds)))
    if isinstance(holds, Constraint) or hasattr(holds, "_base"):
        return Declared("property", constraint=holds)
    raise TypeError(f"a property cannot hold {holds!r}")


@overload
def OptionalProp(holds: type[T], *, bits: int = 64) -> T | None: ...
@overload
def OptionalProp(holds: Any, *, bits: int = 64) -> Any: ...
def OptionalProp(holds: Any, *, bits: int = 64) -> Any:
    """As `Prop`, for one that may be absent."""
    return replace(Prop(holds, bits=bits), arity="optional")
