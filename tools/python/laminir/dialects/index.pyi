# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import typing

from .. import _hints as _h

class add(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sub(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mul(_h.Op):
    """The low half of the product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maxs(_h.Op):
    """The signed maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maxu(_h.Op):
    """The unsigned maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mins(_h.Op):
    """The signed minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class minu(_h.Op):
    """The unsigned minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shl(_h.Op):
    """A shift to the left. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shrs(_h.Op):
    """A shift to the right that copies the sign. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shru(_h.Op):
    """A shift to the right that brings in zeros. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class and_(_h.Op):
    """The bits that are set in both."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class or_(_h.Op):
    """The bits that are set in either."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class xor(_h.Op):
    """The bits that are set in just one."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class divs(_h.Op):
    """The signed quotient, rounded toward zero."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class divu(_h.Op):
    """The unsigned quotient, rounded down."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceildivs(_h.Op):
    """The signed quotient, rounded up."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceildivu(_h.Op):
    """The unsigned quotient, rounded up."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class floordivs(_h.Op):
    """The signed quotient, rounded down."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rems(_h.Op):
    """The remainder of `index.divs`, which has the sign of the dividend."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class remu(_h.Op):
    """The remainder of `index.divu`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class casts(_h.Op):
    """Converts to or from `index`, with copies of the sign where that widens."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class castu(_h.Op):
    """Converts to or from `index`, with zeros where that widens."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cmp(_h.Op):
    """Compares two indices."""
    __match_args__ = ("predicate", "lhs", "rhs", "result")
    predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] | _h.Given, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sizeof(_h.Op):
    """The number of bits of an `index`."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class constant(_h.Op):
    """A constant `index`."""
    __match_args__ = ("value", "result")
    value: _h.Int
    def __new__(cls, value: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bool_constant(_h.Op):
    """A constant `i1`."""
    __match_args__ = ("value", "result")
    value: _h.Bool
    def __new__(cls, value: _h.Bool | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
