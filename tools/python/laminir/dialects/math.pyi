# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
from .. import _hints as _h

class absi(_h.Op):
    """The magnitude. The least integer stays as it is."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ctlz(_h.Op):
    """The number of zeros above the highest set bit."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cttz(_h.Op):
    """The number of zeros below the lowest set bit."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ctpop(_h.Op):
    """The number of set bits."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ipowi(_h.Op):
    """A signed power, which wraps. A negative exponent divides, rounding toward zero."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class isfinite(_h.Op):
    """Whether a float is neither infinite nor NaN."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class isinf(_h.Op):
    """Whether a float is infinite."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class isnan(_h.Op):
    """Whether a float is NaN."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class isnormal(_h.Op):
    """Whether a float is finite, and neither zero nor subnormal."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class absf(_h.Op):
    """The magnitude."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceil(_h.Op):
    """The nearest integer above."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class floor(_h.Op):
    """The nearest integer below."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class round(_h.Op):
    """The nearest integer, and for a tie the one further from zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class roundeven(_h.Op):
    """The nearest integer, and for a tie the even one."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class trunc(_h.Op):
    """The nearest integer toward zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class clampf(_h.Op):
    """The value, moved into a range. An empty range gives poison."""
    __match_args__ = ("value", "min", "max", "result")
    value: _h.Value
    min: _h.Value
    max: _h.Value
    fastmath: _h.Any
    def __new__(cls, value: _h.Operand, min: _h.Operand, max: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fma(_h.Op):
    """`a * b + c`, rounded once."""
    __match_args__ = ("a", "b", "c", "result")
    a: _h.Value
    b: _h.Value
    c: _h.Value
    fastmath: _h.Any
    def __new__(cls, a: _h.Operand, b: _h.Operand, c: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sqrt(_h.Op):
    """The square root."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rsqrt(_h.Op):
    """One over the square root."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cbrt(_h.Op):
    """The cube root."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class exp(_h.Op):
    """`e` to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class exp2(_h.Op):
    """2 to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class expm1(_h.Op):
    """`exp(x) - 1`, accurate near zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log(_h.Op):
    """The natural logarithm."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log2(_h.Op):
    """The logarithm to base 2."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log10(_h.Op):
    """The logarithm to base 10."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log1p(_h.Op):
    """`log(1 + x)`, accurate near zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class erf(_h.Op):
    """The error function."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class erfc(_h.Op):
    """One less the error function."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sin(_h.Op):
    """The sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cos(_h.Op):
    """The cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class tan(_h.Op):
    """The tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class asin(_h.Op):
    """The inverse sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class acos(_h.Op):
    """The inverse cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atan(_h.Op):
    """The inverse tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sinh(_h.Op):
    """The hyperbolic sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cosh(_h.Op):
    """The hyperbolic cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class tanh(_h.Op):
    """The hyperbolic tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class asinh(_h.Op):
    """The inverse hyperbolic sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class acosh(_h.Op):
    """The inverse hyperbolic cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atanh(_h.Op):
    """The inverse hyperbolic tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class powf(_h.Op):
    """`lhs` to the power `rhs`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atan2(_h.Op):
    """The angle of the point `(rhs, lhs)`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class copysign(_h.Op):
    """The magnitude of `lhs` with the sign of `rhs`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sincos(_h.Op):
    """The sine and the cosine."""
    __match_args__ = ("operand", "sin", "cos")
    operand: _h.Value
    fastmath: _h.Any
    sin: _h.Value
    cos: _h.Value
    def __new__(cls, operand: _h.Operand, sin: _h.Result = ..., cos: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fpowi(_h.Op):
    """A float to a signed integer power, by repeated squaring."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
