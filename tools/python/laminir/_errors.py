"""Diagnostics, and the exceptions that carry them."""

import linecache
from dataclasses import dataclass
from typing import NamedTuple


class Location(NamedTuple):
    """A place in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Diagnostic:
    """An error, warning, remark or note. It prints as the command shows it."""

    severity: str
    message: str
    location: Location | None
    notes: tuple["Diagnostic", ...]
    text: str

    def __str__(self) -> str:
        return self.text


def describe(
    severity: str,
    message: str,
    position: tuple[str, int, int] | None,
    notes: list[Diagnostic],
    text: str,
) -> Diagnostic:
    """Makes a diagnostic for the compiler, which has no source for the lines of Python files."""
    location = Location(*position) if position else None
    text = text.rstrip("\n")
    if location and location.file.endswith(".py") and "\n" not in text:
        text += "\n" + linecache.getline(location.file, location.line)
    return Diagnostic(severity, message, location, tuple(notes), text.rstrip("\n"))


class Error(Exception):
    """The compiler refuses its input. If Python code has raised, that is the `__cause__`."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    @property
    def message(self) -> str:
        """That of the first error, without its place."""
        return self.diagnostics[0].message

    @property
    def location(self) -> Location | None:
        """The place of the first error."""
        return self.diagnostics[0].location

    def __str__(self) -> str:
        return "\n".join(diagnostic.text for diagnostic in self.diagnostics)


class ErasedError(RuntimeError):
    """An op, value, block or region is used after it is gone."""


class InternalError(RuntimeError):
    """The compiler has met a state that it takes for impossible."""


for _public in (Location, Diagnostic, Error, ErasedError, InternalError):
    _public.__module__ = "laminir"
