"""`Module`: reading, transforming, running and writing one."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from . import _core, _running
from ._classes import add_fields
from ._errors import Diagnostic
from ._op import Op
from ._passes import Step, prepare

if TYPE_CHECKING:
    from types import TracebackType


@dataclass(frozen=True)
class Report:
    """What `Module.run` has found."""

    remarks: tuple[Diagnostic, ...]
    """What passes did and why they left code alone, if `remarks` or `explain` was given."""
    output: str
    """What passes such as `print-op-stats` have printed."""
    applied: dict[str, int]
    """How often each pattern has applied, if the run was counted, checked or traced."""
    changes: int
    """The changes that `check` or `prove` has seen."""
    tested: int
    """Those of them for which the code was run before and after."""
    proved: int
    """Those that were proved instead."""


@dataclass(frozen=True)
class _Inspection:
    check: bool
    prove: bool
    count: bool
    explain: bool
    remarks: bool
    trace: str | os.PathLike[str] | None


class Module(Op):
    """A `builtin.module`. `Module()` makes an empty one, and `with module:` builds at its end."""

    __slots__ = ()
    sym_name: str | None

    def __new__(cls, *, allow_unregistered: bool = False) -> Module:
        return cast(Module, _core.empty_module(allow_unregistered))

    @property
    def body(self) -> _core.Region:
        """Its one region."""
        return self.regions[0]

    def __enter__(self) -> Module:
        self.body.__enter__()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.body.__exit__(kind, error, traceback)

    def __getitem__(self, symbol: str) -> Any:
        """The op that defines `symbol`, such as a function."""
        found = self._symbol(symbol.removeprefix("@"))
        if found is None:
            raise KeyError(symbol)
        return found

    def __contains__(self, item: str | Op) -> bool:
        if isinstance(item, str):
            return self._symbol(item.removeprefix("@")) is not None
        return item.parent == self

    def copy(self) -> Module:
        """A new module with the same contents. Large constants are shared."""
        return cast(Module, _core.copy_module(self))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Module:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_bytecode(),)

    def verify(self) -> None:
        """Raises `Error` unless it is valid."""
        _core.verify(self)

    def run(
        self,
        *steps: Step,
        check: bool = False,
        prove: bool = False,
        count: bool = False,
        explain: bool = False,
        remarks: bool = False,
        trace: str | os.PathLike[str] | None = None,
    ) -> Report:
        """Transforms it in place, by each of `steps` in turn. If one fails, nothing changes.

        A step is the text of passes, such as "canonicalize,cse"; a pattern or a list of them, for
        the greedy driver; a driver; or a function that takes the module.

        `check` runs the code before and after each rewrite, and `prove` tries to prove each first.
        Both raise at a wrong one. `count` counts the patterns that apply, `explain` says why the
        others do not, and `trace` names a page to write that steps through them.
        """
        inspection = _Inspection(check, prove, count, explain, remarks, trace)
        found, output, applied, coverage = _core.run(self, list(map(prepare, steps)), inspection)
        for diagnostic in found:
            if diagnostic.severity == "warning":
                warnings.warn(diagnostic.text, stacklevel=2)
        said = tuple(diagnostic for diagnostic in found if diagnostic.severity != "warning")
        return Report(said, output, applied, *coverage)

    def compile(self, *, fast_math: bool = False) -> _running.Compiled:
        """Its public functions as native code. `fast_math` lets floats be rounded otherwise."""
        return _running.Compiled(self, fast_math)

    def interpret(self, *arguments: Any, entry: str = "main", max_steps: int | None = None) -> Any:
        """Calls the function `entry` in the interpreter, which raises at undefined behaviour."""
        return _running.interpret(self, entry.removeprefix("@"), arguments, max_steps)

    def to_bytecode(self) -> bytes:
        """It in MLIR's bytecode."""
        return _core.to_bytecode(self)

    def save(self, path: str | os.PathLike[str], *, bytecode: bool | None = None) -> None:
        """Writes it to a file, which by default holds bytecode if its name ends in `.mlirbc`."""
        path = Path(path).absolute()
        if bytecode is None:
            bytecode = path.suffix == ".mlirbc"
        _core.write_file(path, self.to_bytecode() if bytecode else self.to_text().encode())


_MODULE = next(kind for kind in _core.kinds_of("builtin") if kind.name == "builtin.module")
add_fields(Module, _MODULE)
delattr(Module, "__signature__")
_core.bind_op_class(_MODULE, Module)


def parse(text: str | bytes, *, name: str = "<text>", allow_unregistered: bool = False) -> Module:
    """Reads and verifies a module, from text or bytecode. Diagnostics call it `name`."""
    data = text.encode() if isinstance(text, str) else text
    return cast(Module, _core.parse(name, data, allow_unregistered))


def load(path: str | os.PathLike[str], *, allow_unregistered: bool = False) -> Module:
    """As `parse`, from a file."""
    name = os.fsencode(path).decode(errors="replace")
    return parse(Path(path).read_bytes(), name=name, allow_unregistered=allow_unregistered)


def _unpickle(bytecode: bytes) -> Module:
    return parse(bytecode, allow_unregistered=True)
