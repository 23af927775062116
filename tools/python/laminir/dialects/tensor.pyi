# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class empty(_h.Op):
    """A tensor that has only a shape. Its elements are not initialized, and each is poison."""
    __match_args__ = ("sizes", "result")
    sizes: builtins.tuple[_h.Value, ...]
    def __new__(cls, sizes: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class splat(_h.Op):
    """A tensor whose elements are all the same."""
    __match_args__ = ("element", "sizes", "result")
    element: _h.Value
    sizes: builtins.tuple[_h.Value, ...]
    def __new__(cls, element: _h.Operand, sizes: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class from_elements(_h.Op):
    """A tensor of the given elements, in row-major order."""
    __match_args__ = ("elements", "result")
    elements: builtins.tuple[_h.Value, ...]
    def __new__(cls, elements: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class generate(_h.Op):
    """A tensor whose elements are computed from their indices."""
    __match_args__ = ("sizes", "result")
    sizes: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, sizes: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class yield_(_h.Op):
    """Gives one element of a `tensor.generate` or a `tensor.pad`."""
    __match_args__ = ("value",)
    value: _h.Value
    def __new__(cls, value: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract(_h.Op):
    """One element of a tensor."""
    __match_args__ = ("tensor", "indices", "result")
    tensor: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    def __new__(cls, tensor: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insert(_h.Op):
    """A tensor with one element replaced."""
    __match_args__ = ("element", "dest", "indices", "result")
    element: _h.Value
    dest: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    def __new__(cls, element: _h.Operand, dest: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class gather(_h.Op):
    """The parts of a tensor at a list of coordinates."""
    __match_args__ = ("source", "indices", "dimensions", "result")
    source: _h.Value
    indices: _h.Value
    dimensions: _h.Ints
    unique: _h.Bool
    def __new__(cls, source: _h.Operand, indices: _h.Operand, dimensions: _h.Ints | _h.Given, result: _h.Result = ..., *, unique: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class scatter(_h.Op):
    """A tensor with its parts at a list of coordinates replaced."""
    __match_args__ = ("source", "dest", "indices", "dimensions", "result")
    source: _h.Value
    dest: _h.Value
    indices: _h.Value
    dimensions: _h.Ints
    unique: _h.Bool
    def __new__(cls, source: _h.Operand, dest: _h.Operand, indices: _h.Operand, dimensions: _h.Ints | _h.Given, result: _h.Result = ..., *, unique: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dim(_h.Op):
    """The size of one dimension."""
    __match_args__ = ("source", "index", "result")
    source: _h.Value
    index: _h.Value
    def __new__(cls, source: _h.Operand, index: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rank(_h.Op):
    """The number of dimensions."""
    __match_args__ = ("tensor", "result")
    tensor: _h.Value
    def __new__(cls, tensor: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract_slice(_h.Op):
    """A slice of a tensor."""
    __match_args__ = ("source", "offsets", "sizes", "strides", "static_offsets", "static_sizes", "static_strides", "result")
    source: _h.Value
    offsets: builtins.tuple[_h.Value, ...]
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    static_offsets: _h.Ints
    static_sizes: _h.Ints
    static_strides: _h.Ints
    def __new__(cls, source: _h.Operand, offsets: _h.Operands = ..., sizes: _h.Operands = ..., strides: _h.Operands = ..., static_offsets: _h.Ints | _h.Given = ..., static_sizes: _h.Ints | _h.Given = ..., static_strides: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insert_slice(_h.Op):
    """A tensor with a slice replaced."""
    __match_args__ = ("source", "dest", "offsets", "sizes", "strides", "static_offsets", "static_sizes", "static_strides", "result")
    source: _h.Value
    dest: _h.Value
    offsets: builtins.tuple[_h.Value, ...]
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    static_offsets: _h.Ints
    static_sizes: _h.Ints
    static_strides: _h.Ints
    def __new__(cls, source: _h.Operand, dest: _h.Operand, offsets: _h.Operands = ..., sizes: _h.Operands = ..., strides: _h.Operands = ..., static_offsets: _h.Ints | _h.Given = ..., static_sizes: _h.Ints | _h.Given = ..., static_strides: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class parallel_insert_slice(_h.Op):
    """Replaces a slice of a tensor that the iterations of an `scf.forall` share. No two iterations may write the same element."""
    __match_args__ = ("source", "dest", "offsets", "sizes", "strides", "static_offsets", "static_sizes", "static_strides")
    source: _h.Value
    dest: _h.Value
    offsets: builtins.tuple[_h.Value, ...]
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    static_offsets: _h.Ints
    static_sizes: _h.Ints
    static_strides: _h.Ints
    def __new__(cls, source: _h.Operand, dest: _h.Operand, offsets: _h.Operands = ..., sizes: _h.Operands = ..., strides: _h.Operands = ..., static_offsets: _h.Ints | _h.Given = ..., static_sizes: _h.Ints | _h.Given = ..., static_strides: _h.Ints | _h.Given = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class pad(_h.Op):
    """A tensor with more elements before and after it, in each dimension."""
    __match_args__ = ("source", "low", "high", "static_low", "static_high", "result")
    source: _h.Value
    low: builtins.tuple[_h.Value, ...]
    high: builtins.tuple[_h.Value, ...]
    static_low: _h.Ints
    static_high: _h.Ints
    nofold: _h.Bool
    body: _h.Region
    def __new__(cls, source: _h.Operand, low: _h.Operands = ..., high: _h.Operands = ..., static_low: _h.Ints | _h.Given = ..., static_high: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, nofold: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class concat(_h.Op):
    """Tensors one after another, along one dimension."""
    __match_args__ = ("dimension", "inputs", "result")
    dimension: _h.Int
    inputs: builtins.tuple[_h.Value, ...]
    def __new__(cls, dimension: _h.Int | _h.Given, inputs: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cast(_h.Op):
    """Makes sizes or the rank dynamic, or claims static ones. A claim must be true."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bitcast(_h.Op):
    """The bits of each element, read as another type of the same width."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reshape(_h.Op):
    """A tensor in a shape that another tensor holds."""
    __match_args__ = ("source", "shape", "result")
    source: _h.Value
    shape: _h.Value
    def __new__(cls, source: _h.Operand, shape: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class expand_shape(_h.Op):
    """A tensor whose dimensions are split."""
    __match_args__ = ("source", "groups", "sizes", "static_sizes", "result")
    source: _h.Value
    groups: _h.Any
    sizes: builtins.tuple[_h.Value, ...]
    static_sizes: _h.Ints
    def __new__(cls, source: _h.Operand, groups: _h.Any, sizes: _h.Operands = ..., static_sizes: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class collapse_shape(_h.Op):
    """A tensor whose neighbouring dimensions are merged."""
    __match_args__ = ("source", "groups", "result")
    source: _h.Value
    groups: _h.Any
    def __new__(cls, source: _h.Operand, groups: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
