# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import typing

from .. import _hints as _h

class constant(_h.Op):
    """A number, or a vector or tensor of numbers."""
    __match_args__ = ("value", "result")
    value: _h.Any
    def __new__(cls, value: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class select(_h.Op):
    """One of two values. A vector or tensor of conditions chooses lane by lane."""
    __match_args__ = ("condition", "if_true", "if_false", "result")
    condition: _h.Value
    if_true: _h.Value
    if_false: _h.Value
    def __new__(cls, condition: _h.Operand, if_true: _h.Operand, if_false: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cmpi(_h.Op):
    """Compares two integers."""
    __match_args__ = ("predicate", "lhs", "rhs", "result")
    predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] | _h.Given, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cmpf(_h.Op):
    """Compares two floats."""
    __match_args__ = ("predicate", "lhs", "rhs", "result")
    predicate: typing.Literal["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, predicate: typing.Literal["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"] | _h.Given, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class addi(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class subi(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class muli(_h.Op):
    """The low half of the product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shli(_h.Op):
    """A shift to the left. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class divsi(_h.Op):
    """The signed quotient, rounded toward zero."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class divui(_h.Op):
    """The unsigned quotient, rounded down."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shrsi(_h.Op):
    """A shift to the right that copies the sign. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shrui(_h.Op):
    """A shift to the right that brings in zeros. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceildivsi(_h.Op):
    """The signed quotient, rounded up."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceildivui(_h.Op):
    """The unsigned quotient, rounded up."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class floordivsi(_h.Op):
    """The signed quotient, rounded down."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class remsi(_h.Op):
    """The remainder of `arith.divsi`, which has the sign of the dividend."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class remui(_h.Op):
    """The remainder of `arith.divui`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class andi(_h.Op):
    """The bits that are set in both."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ori(_h.Op):
    """The bits that are set in either."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class xori(_h.Op):
    """The bits that are set in just one."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maxsi(_h.Op):
    """The signed maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maxui(_h.Op):
    """The unsigned maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class minsi(_h.Op):
    """The signed minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class minui(_h.Op):
    """The unsigned minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class addui_extended(_h.Op):
    """The sum, and whether it wrapped as an unsigned number."""
    __match_args__ = ("lhs", "rhs", "sum", "overflow")
    lhs: _h.Value
    rhs: _h.Value
    sum: _h.Value
    overflow: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, sum: _h.Result = ..., overflow: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mulsi_extended(_h.Op):
    """The signed product, at twice the width."""
    __match_args__ = ("lhs", "rhs", "low", "high")
    lhs: _h.Value
    rhs: _h.Value
    low: _h.Value
    high: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, low: _h.Result = ..., high: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mului_extended(_h.Op):
    """The unsigned product, at twice the width."""
    __match_args__ = ("lhs", "rhs", "low", "high")
    lhs: _h.Value
    rhs: _h.Value
    low: _h.Value
    high: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, low: _h.Result = ..., high: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class negf(_h.Op):
    """The operand with its sign flipped."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class addf(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class subf(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mulf(_h.Op):
    """The product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class divf(_h.Op):
    """The quotient."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class remf(_h.Op):
    """The remainder, which has the sign of the dividend."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maximumf(_h.Op):
    """The greater, or NaN if either is."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class minimumf(_h.Op):
    """The lesser, or NaN if either is."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maxnumf(_h.Op):
    """The greater, or the other if one is NaN."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class minnumf(_h.Op):
    """The lesser, or the other if one is NaN."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extsi(_h.Op):
    """Widens an integer with copies of its sign."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extui(_h.Op):
    """Widens an integer with zeros."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class trunci(_h.Op):
    """Keeps the low bits of an integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    overflow: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class index_cast(_h.Op):
    """Converts to or from `index`, with copies of the sign where that widens."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class index_castui(_h.Op):
    """Converts to or from `index`, with zeros where that widens."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bitcast(_h.Op):
    """Reads the same bits as another type."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sitofp(_h.Op):
    """The float nearest to a signed integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class uitofp(_h.Op):
    """The float nearest to an unsigned integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fptosi(_h.Op):
    """A float rounded toward zero, as a signed integer. One that does not fit gives poison."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fptoui(_h.Op):
    """A float rounded toward zero, as an unsigned integer. One that does not fit gives poison."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extf(_h.Op):
    """Widens a float."""
    __match_args__ = ("input", "output")
    input: _h.Value
    fastmath: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class truncf(_h.Op):
    """Narrows a float."""
    __match_args__ = ("input", "output")
    input: _h.Value
    rounding: typing.Literal["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] | None
    fastmath: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, rounding: typing.Literal["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] | _h.Given = ..., fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scaling_extf(_h.Op):
    """Widens a float and multiplies it by the power of two in a scale."""
    __match_args__ = ("input", "scale", "output")
    input: _h.Value
    scale: _h.Value
    fastmath: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, scale: _h.Operand, output: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scaling_truncf(_h.Op):
    """Divides a float by the power of two in a scale, and narrows it."""
    __match_args__ = ("input", "scale", "output")
    input: _h.Value
    scale: _h.Value
    rounding: typing.Literal["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] | None
    fastmath: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, scale: _h.Operand, output: _h.Result = ..., *, rounding: typing.Literal["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] | _h.Given = ..., fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
