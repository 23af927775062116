"""Calling the functions of a module, as native code or in the interpreter."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _core
from ._core import Attribute, Type

if TYPE_CHECKING:
    from ._arrays import Arguments
    from ._module import Module


@dataclass(frozen=True)
class Parameter:
    """One parameter of a function."""

    label: str
    """As in "argument 1 (%x) of @main"."""
    type: Type
    may_be_written: bool

    @property
    def is_array(self) -> bool:
        return self.type.is_memref or self.type.is_tensor or self.type.is_vector

    def number(self, value: Any) -> Attribute:
        """`value` as a constant of its type."""
        try:
            return Attribute(value, self.type)
        except OverflowError:
            raise OverflowError(f"{self.label} is {self.type}, which cannot hold {value}") from None
        except (TypeError, ValueError):
            given = type(value).__name__
            raise TypeError(f"{self.label} is {self.type}, but is given a {given}") from None


class Signature:
    """What a function takes and gives."""

    def __init__(self, module: Module, name: str) -> None:
        parameters, self.results, self.equal_sizes = _core.signature(module, name)
        self.name = name
        self.parameters = []
        for position, (source_name, type_, may_be_written) in enumerate(parameters):
            called = f" ({source_name})" if source_name else ""
            label = f"argument {position}{called} of @{name}"
            self.parameters.append(Parameter(label, type_, may_be_written))
        self.takes_arrays = any(parameter.is_array for parameter in self.parameters)

    def check_count(self, values: Sequence[Any]) -> None:
        if len(values) != len(self.parameters):
            wanted = len(self.parameters)
            raise TypeError(f"@{self.name} takes {wanted} arguments, but is given {len(values)}")

    def arrays(self, values: Sequence[Any]) -> Arguments | None:
        """The arrays among `values`, checked. NumPy is imported only if there are any."""
        if not self.takes_arrays:
            return None
        from ._arrays import Arguments

        return Arguments(self, values)


def _as_returned(results: list[Any]) -> Any:
    return None if not results else results[0] if len(results) == 1 else tuple(results)


class Function:
    """A compiled function. It returns None, its one result, or a tuple."""

    def __init__(self, machine: _core.Machine, signature: Signature) -> None:
        self._machine = machine
        self._signature = signature

    def __call__(self, *values: Any) -> Any:
        signature = self._signature
        signature.check_count(values)
        arrays = signature.arrays(values)
        passed = arrays.in_native_layout() if arrays else {}
        arguments = [
            passed[position] if position in passed else parameter.number(values[position])
            for position, parameter in enumerate(signature.parameters)
        ]

        # The code prints through the C library, which knows nothing of Python's buffer.
        if sys.stdout is not None:
            sys.stdout.flush()
        try:
            returned = self._machine.call(signature.name, arguments, signature.results)
        finally:
            if arrays:
                arrays.write_copies_back()
        return _as_returned(list(map(_native_result, returned, signature.results)))

    def __repr__(self) -> str:
        inputs = ", ".join(str(parameter.type) for parameter in self._signature.parameters)
        results = ", ".join(map(str, self._signature.results))
        return f"<compiled @{self._signature.name}({inputs}) -> ({results})>"


def _native_result(result: Any, type_: Type) -> Any:
    if isinstance(result, Attribute):
        return result.value
    from ._arrays import from_native

    return from_native(type_, *result)


class Compiled:
    """A module as native code. Its functions are its attributes, and its items."""

    def __init__(self, module: Module, fast_math: bool) -> None:
        names = _core.public_functions(module)
        signatures = [Signature(module, name) for name in names]
        machine = _core.compile(module, fast_math)
        self._functions = {it.name: Function(machine, it) for it in signatures}

    def __getitem__(self, name: str) -> Function:
        return self._functions[name.removeprefix("@")]

    def __getattr__(self, name: str) -> Function:
        functions: dict[str, Function] = self.__dict__.get("_functions", {})
        if name not in functions:
            raise AttributeError(f"the module has no public function '{name}'", name=name, obj=self)
        return functions[name]

    def __dir__(self) -> list[str]:
        return list(self._functions)


def interpret(module: Module, name: str, values: Sequence[Any], max_steps: int | None) -> Any:
    """Calls a function as `Function` does. What it prints goes to `sys.stdout`."""
    signature = Signature(module, name)
    signature.check_count(values)
    arrays = signature.arrays(values)
    constants = arrays.as_constants() if arrays else {}
    arguments = [
        constants[position] if position in constants else parameter.number(values[position])
        for position, parameter in enumerate(signature.parameters)
    ]

    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    results, afterwards = _core.interpret(
        module, name, arguments, max_steps, lambda data: print(decoder.decode(data), end="")
    )
    if arrays:
        arrays.write_constants_back(afterwards)
    return _as_returned([_interpreted(result, name, it) for it, result in enumerate(results)])


def _interpreted(result: Attribute | None, function: str, position: int) -> Any:
    if result is None:
        problem = "is poison, is not initialized, or has no value in Python"
        raise ValueError(f"result {position} of @{function} {problem}")
    if result.type is not None and result.type.shape is not None:
        return result.__array__()
    return result.value
