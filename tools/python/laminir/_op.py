"""`Op`, the class that every kind of op derives from."""

from __future__ import annotations

import sys
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, ClassVar

from . import _core, terms
from ._errors import Location
from ._notebook import highlighted
from ._traits import Trait

if TYPE_CHECKING:
    from ._core import Attribute, Block, Type, Value

_location: ContextVar[Location | None] = ContextVar("location", default=None)


@contextmanager
def at(file: str, line: int, column: int = 1) -> Iterator[None]:
    """Gives the ops that are built inside it this location, and not the line that builds them."""
    token = _location.set(Location(file, line, column))
    try:
        yield
    finally:
        _location.reset(token)


class Op(_core.OpHandle):
    """An operation. Calling the class of a kind, such as `arith.addi(x, y)`, builds one."""

    __slots__ = ()
    _kind: ClassVar[_core.Kind]

    # A checker sees the builder of each kind as its `__init__`.
    if TYPE_CHECKING:

        def __new__(cls, *arguments: Any, **keywords: Any) -> Any: ...

    else:

        def __new__(cls, *arguments, attributes=None, location=None, **keywords):
            kind = cls.__dict__.get("_kind")
            if kind is None:
                raise TypeError(f"{cls.__name__} is no op of a dialect, so it cannot be built")
            if terms.is_describing.get():
                if attributes or location:
                    raise TypeError("in a rule, an op has only its fields")
                return terms.Term(kind, kind.bind(arguments, keywords))
            origin = location or _location.get() or sys._getframe(1)
            return _core.build(kind, arguments, keywords, attributes, origin)

    @staticmethod
    def create(
        name: str,
        operands: Sequence[Value | Op] = (),
        result_types: Sequence[Type | str] = (),
        *,
        attributes: dict[str, Any] | None = None,
        successors: Sequence[Block] = (),
        regions: int = 0,
        location: Location | None = None,
    ) -> Op:
        """Builds any op from the parts of its generic form, also one of an unknown dialect."""
        origin = location or _location.get() or sys._getframe(1)
        return _core.build_generic(
            name, operands, result_types, successors, regions, attributes, origin
        )

    @property
    def attributes(self) -> MutableMapping[str, Any]:
        """Its properties and other attributes, by the names that text gives them."""
        return _Attributes(self)

    @property
    def location(self) -> Location | None:
        """Where it came from."""
        position = self._position()
        return Location(*position) if position else None

    @location.setter
    def location(self, location: Location) -> None:
        self._set_position(location)

    def has_trait(self, trait: Trait) -> bool:
        """Whether its kind has `trait`."""
        return self._has_trait(trait.name)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<an erased {type(self).__name__}>" if self.is_erased else f"<{self.name}>"

    def _repr_html_(self) -> str:
        return highlighted(self.to_text())


class _Attributes(MutableMapping[str, Any]):
    """It gives `Attribute`s, and takes whatever can be one."""

    def __init__(self, op: Op) -> None:
        self._op = op

    def __getitem__(self, name: str) -> Attribute:
        found = self._op._attribute(name)
        if found is None:
            raise KeyError(name)
        return found

    def __setitem__(self, name: str, value: Any) -> None:
        if value is None:
            raise TypeError("None cannot be an attribute: use `del` to remove one")
        self._op._set_attribute(name, value)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._op._set_attribute(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self._op._attribute_names())

    def __len__(self) -> int:
        return len(self._op._attribute_names())

    def __repr__(self) -> str:
        return repr(dict(self))
