"""Declaring a dialect with decorated classes."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core, _patterns
from ._classes import add_fields
from ._core import Attribute, Type
from ._fields import Declared, Prop
from ._op import Op
from ._patterns import Pattern, Rule
from ._traits import Trait

if TYPE_CHECKING:
    from builtins import type as Class

OpClass = TypeVar("OpClass", bound="Class[Op]")
TypeClass = TypeVar("TypeClass", bound="Class[Type]")
AttributeClass = TypeVar("AttributeClass", bound="Class[Attribute]")

declared_names: set[str] = set()


@dataclass(frozen=True)
class OpSpec:
    """What the compiler is told of an op."""

    name: str
    docs: str
    fields: list[Declared]
    format: str | None
    traits: list[str]
    parents: list[str]
    terminator: str | None
    has_verifier: bool


class Dialect:
    """A dialect. What its decorators declare is known from then on, to all modules.

    A later dialect, op, type or pattern of the same name takes the place of an earlier one, so a
    notebook's cell can be run again.
    """

    def __init__(self, name: str, docs: str = "") -> None:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise ValueError(f"{name!r} cannot be the name of a dialect")
        self.name = name
        self._docs = docs
        self._kinds: dict[str, _core.Kind] = {}
        self._bases: dict[tuple[bool, str], _core.Base] = {}
        self._patterns: dict[str, Pattern] = {}
        self._register()

    def _register(self) -> None:
        _core.declare_dialect(
            self.name,
            self._docs,
            list(self._kinds.values()),
            list(self._bases.values()),
            _patterns.gather(self._patterns.values()),
        )
        declared_names.add(self.name)

    def _full_name(self, name: str | None, declared: Class[Any]) -> str:
        if name is None:
            name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", declared.__name__).lower()
        name = name.removeprefix(f"{self.name}.")
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.]*", name):
            raise ValueError(f"{name!r} cannot be a name in the dialect '{self.name}'")
        return f"{self.name}.{name}"

    def op(
        self,
        name: str | None = None,
        *,
        format: str | None = None,
        traits: Sequence[Trait] = (),
        parents: Sequence[str | Class[Op]] = (),
        terminator: str | Class[Op] | None = None,
    ) -> Callable[[OpClass], OpClass]:
        """Declares a subclass of `Op`, whose name by default is that of the class in snake case.

        Its fields may be inherited. A method `verify` refuses an op by raising `ValueError`.
        """

        def declare(op_class: OpClass) -> OpClass:
            if not issubclass(op_class, Op):
                raise TypeError(f"{op_class.__name__} must derive from laminir.Op")
            op_class._declared = _declared_fields(op_class)  # type: ignore[attr-defined]
            spec = OpSpec(
                self._full_name(name, op_class),
                inspect.cleandoc(op_class.__doc__ or ""),
                list(op_class._declared.values()),  # type: ignore[attr-defined]
                format,
                [trait.name for trait in traits],
                [_op_name(parent) for parent in parents],
                _op_name(terminator) if terminator else None,
                hasattr(op_class, "verify"),
            )
            kind = _core.declare_op(spec)
            add_fields(op_class, kind)
            _core.bind_op_class(kind, op_class)
            self._kinds[spec.name] = kind
            self._register()
            return op_class

        return declare

    def type(
        self, name: str | None = None, *, format: str | None = None
    ) -> Callable[[TypeClass], TypeClass]:
        """Declares a subclass of `Type`. Its annotations are its parameters, as for `Prop`."""
        return lambda declared: self._declare_entity(declared, Type, name, format)

    def attribute(
        self, name: str | None = None, *, format: str | None = None
    ) -> Callable[[AttributeClass], AttributeClass]:
        """As `type`, for a subclass of `Attribute`."""
        return lambda declared: self._declare_entity(declared, Attribute, name, format)

    def _declare_entity(
        self, declared: Any, sort: Any, name: str | None, format: str | None
    ) -> Any:
        if not issubclass(declared, sort):
            raise TypeError(f"{declared.__name__} must derive from laminir.{sort.__name__}")
        parameters = [
            replace(_parameter(declared, field, annotation), name=field)
            for field, annotation in typing.get_type_hints(declared).items()
        ]
        full_name = self._full_name(name, declared)
        docs = inspect.cleandoc(declared.__doc__ or "")
        base = _core.declare_entity(sort is Type, full_name, docs, parameters, format)
        _add_parameters(declared, sort, base, [parameter.name for parameter in parameters])
        _core.bind_entity_class(base, declared)
        self._bases[sort is Type, full_name] = base
        self._register()
        return declared

    def canonicalization(self, pattern: Pattern) -> Pattern:
        """Makes `canonicalize` apply `pattern`."""
        self._patterns[pattern.name] = pattern
        self._register()
        return pattern

    def rule(self, describe: Callable[..., Rule]) -> Pattern:
        """As `laminir.rule`, for a canonicalization."""
        return self.canonicalization(_patterns.rule(describe))

    def pattern(self, function: Callable[[Any], object]) -> Pattern:
        """As `laminir.pattern`, for a canonicalization."""
        return self.canonicalization(_patterns.pattern(function))


def _op_name(op: str | type[Op]) -> str:
    return op if isinstance(op, str) else op._kind.name


def _declared_fields(op_class: type[Op]) -> dict[str, Declared]:
    """Those of its bases first. A base that is an op itself has kept its own in `_declared`."""
    fields: dict[str, Declared] = {}
    for base in reversed(op_class.__mro__):
        fields.update(vars(base).get("_declared", {}))
        for name, field in vars(base).items():
            if isinstance(field, Declared):
                fields[name] = replace(field, name=name)
    return fields


def _parameter(declared: type[Any], name: str, annotation: Any) -> Declared:
    """A parameter may say more than its annotation, as in `terms: int = Prop(int, bits=32)`."""
    given = getattr(declared, name, None)
    return given if isinstance(given, Declared) else Prop(annotation)


def _add_parameters(declared: Any, sort: Any, base: _core.Base, names: list[str]) -> None:
    """Makes the class of a type or attribute build its members, and read their parameters."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([inspect.Parameter(name, kind) for name in names])

    def new(cls: type[Any], *arguments: Any, **keywords: Any) -> Any:
        return sort.__new__(cls, base.build(signature.bind(*arguments, **keywords).args))

    def reader(name: str) -> property:
        return property(lambda entity: sort.parameters.__get__(entity)[name])

    declared._base = base
    declared.__new__ = staticmethod(new)
    declared.__signature__ = signature
    setattr(declared, "__match_args__", tuple(names))  # noqa: B010
    for name in names:
        setattr(declared, name, reader(name))
