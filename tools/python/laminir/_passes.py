"""The steps of `Module.run`: drivers with their patterns, and passes in Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _core
from ._patterns import Pattern, gather, kinds_of

if TYPE_CHECKING:
    from ._core import Type
    from ._dialect import Dialect
    from ._module import Module
    from ._op import Op

Patterns: TypeAlias = "Pattern | Iterable[Pattern]"
Step: TypeAlias = "str | Patterns | Driver | Callable[[Module], object]"
PassFunction = TypeVar("PassFunction", bound=Callable[..., object])

declared_names: set[str] = set()


class Driver:
    """A way to apply patterns."""

    _step: _core.Step


class Greedy(Driver):
    """Applies patterns and folds, and erases dead code, until nothing changes."""

    def __init__(self, patterns: Patterns, *, top_down: bool = True, fold: bool = True) -> None:
        self._step = _core.Step.greedy(gather(patterns), top_down, fold)


class Saturation(Driver):
    """Applies rules in every order, and keeps the cheapest result. Functions take no part."""

    def __init__(self, rules: Patterns) -> None:
        self._step = _core.Step.saturation(gather(rules))


class Conversion(Driver):
    """Rewrites every op of the `illegal` dialects and classes, or else fails.

    `types` gives the type that takes the place of another, or None. Signatures, calls and loops
    then change too, and a pattern finds the operands of its op converted already.
    """

    def __init__(
        self,
        patterns: Patterns,
        *,
        illegal: Iterable[str | Dialect | type[Op]],
        types: Callable[[Type], Type | None] | None = None,
    ) -> None:
        dialects = []
        kinds = []
        for item in [illegal] if isinstance(illegal, str) else illegal:
            if isinstance(item, type):
                kinds += kinds_of(item)
            else:
                dialects.append(item if isinstance(item, str) else item.name)
        self._step = _core.Step.conversion(gather(patterns), dialects, kinds, types)


def module_pass(function: PassFunction) -> PassFunction:
    """Gives pipelines a pass with the name of `function`, in which `_` becomes `-`.

    The function takes a module. Each further parameter is an option, whose default must be a
    `bool`, `int`, `float` or `str`.
    """
    defaults = []
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        if not isinstance(parameter.default, (bool, int, float, str)):
            raise TypeError(f"the option '{parameter.name}' needs a number or a string as default")
        defaults.append((parameter.name, parameter.default))
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    name = _pass_name(function)
    _core.declare_pass(name, summary, function, defaults)
    declared_names.add(name)
    return function


def _pass_name(function: Any) -> str:
    name: str = getattr(function, "__name__", type(function).__name__)
    return name.strip("_").replace("_", "-")


def prepare(step: Step) -> _core.Step:
    """`step` as the compiler takes it."""
    if isinstance(step, str):
        return _core.Step.passes(step)
    if isinstance(step, Driver):
        return step._step
    if callable(step):
        return _core.Step.function(_pass_name(step), step)
    return Greedy(step)._step
