# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins
import typing

from .. import _hints as _h

class generic(_h.Op):
    """A nest of loops around any scalar body."""
    __match_args__ = ("inputs", "inits", "indexing_maps", "iterator_types", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    indexing_maps: _h.Any
    iterator_types: _h.Any
    doc: _h.Str | None
    library_call: _h.Str | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., indexing_maps: _h.Any = ..., iterator_types: _h.Any = ..., results: _h.Results = ..., *, doc: _h.Str | _h.Given = ..., library_call: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class yield_(_h.Op):
    """Ends the body of a structured op."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class index(_h.Op):
    """The counter of one loop of the structured op around it."""
    __match_args__ = ("dim", "result")
    dim: _h.Int
    def __new__(cls, dim: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class map(_h.Op):
    """A function of the elements at each place of several operands of one shape."""
    __match_args__ = ("inputs", "init", "results")
    inputs: builtins.tuple[_h.Value, ...]
    init: _h.Value
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., init: _h.Operand = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reduce(_h.Op):
    """Combines the elements along some dimensions into the inits, in the order of their indices."""
    __match_args__ = ("operands", "dimensions", "results")
    dimensions: _h.Ints
    body: _h.Region
    def __new__(cls, operands: _h.Operands = ..., dimensions: _h.Ints | _h.Given = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class transpose(_h.Op):
    """The elements of its input, with the dimensions in another order."""
    __match_args__ = ("input", "init", "permutation", "results")
    input: _h.Value
    init: _h.Value
    permutation: _h.Ints
    body: _h.Region
    def __new__(cls, input: _h.Operand, init: _h.Operand, permutation: _h.Ints | _h.Given, results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class broadcast(_h.Op):
    """Its input, repeated along new dimensions."""
    __match_args__ = ("input", "init", "dimensions", "results")
    input: _h.Value
    init: _h.Value
    dimensions: _h.Ints
    body: _h.Region
    def __new__(cls, input: _h.Operand, init: _h.Operand, dimensions: _h.Ints | _h.Given, results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class elementwise(_h.Op):
    """One of a fixed set of functions, applied to each element. Its maps may transpose or broadcast."""
    __match_args__ = ("inputs", "inits", "function", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    function: typing.Literal["exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt", "square", "tanh", "erf", "add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf", "select"]
    indexing_maps: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., function: typing.Literal["exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt", "square", "tanh", "erf", "add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf", "select"] | _h.Given = ..., results: _h.Results = ..., *, indexing_maps: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class exp(_h.Op):
    """Elementwise: `e` to the power."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class log(_h.Op):
    """Elementwise: the natural logarithm."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class abs(_h.Op):
    """Elementwise: the magnitude."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ceil(_h.Op):
    """Elementwise: rounds up."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class floor(_h.Op):
    """Elementwise: rounds down."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class negf(_h.Op):
    """Elementwise: the negation."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reciprocal(_h.Op):
    """Elementwise: one over it."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class round(_h.Op):
    """Elementwise: rounds to the nearest, and halves away from zero."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sqrt(_h.Op):
    """Elementwise: the square root."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rsqrt(_h.Op):
    """Elementwise: one over the square root."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class square(_h.Op):
    """Elementwise: its product with itself."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class tanh(_h.Op):
    """Elementwise: the hyperbolic tangent."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class erf(_h.Op):
    """Elementwise: the error function."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class add(_h.Op):
    """Elementwise: the sum. Of `i1`s, whether either is set."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sub(_h.Op):
    """Elementwise: the difference."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mul(_h.Op):
    """Elementwise: the product."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class div(_h.Op):
    """Elementwise: the quotient, with integers read as signed."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class div_unsigned(_h.Op):
    """Elementwise: the quotient of unsigned integers."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class max(_h.Op):
    """Elementwise: the greater, with integers read as signed. A NaN wins."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class min(_h.Op):
    """Elementwise: the lesser, with integers read as signed. A NaN wins."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class powf(_h.Op):
    """Elementwise: the first to the power of the second."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class select(_h.Op):
    """Elementwise: the second if the first is true, and else the third."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fill(_h.Op):
    """Sets every element to a scalar."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fill_rng_2d(_h.Op):
    """Fills a matrix with pseudo-random numbers. It takes a minimum, a maximum and a seed."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dot(_h.Op):
    """Adds the dot product of two vectors."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class matvec(_h.Op):
    """Adds the product of a matrix and a vector."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class vecmat(_h.Op):
    """Adds the product of a vector and a matrix."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class batch_matvec(_h.Op):
    """`linalg.matvec` for each of a batch."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class batch_vecmat(_h.Op):
    """`linalg.vecmat` for each of a batch."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mmt4d(_h.Op):
    """Adds the product of a matrix and a transposed one, both laid out in tiles."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class batch_mmt4d(_h.Op):
    """`linalg.mmt4d` for each of a batch."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class quantized_matmul(_h.Op):
    """Adds the product of two matrices, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class quantized_batch_matmul(_h.Op):
    """`linalg.quantized_matmul` for each of a batch."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_1d(_h.Op):
    """Adds a convolution in one dimension, with no channels."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d(_h.Op):
    """Adds a convolution in two dimensions, with no channels."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_3d(_h.Op):
    """Adds a convolution in three dimensions, with no channels."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class copy(_h.Op):
    """Converts each element to the type of the init."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    cast: typing.Literal["cast_signed", "cast_unsigned"] | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, cast: typing.Literal["cast_signed", "cast_unsigned"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class matmul(_h.Op):
    """Adds the product of two matrices."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    indexing_maps: _h.Any
    cast: typing.Literal["cast_signed", "cast_unsigned"] | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, indexing_maps: _h.Any = ..., cast: typing.Literal["cast_signed", "cast_unsigned"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class batch_matmul(_h.Op):
    """`linalg.matmul` for each of a batch."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    indexing_maps: _h.Any
    cast: typing.Literal["cast_signed", "cast_unsigned"] | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, indexing_maps: _h.Any = ..., cast: typing.Literal["cast_signed", "cast_unsigned"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class batch_reduce_matmul(_h.Op):
    """Adds the products of a batch of matrices to one."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    indexing_maps: _h.Any
    cast: typing.Literal["cast_signed", "cast_unsigned"] | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, indexing_maps: _h.Any = ..., cast: typing.Literal["cast_signed", "cast_unsigned"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class contract(_h.Op):
    """Adds the products of two operands, summed over the loops that the map of the init lacks."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    indexing_maps: _h.Any
    cast: typing.Literal["cast_signed", "cast_unsigned"] | None
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, indexing_maps: _h.Any = ..., cast: typing.Literal["cast_signed", "cast_unsigned"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_1d_nwc_wcf(_h.Op):
    """Adds the convolution of an NWC image and a filter in WCF."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_1d_ncw_fcw(_h.Op):
    """Adds the convolution of an NCW image and a filter in FCW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwc_hwcf(_h.Op):
    """Adds the convolution of an NHWC image and a filter in HWCF."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwc_hwcf_q(_h.Op):
    """Adds the convolution of an NHWC image and a filter in HWCF, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwc_fhwc(_h.Op):
    """Adds the convolution of an NHWC image and a filter in FHWC."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwc_fhwc_q(_h.Op):
    """Adds the convolution of an NHWC image and a filter in FHWC, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nchw_fchw(_h.Op):
    """Adds the convolution of an NCHW image and a filter in FCHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nchw_fchw_q(_h.Op):
    """Adds the convolution of an NCHW image and a filter in FCHW, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_ngchw_fgchw(_h.Op):
    """Adds the grouped convolution of an NGCHW image and a filter in FGCHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_ngchw_gfchw(_h.Op):
    """Adds the grouped convolution of an NGCHW image and a filter in GFCHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_ngchw_gfchw_q(_h.Op):
    """Adds the grouped convolution of an NGCHW image and a filter in GFCHW, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwgc_gfhwc(_h.Op):
    """Adds the grouped convolution of an NHWGC image and a filter in GFHWC."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_2d_nhwgc_gfhwc_q(_h.Op):
    """Adds the grouped convolution of an NHWGC image and a filter in GFHWC, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_3d_ndhwc_dhwcf(_h.Op):
    """Adds the convolution of an NDHWC image and a filter in DHWCF."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_3d_ndhwc_dhwcf_q(_h.Op):
    """Adds the convolution of an NDHWC image and a filter in DHWCF, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class conv_3d_ncdhw_fcdhw(_h.Op):
    """Adds the convolution of an NCDHW image and a filter in FCDHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_1d_nwc_wc(_h.Op):
    """Adds the depthwise convolution of an NWC image and a filter in WC."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_1d_ncw_cw(_h.Op):
    """Adds the depthwise convolution of an NCW image and a filter in CW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_1d_nwc_wcm(_h.Op):
    """Adds the depthwise convolution of an NWC image and a filter in WCM."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_2d_nhwc_hwc(_h.Op):
    """Adds the depthwise convolution of an NHWC image and a filter in HWC."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_2d_nhwc_hwc_q(_h.Op):
    """Adds the depthwise convolution of an NHWC image and a filter in HWC, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_2d_nchw_chw(_h.Op):
    """Adds the depthwise convolution of an NCHW image and a filter in CHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_2d_nhwc_hwcm(_h.Op):
    """Adds the depthwise convolution of an NHWC image and a filter in HWCM."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_2d_nhwc_hwcm_q(_h.Op):
    """Adds the depthwise convolution of an NHWC image and a filter in HWCM, each less its zero point."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_3d_ndhwc_dhwc(_h.Op):
    """Adds the depthwise convolution of an NDHWC image and a filter in DHWC."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_3d_ncdhw_cdhw(_h.Op):
    """Adds the depthwise convolution of an NCDHW image and a filter in CDHW."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class depthwise_conv_3d_ndhwc_dhwcm(_h.Op):
    """Adds the depthwise convolution of an NDHWC image and a filter in DHWCM."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nwc_sum(_h.Op):
    """The sum of the init and each window of an NWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nwc_max(_h.Op):
    """The maximum of the init and each window of an NWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nwc_min(_h.Op):
    """The minimum of the init and each window of an NWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nwc_max_unsigned(_h.Op):
    """The unsigned maximum of the init and each window of an NWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nwc_min_unsigned(_h.Op):
    """The unsigned minimum of the init and each window of an NWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_ncw_sum(_h.Op):
    """The sum of the init and each window of an NCW image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_ncw_max(_h.Op):
    """The maximum of the init and each window of an NCW image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nhwc_sum(_h.Op):
    """The sum of the init and each window of an NHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nhwc_max(_h.Op):
    """The maximum of the init and each window of an NHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nhwc_min(_h.Op):
    """The minimum of the init and each window of an NHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nhwc_max_unsigned(_h.Op):
    """The unsigned maximum of the init and each window of an NHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nhwc_min_unsigned(_h.Op):
    """The unsigned minimum of the init and each window of an NHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nchw_sum(_h.Op):
    """The sum of the init and each window of an NCHW image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_nchw_max(_h.Op):
    """The maximum of the init and each window of an NCHW image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_ndhwc_sum(_h.Op):
    """The sum of the init and each window of an NDHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_ndhwc_max(_h.Op):
    """The maximum of the init and each window of an NDHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pooling_ndhwc_min(_h.Op):
    """The minimum of the init and each window of an NDHWC image."""
    __match_args__ = ("inputs", "inits", "results")
    inputs: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    strides: _h.Any
    dilations: _h.Any
    body: _h.Region
    def __new__(cls, inputs: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, strides: _h.Any = ..., dilations: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class softmax(_h.Op):
    """`exp(x - max) / sum` of each element, where `max` is the greatest element along one dimension, and `sum` that of the exponentials along it."""
    __match_args__ = ("input", "init", "dimension", "results")
    input: _h.Value
    init: _h.Value
    dimension: _h.Int
    def __new__(cls, input: _h.Operand, init: _h.Operand, dimension: _h.Int | _h.Given, results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pack(_h.Op):
    """A tensor cut into tiles. The outer dimensions of the result count tiles, and the inner ones run within a tile."""
    __match_args__ = ("source", "init", "padding", "tiles", "tiled_dimensions", "static_tiles", "result")
    source: _h.Value
    init: _h.Value
    padding: _h.Value | None
    tiles: builtins.tuple[_h.Value, ...]
    outer_order: _h.Ints | None
    tiled_dimensions: _h.Ints
    static_tiles: _h.Ints
    def __new__(cls, source: _h.Operand, init: _h.Operand, padding: _h.Operand | None = ..., tiles: _h.Operands = ..., tiled_dimensions: _h.Ints | _h.Given = ..., static_tiles: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, outer_order: _h.Ints | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class unpack(_h.Op):
    """The tensor that was cut into these tiles, without any padding."""
    __match_args__ = ("source", "init", "tiles", "tiled_dimensions", "static_tiles", "result")
    source: _h.Value
    init: _h.Value
    tiles: builtins.tuple[_h.Value, ...]
    outer_order: _h.Ints | None
    tiled_dimensions: _h.Ints
    static_tiles: _h.Ints
    def __new__(cls, source: _h.Operand, init: _h.Operand, tiles: _h.Operands = ..., tiled_dimensions: _h.Ints | _h.Given = ..., static_tiles: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, outer_order: _h.Ints | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class winograd_filter_transform(_h.Op):
    """Transforms an FHWC filter into a tensor of shape `[a, a, C, F]`."""
    __match_args__ = ("input", "init", "fmr", "result")
    input: _h.Value
    init: _h.Value
    fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"]
    def __new__(cls, input: _h.Operand, init: _h.Operand, fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"] | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class winograd_input_transform(_h.Op):
    """Transforms overlapping tiles of an NHWC image into a tensor of shape `[a, a, rows of tiles, columns of tiles, N, C]`."""
    __match_args__ = ("input", "init", "fmr", "result")
    input: _h.Value
    init: _h.Value
    fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"]
    def __new__(cls, input: _h.Operand, init: _h.Operand, fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"] | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class winograd_output_transform(_h.Op):
    """Transforms a tensor of shape `[a, a, rows of tiles, columns of tiles, N, F]` back, and adds it to an NHWF init."""
    __match_args__ = ("input", "init", "fmr", "result")
    input: _h.Value
    init: _h.Value
    fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"]
    def __new__(cls, input: _h.Operand, init: _h.Operand, fmr: typing.Literal["F_2_3", "F_4_3", "F_2_5"] | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
