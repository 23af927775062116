"""What a rule is written with.

The function of a rule is called once, with a `Term` for each parameter. Builders, operators and
the functions here then give more terms, which the compiler matches and evaluates on its own.

Where a constant is wanted, a value stands for the constant that it is. If it is none, the rule
does not apply.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from . import _core

is_describing: ContextVar[bool] = ContextVar("is_describing", default=False)


def _binary(function: str) -> Callable[[Term, Any], Term]:
    return lambda left, right: Term(function, (left, right))


def _reflected(function: str) -> Callable[[Term, Any], Term]:
    return lambda right, left: Term(function, (left, right))


class Term:
    """A variable, an op, a field of an op, or a computation on those.

    Constants wrap in their type. `//` and `%` round toward zero, and comparisons are signed.
    """

    __slots__ = ("_arguments", "_head")

    def __init__(
        self, head: str | _core.Kind | _core.Field, arguments: Sequence[Any] | None = None
    ) -> None:
        self._head = head
        self._arguments = arguments

    def __getattr__(self, name: str) -> Term:
        if not name.startswith("_") and isinstance(self._head, _core.Kind):
            for field in self._head.fields:
                if field.name == name:
                    return Term(field, (self,))
        raise AttributeError(f"this term has no field '{name}'")

    def __bool__(self) -> bool:
        raise TypeError("a term has no value yet: use `where=`, and `all_of`, `any_of` and `~`")

    __add__, __radd__ = _binary("add"), _reflected("add")
    __sub__, __rsub__ = _binary("sub"), _reflected("sub")
    __mul__, __rmul__ = _binary("mul"), _reflected("mul")
    __floordiv__, __rfloordiv__ = _binary("div"), _reflected("div")
    __truediv__, __rtruediv__ = _binary("div"), _reflected("div")
    __mod__, __rmod__ = _binary("rem"), _reflected("rem")
    __and__, __rand__ = _binary("and"), _reflected("and")
    __or__, __ror__ = _binary("or"), _reflected("or")
    __xor__, __rxor__ = _binary("xor"), _reflected("xor")
    __lshift__, __rlshift__ = _binary("shl"), _reflected("shl")
    __lt__, __gt__ = _binary("less"), _reflected("less")
    __le__, __ge__ = _binary("less_or_equal"), _reflected("less_or_equal")

    def __eq__(self, other: object) -> Term:  # type: ignore[override]
        return Term("equal", (self, other))

    def __ne__(self, other: object) -> Term:  # type: ignore[override]
        return ~(self == other)

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __invert__(self) -> Term:
        return Term("not", (self,))


def _joined(function: str, first: Any, others: Sequence[Any]) -> Any:
    for other in others:
        first = Term(function, (first, other))
    return first


def all_of(first: Any, *others: Any) -> Term:
    """Whether all these conditions hold."""
    joined: Term = _joined("both", first, others)
    return joined


def any_of(first: Any, *others: Any) -> Term:
    """Whether one of these conditions holds."""
    joined: Term = _joined("either", first, others)
    return joined


def _function(name: str, docs: str) -> Callable[..., Term]:
    def call(*arguments: Any) -> Term:
        return Term(name, arguments)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = docs
    return call


type_of = _function("type_of", "The type of a value or constant.")
element = _function("element", "The type of each lane, which for a scalar is its type.")
width = _function("width", "The bits of each lane.")
precision = _function("precision", "The bits of the significand of each lane of a float.")
is_integer = _function("is_integer", "Whether its type is one scalar integer, and not `index`.")
is_float = _function("is_float", "Whether its type is one scalar float.")
is_shaped = _function("is_shaped", "Whether its type is a vector, tensor or memref.")
has_one_use = _function("has_one_use", "Whether a value has exactly one use.")
is_unused = _function("is_unused", "Whether a value has no use.")
is_constant = _function("is_constant", "Whether a value is a constant.")
is_absent = _function("is_absent", "Whether an optional operand or property is not there.")
has = _function("has", "Whether a property holds all the flags of an `Attribute`.")
is_zero = _function("is_zero", "Whether a constant is zero, of either sign.")
is_negative = _function("is_negative", "Whether the sign bit of a constant is set.")
is_signed_min = _function("is_signed_min", "Whether a constant is the least signed integer.")
is_signed_max = _function("is_signed_max", "Whether a constant is the greatest signed integer.")
is_power_of_two = _function("is_power_of_two", "Whether a constant has exactly one bit set.")
is_nan = _function("is_nan", "Whether a constant is NaN.")
is_infinite = _function("is_infinite", "Whether a constant is infinite.")
unsigned_less = _function("unsigned_less", "Whether one constant is less, both read as unsigned.")
log2 = _function("log2", "The exponent of a constant that has exactly one bit set.")
cast = _function("cast", "A number, as a constant of the type of a value.")
