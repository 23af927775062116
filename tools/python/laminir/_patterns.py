"""Patterns: rules, which the compiler matches on its own, and functions, which it calls."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, overload

from . import _core, terms
from ._op import Op


@dataclass(frozen=True, eq=False)
class Rule:
    """An op that matches `left` is replaced by `right`, if `where` holds."""

    left: Any
    right: Any
    _: KW_ONLY
    where: Any = None
    benefit: int = 1
    """Patterns with more are tried first."""


@dataclass(frozen=True, eq=False)
class Pattern:
    """What `rule` and `pattern` make of a function. `Module.run` applies it."""

    name: str
    _compiled: _core.Patterns

    def __repr__(self) -> str:
        return f"<pattern {self.name}>"


def gather(patterns: Pattern | Iterable[Pattern]) -> _core.Patterns:
    """All of `patterns` as one set."""
    parts = [patterns] if isinstance(patterns, Pattern) else list(patterns)
    for part in parts:
        if not isinstance(part, Pattern):
            raise TypeError(f"{part!r} is no pattern: decorate it with `rule` or `pattern`")
    return _core.Patterns([part._compiled for part in parts])


def rule(describe: Callable[..., Rule]) -> Pattern:
    """Makes a pattern of a function that returns a `Rule`. Its parameters are the variables."""
    variables = [terms.Term(name) for name in inspect.signature(describe).parameters]
    token = terms.is_describing.set(True)
    try:
        found = describe(*variables)
    finally:
        terms.is_describing.reset(token)
    name = describe.__name__
    if not isinstance(found, Rule):
        raise TypeError(f"{name} must return a laminir.Rule")
    compiled = _core.Patterns.rule(name, found.benefit, found.left, found.right, found.where)
    return Pattern(name, compiled)


@overload
def pattern(*roots: type[Op], benefit: int = 1) -> Callable[[Callable[[Any], object]], Pattern]: ...  # type: ignore[overload-overlap]
@overload
def pattern(function: Callable[[Any], object], /) -> Pattern: ...
def pattern(*arguments: Any, benefit: int = 1) -> Any:
    """Makes a pattern of a function that takes an op.

    It is tried on the ops of the classes `roots`, or else of those that its parameter is annotated
    with, or else on all. New ops go before the op. The function returns what replaces the op, or
    edits the IR itself. If it does neither, what it has built is erased, unless it returns True.
    """
    if len(arguments) == 1 and not isinstance(arguments[0], type):
        return _function_pattern(arguments[0], (), benefit)
    return lambda function: _function_pattern(function, arguments, benefit)


def _function_pattern(function: Any, roots: tuple[Any, ...], benefit: int) -> Pattern:
    roots = roots or _annotated_roots(function)
    kinds = [] if Op in roots else [kind for root in roots for kind in kinds_of(root)]
    name = function.__name__
    return Pattern(name, _core.Patterns.function(name, benefit, kinds, function))


def _annotated_roots(function: Any) -> tuple[Any, ...]:
    parameter = next(iter(inspect.signature(function).parameters.values()), None)
    if parameter is None:
        raise TypeError(f"{function.__name__} must take an op")
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return (Op,)
    if isinstance(annotation, str):
        annotation = typing.get_type_hints(function)[parameter.name]
    return typing.get_args(annotation) or (annotation,)


def kinds_of(root: Any) -> list[_core.Kind]:
    """That of a class, and those of its subclasses: a base class stands for a family."""
    kinds = list(_kinds_below(root)) if isinstance(root, type) and issubclass(root, Op) else []
    if not kinds:
        raise TypeError(f"{root!r} is no class of ops")
    return kinds


def _kinds_below(op_class: type[Op]) -> Iterator[_core.Kind]:
    if "_kind" in vars(op_class):
        yield op_class._kind
    for subclass in op_class.__subclasses__():
        yield from _kinds_below(subclass)
