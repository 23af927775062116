# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins
import typing

from .. import _hints as _h

class broadcast(_h.Op):
    """A scalar or a vector, repeated along new leading dimensions and along those of size 1."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class from_elements(_h.Op):
    """A vector of the given scalars."""
    __match_args__ = ("elements", "result")
    elements: builtins.tuple[_h.Value, ...]
    def __new__(cls, elements: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class to_elements(_h.Op):
    """The lanes of a vector, as scalars."""
    __match_args__ = ("source", "elements")
    source: _h.Value
    elements: builtins.tuple[_h.Value, ...]
    def __new__(cls, source: _h.Operand, elements: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class step(_h.Op):
    """The vector 0, 1, 2, ..."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class vscale(_h.Op):
    """The factor by which the hardware multiplies each scalable dimension."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class print(_h.Op):
    """Writes a number, a vector, a string or just punctuation to standard output."""
    __match_args__ = ("source",)
    source: _h.Value | None
    punctuation: typing.Literal["no_punctuation", "newline", "comma", "open", "close"] | None
    text: _h.Any
    def __new__(cls, source: _h.Operand | None = ..., *, punctuation: typing.Literal["no_punctuation", "newline", "comma", "open", "close"] | _h.Given = ..., text: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shape_cast(_h.Op):
    """The same lanes, in the same row-major order, in another shape."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bitcast(_h.Op):
    """The bits of each row, read as lanes of another type. The first lane has the lowest bits."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class type_cast(_h.Op):
    """A buffer in which the last dimensions are seen as part of a vector element, or the other way round."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract(_h.Op):
    """The part of a vector at a position in its leading dimensions. A position out of bounds gives poison."""
    __match_args__ = ("source", "dynamic_position", "static_position", "result")
    source: _h.Value
    dynamic_position: builtins.tuple[_h.Value, ...]
    static_position: _h.Ints
    def __new__(cls, source: _h.Operand, dynamic_position: _h.Operands = ..., static_position: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insert(_h.Op):
    """A vector with another part at a position in its leading dimensions. A position out of bounds gives poison."""
    __match_args__ = ("value", "dest", "dynamic_position", "static_position", "result")
    value: _h.Value
    dest: _h.Value
    dynamic_position: builtins.tuple[_h.Value, ...]
    static_position: _h.Ints
    def __new__(cls, value: _h.Operand, dest: _h.Operand, dynamic_position: _h.Operands = ..., static_position: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract_strided_slice(_h.Op):
    """A box of lanes out of a vector."""
    __match_args__ = ("source", "offsets", "sizes", "strides", "result")
    source: _h.Value
    offsets: _h.Any
    sizes: _h.Any
    strides: _h.Any
    def __new__(cls, source: _h.Operand, offsets: _h.Any, sizes: _h.Any, strides: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insert_strided_slice(_h.Op):
    """A vector with a box of its lanes replaced."""
    __match_args__ = ("value", "dest", "offsets", "strides", "result")
    value: _h.Value
    dest: _h.Value
    offsets: _h.Any
    strides: _h.Any
    def __new__(cls, value: _h.Operand, dest: _h.Operand, offsets: _h.Any, strides: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scalable_extract(_h.Op):
    """Consecutive lanes of a scalable vector. Those past its end are poison."""
    __match_args__ = ("source", "pos", "result")
    source: _h.Value
    pos: _h.Int
    def __new__(cls, source: _h.Operand, pos: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scalable_insert(_h.Op):
    """A scalable vector with consecutive lanes replaced. It is poison if they reach past its end."""
    __match_args__ = ("value", "dest", "pos", "result")
    value: _h.Value
    dest: _h.Value
    pos: _h.Int
    def __new__(cls, value: _h.Operand, dest: _h.Operand, pos: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shuffle(_h.Op):
    """Items of the first dimension of two vectors, in any order and number."""
    __match_args__ = ("first", "second", "mask", "result")
    first: _h.Value
    second: _h.Value
    mask: _h.Ints
    def __new__(cls, first: _h.Operand, second: _h.Operand, mask: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class interleave(_h.Op):
    """The lanes of two vectors in turn."""
    __match_args__ = ("even", "odd", "result")
    even: _h.Value
    odd: _h.Value
    def __new__(cls, even: _h.Operand, odd: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class deinterleave(_h.Op):
    """The even and the odd lanes of a vector."""
    __match_args__ = ("source", "even", "odd")
    source: _h.Value
    even: _h.Value
    odd: _h.Value
    def __new__(cls, source: _h.Operand, even: _h.Result = ..., odd: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class transpose(_h.Op):
    """A vector with its dimensions in another order."""
    __match_args__ = ("source", "permutation", "result")
    source: _h.Value
    permutation: _h.Ints
    def __new__(cls, source: _h.Operand, permutation: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shift(_h.Op):
    """Lane `i` of the result is lane `i + amount` of the source, or zero if there is no such lane."""
    __match_args__ = ("source", "amount", "result")
    source: _h.Value
    amount: _h.Value
    def __new__(cls, source: _h.Operand, amount: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rotate(_h.Op):
    """Lane `i` of the result is lane `i + amount` of the source, modulo its length."""
    __match_args__ = ("source", "amount", "result")
    source: _h.Value
    amount: _h.Value
    def __new__(cls, source: _h.Operand, amount: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fma(_h.Op):
    """`lhs * rhs + acc` in each lane, rounded once."""
    __match_args__ = ("lhs", "rhs", "acc", "result")
    lhs: _h.Value
    rhs: _h.Value
    acc: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, acc: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class outerproduct(_h.Op):
    """Each lane of a vector times each of another, or times a scalar. Floats are added with one rounding."""
    __match_args__ = ("lhs", "rhs", "acc", "result")
    lhs: _h.Value
    rhs: _h.Value
    acc: _h.Value | None
    kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | None
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, acc: _h.Operand | None = ..., result: _h.Result = ..., *, kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class contract(_h.Op):
    """Products of the lanes of two vectors, combined into an accumulator: a matrix product, in general form."""
    __match_args__ = ("lhs", "rhs", "acc", "indexing_maps", "iterator_types", "result")
    lhs: _h.Value
    rhs: _h.Value
    acc: _h.Value
    indexing_maps: _h.Any
    iterator_types: _h.Any
    kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | None
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, acc: _h.Operand, indexing_maps: _h.Any, iterator_types: _h.Any, result: _h.Result = ..., *, kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reduction(_h.Op):
    """All the lanes of a vector, combined from the first to the last."""
    __match_args__ = ("kind", "source", "acc", "result")
    kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"]
    source: _h.Value
    acc: _h.Value | None
    fastmath: _h.Any
    def __new__(cls, kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | _h.Given, source: _h.Operand, acc: _h.Operand | None = ..., result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class multi_reduction(_h.Op):
    """The lanes of a vector, combined along some of its dimensions in row-major order."""
    __match_args__ = ("kind", "source", "acc", "reduction_dims", "result")
    kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"]
    source: _h.Value
    acc: _h.Value
    reduction_dims: _h.Ints
    def __new__(cls, kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | _h.Given, source: _h.Operand, acc: _h.Operand, reduction_dims: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scan(_h.Op):
    """The running combination of the lanes along one dimension."""
    __match_args__ = ("kind", "source", "initial", "reduction_dim", "inclusive", "result_", "last")
    kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"]
    source: _h.Value
    initial: _h.Value
    reduction_dim: _h.Int
    inclusive: _h.Bool
    result_: _h.Value
    last: _h.Value
    def __new__(cls, kind: typing.Literal["add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf"] | _h.Given, source: _h.Operand, initial: _h.Operand, reduction_dim: _h.Int | _h.Given, inclusive: _h.Bool | _h.Given, result_: _h.Result = ..., last: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class constant_mask(_h.Op):
    """A mask that is set in a box at the origin, whose sizes are constants."""
    __match_args__ = ("sizes", "result")
    sizes: _h.Ints
    def __new__(cls, sizes: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class create_mask(_h.Op):
    """A mask that is set in a box at the origin."""
    __match_args__ = ("sizes", "result")
    sizes: builtins.tuple[_h.Value, ...]
    def __new__(cls, sizes: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mask(_h.Op):
    """Runs one op on only those lanes that a mask selects."""
    __match_args__ = ("mask", "passthru", "results")
    mask: _h.Value
    passthru: _h.Value | None
    body: _h.Region
    def __new__(cls, mask: _h.Operand, passthru: _h.Operand | None = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class yield_(_h.Op):
    """Ends the block of `vector.mask`."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class transfer_read(_h.Op):
    """Reads a box of elements."""
    __match_args__ = ("base", "indices", "permutation_map", "padding", "mask", "in_bounds", "result")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    permutation_map: _h.Any
    padding: _h.Value
    mask: _h.Value | None
    in_bounds: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., permutation_map: _h.Any = ..., padding: _h.Operand = ..., mask: _h.Operand | None = ..., in_bounds: _h.Any = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class transfer_write(_h.Op):
    """Writes a box of elements, but for those that are out of bounds."""
    __match_args__ = ("value", "base", "indices", "permutation_map", "mask", "in_bounds", "result_")
    value: _h.Value
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    permutation_map: _h.Any
    mask: _h.Value | None
    in_bounds: _h.Any
    result_: _h.Value | None
    def __new__(cls, value: _h.Operand, base: _h.Operand, indices: _h.Operands = ..., permutation_map: _h.Any = ..., mask: _h.Operand | None = ..., in_bounds: _h.Any = ..., result_: _h.Result | None = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class load(_h.Op):
    """Reads a box of elements that lies along the last dimensions of a buffer, or one element that is a vector."""
    __match_args__ = ("base", "indices", "result")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    nontemporal: _h.Bool | None
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, nontemporal: _h.Bool | _h.Given = ..., alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class store(_h.Op):
    """Writes a box of elements that lies along the last dimensions of a buffer, or one element that is a vector."""
    __match_args__ = ("value", "base", "indices")
    value: _h.Value
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    nontemporal: _h.Bool | None
    alignment: _h.Any
    def __new__(cls, value: _h.Operand, base: _h.Operand, indices: _h.Operands = ..., *, nontemporal: _h.Bool | _h.Given = ..., alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maskedload(_h.Op):
    """As `vector.load`, for only the lanes that a mask selects."""
    __match_args__ = ("base", "indices", "mask", "passthru", "result")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    mask: _h.Value
    passthru: _h.Value
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., mask: _h.Operand = ..., passthru: _h.Operand = ..., result: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class expandload(_h.Op):
    """Reads consecutive elements into the lanes of each row that a mask selects."""
    __match_args__ = ("base", "indices", "mask", "passthru", "result")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    mask: _h.Value
    passthru: _h.Value
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., mask: _h.Operand = ..., passthru: _h.Operand = ..., result: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class maskedstore(_h.Op):
    """As `vector.store`, for only the lanes that a mask selects."""
    __match_args__ = ("base", "indices", "mask", "value")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    mask: _h.Value
    value: _h.Value
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., mask: _h.Operand = ..., value: _h.Operand = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class compressstore(_h.Op):
    """Writes the lanes of each row that a mask selects to consecutive elements."""
    __match_args__ = ("base", "indices", "mask", "value")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    mask: _h.Value
    value: _h.Value
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., mask: _h.Operand = ..., value: _h.Operand = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class gather(_h.Op):
    """Reads each lane from its own place."""
    __match_args__ = ("base", "indices", "offsets", "mask", "passthru", "result")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    offsets: _h.Value
    mask: _h.Value
    passthru: _h.Value
    alignment: _h.Any
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., offsets: _h.Operand = ..., mask: _h.Operand = ..., passthru: _h.Operand = ..., result: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scatter(_h.Op):
    """Writes each lane to its own place. Where two have the same, the later one stays."""
    __match_args__ = ("base", "indices", "offsets", "mask", "value", "result_")
    base: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    offsets: _h.Value
    mask: _h.Value
    value: _h.Value
    alignment: _h.Any
    result_: _h.Value | None
    def __new__(cls, base: _h.Operand, indices: _h.Operands = ..., offsets: _h.Operand = ..., mask: _h.Operand = ..., value: _h.Operand = ..., result_: _h.Result | None = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
