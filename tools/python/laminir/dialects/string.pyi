# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class constant(_h.Op):
    """A string that is known."""
    __match_args__ = ("value", "result")
    value: _h.Str
    def __new__(cls, value: _h.Str | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class concat(_h.Op):
    """Two or more strings in a row, in one allocation."""
    __match_args__ = ("pieces", "result")
    pieces: builtins.tuple[_h.Value, ...]
    def __new__(cls, pieces: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class from_int(_h.Op):
    """An integer, read as signed, in decimal."""
    __match_args__ = ("value", "result")
    value: _h.Value
    def __new__(cls, value: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class length(_h.Op):
    """The length of a string."""
    __match_args__ = ("string", "result")
    string: _h.Value
    def __new__(cls, string: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class equal(_h.Op):
    """Compares two strings."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class print(_h.Op):
    """Writes a string and a newline."""
    __match_args__ = ("string",)
    string: _h.Value
    def __new__(cls, string: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class builder(_h.Op):
    """A new builder."""
    __match_args__ = ("initial", "builder")
    initial: _h.Value | None
    builder: _h.Value
    def __new__(cls, initial: _h.Operand | None = ..., builder: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class append(_h.Op):
    """Adds to the end of a builder, in amortized time proportional to what is added."""
    __match_args__ = ("builder", "piece", "result")
    builder: _h.Value
    piece: _h.Value
    def __new__(cls, builder: _h.Operand, piece: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class to_string(_h.Op):
    """What a builder holds now. The builder stays usable."""
    __match_args__ = ("builder", "result")
    builder: _h.Value
    def __new__(cls, builder: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class safepoint(_h.Op):
    """Lists, for a managed runtime's collector, the values that are live across it. Being listed is not a read."""
    __match_args__ = ("roots",)
    roots: builtins.tuple[_h.Value, ...]
    def __new__(cls, roots: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
