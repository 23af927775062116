# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
from .. import _hints as _h

class constant(_h.Op):
    """A constant."""
    __match_args__ = ("value", "result")
    value: _h.Any
    def __new__(cls, value: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class create(_h.Op):
    """A complex number from its parts."""
    __match_args__ = ("real", "imaginary", "result")
    real: _h.Value
    imaginary: _h.Value
    def __new__(cls, real: _h.Operand, imaginary: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class re(_h.Op):
    """The real part."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class im(_h.Op):
    """The imaginary part."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bitcast(_h.Op):
    """The same bits as another type. The real part is the low half."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class add(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sub(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mul(_h.Op):
    """The product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class div(_h.Op):
    """The quotient."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pow(_h.Op):
    """The principal value of `lhs` to the power `rhs`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atan2(_h.Op):
    """The inverse tangent of `lhs / rhs`, as `math.atan2` has it for real numbers."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class neg(_h.Op):
    """The negative."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conj(_h.Op):
    """The conjugate."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sign(_h.Op):
    """The number divided by its magnitude, or zero for zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sqrt(_h.Op):
    """The square root whose real part is not negative."""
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

class exp(_h.Op):
    """`e` to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class expm1(_h.Op):
    """`exp(z) - 1`, accurate near zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log(_h.Op):
    """The principal value of the natural logarithm."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log1p(_h.Op):
    """`log(1 + z)`, accurate near zero."""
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

class tanh(_h.Op):
    """The hyperbolic tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class abs(_h.Op):
    """The distance from zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class angle(_h.Op):
    """The angle from the positive real axis, between minus and plus pi."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class eq(_h.Op):
    """Whether both parts are equal. NaN equals nothing."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class neq(_h.Op):
    """The opposite of `complex.eq`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class powi(_h.Op):
    """A number to a signed integer power."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
