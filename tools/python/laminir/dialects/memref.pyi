# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins
import typing

from .. import _hints as _h

class alloc(_h.Op):
    """A buffer on the heap."""
    __match_args__ = ("sizes", "symbols", "memref")
    sizes: builtins.tuple[_h.Value, ...]
    symbols: builtins.tuple[_h.Value, ...]
    alignment: _h.Any
    memref: _h.Value
    def __new__(cls, sizes: _h.Operands = ..., symbols: _h.Operands = ..., memref: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class alloca(_h.Op):
    """A buffer that is freed when control leaves the closest allocation scope, such as the function."""
    __match_args__ = ("sizes", "symbols", "memref")
    sizes: builtins.tuple[_h.Value, ...]
    symbols: builtins.tuple[_h.Value, ...]
    alignment: _h.Any
    memref: _h.Value
    def __new__(cls, sizes: _h.Operands = ..., symbols: _h.Operands = ..., memref: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class realloc(_h.Op):
    """A buffer of another length with the same contents, as far as they fit. The old one is freed."""
    __match_args__ = ("source", "size", "result")
    source: _h.Value
    size: _h.Value | None
    alignment: _h.Any
    def __new__(cls, source: _h.Operand, size: _h.Operand | None = ..., result: _h.Result = ..., *, alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dealloc(_h.Op):
    """Frees a buffer on the heap."""
    __match_args__ = ("memref",)
    memref: _h.Value
    def __new__(cls, memref: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class alloca_scope(_h.Op):
    """Runs a block, and then frees what `memref.alloca` made in it."""
    __match_args__ = ("results",)
    body: _h.Region
    def __new__(cls, results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class alloca_scope_return(_h.Op):
    """Ends the block of `memref.alloca_scope`."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class global_(_h.Op):
    """Defines or declares a named buffer."""
    __match_args__ = ("sym_name", "ty")
    sym_name: _h.Str
    visibility: _h.Str | None
    ty: _h.Any
    initial_value: _h.Any
    constant: _h.Bool
    alignment: _h.Any
    def __new__(cls, sym_name: _h.Str | _h.Given, ty: _h.Any, *, visibility: _h.Str | _h.Given = ..., initial_value: _h.Any = ..., constant: _h.Bool = ..., alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class get_global(_h.Op):
    """The buffer of a `memref.global`."""
    __match_args__ = ("name_", "result")
    name_: _h.Any
    def __new__(cls, name_: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class load(_h.Op):
    """Reads an element."""
    __match_args__ = ("memref", "indices", "result")
    memref: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    nontemporal: _h.Bool | None
    alignment: _h.Any
    def __new__(cls, memref: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, nontemporal: _h.Bool | _h.Given = ..., alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class store(_h.Op):
    """Writes an element."""
    __match_args__ = ("value", "memref", "indices")
    value: _h.Value
    memref: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    nontemporal: _h.Bool | None
    alignment: _h.Any
    def __new__(cls, value: _h.Operand, memref: _h.Operand, indices: _h.Operands = ..., *, nontemporal: _h.Bool | _h.Given = ..., alignment: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class copy(_h.Op):
    """Copies all the elements of one buffer to another of the same shape."""
    __match_args__ = ("source", "target")
    source: _h.Value
    target: _h.Value
    def __new__(cls, source: _h.Operand, target: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class prefetch(_h.Op):
    """A hint that an element will be needed soon."""
    __match_args__ = ("memref", "indices", "is_write", "locality", "is_data")
    memref: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    is_write: _h.Bool
    locality: _h.Int
    is_data: _h.Bool
    def __new__(cls, memref: _h.Operand, indices: _h.Operands = ..., is_write: _h.Bool | _h.Given = ..., locality: _h.Int | _h.Given = ..., is_data: _h.Bool | _h.Given = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atomic_rmw(_h.Op):
    """Combines a value into an element, with no other access in between."""
    __match_args__ = ("kind", "value", "memref", "indices", "result")
    kind: typing.Literal["addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"]
    value: _h.Value
    memref: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    def __new__(cls, kind: typing.Literal["addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"] | _h.Given, value: _h.Operand, memref: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class generic_atomic_rmw(_h.Op):
    """Replaces an element by a function of it, with no other access in between."""
    __match_args__ = ("memref", "indices", "result")
    memref: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, memref: _h.Operand, indices: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atomic_yield(_h.Op):
    """Ends the block of `memref.generic_atomic_rmw`."""
    __match_args__ = ("value",)
    value: _h.Value
    def __new__(cls, value: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dma_start(_h.Op):
    """Starts copying elements from one buffer to another. `memref.dma_wait` on the same tag ends the copy."""
    __match_args__ = ("operands",)
    def __new__(cls, operands: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dma_wait(_h.Op):
    """Waits until a `memref.dma_start` has finished."""
    __match_args__ = ("tag", "indices", "count")
    tag: _h.Value
    indices: builtins.tuple[_h.Value, ...]
    count: _h.Value
    def __new__(cls, tag: _h.Operand, indices: _h.Operands = ..., count: _h.Operand = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cast(_h.Op):
    """Makes sizes, strides, the offset or the rank dynamic, or claims static ones."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class memory_space_cast(_h.Op):
    """The same buffer, seen from another memory space."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class assume_alignment(_h.Op):
    """The same buffer, with the promise that its address is a multiple of a power of two."""
    __match_args__ = ("memref", "alignment", "result")
    memref: _h.Value
    alignment: _h.Int
    def __new__(cls, memref: _h.Operand, alignment: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class distinct_objects(_h.Op):
    """The same buffers, with the promise that no two overlap."""
    __match_args__ = ("memrefs", "results")
    memrefs: builtins.tuple[_h.Value, ...]
    def __new__(cls, memrefs: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class subview(_h.Op):
    """A slice of a buffer, counted in that buffer's own indices. It may drop dimensions of size 1."""
    __match_args__ = ("source", "offsets", "sizes", "strides", "static_offsets", "static_sizes", "static_strides", "result")
    source: _h.Value
    offsets: builtins.tuple[_h.Value, ...]
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    static_offsets: _h.Ints
    static_sizes: _h.Ints
    static_strides: _h.Ints
    def __new__(cls, source: _h.Operand, offsets: _h.Operands = ..., sizes: _h.Operands = ..., strides: _h.Operands = ..., static_offsets: _h.Ints | _h.Given = ..., static_sizes: _h.Ints | _h.Given = ..., static_strides: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reinterpret_cast(_h.Op):
    """A view of the allocation behind a buffer, counted in elements from the start of that allocation."""
    __match_args__ = ("source", "offsets", "sizes", "strides", "static_offsets", "static_sizes", "static_strides", "result")
    source: _h.Value
    offsets: builtins.tuple[_h.Value, ...]
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    static_offsets: _h.Ints
    static_sizes: _h.Ints
    static_strides: _h.Ints
    def __new__(cls, source: _h.Operand, offsets: _h.Operands = ..., sizes: _h.Operands = ..., strides: _h.Operands = ..., static_offsets: _h.Ints | _h.Given = ..., static_sizes: _h.Ints | _h.Given = ..., static_strides: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class view(_h.Op):
    """Bytes, seen from an offset on as a row-major buffer of another element type."""
    __match_args__ = ("source", "byte_shift", "sizes", "result")
    source: _h.Value
    byte_shift: _h.Value
    sizes: builtins.tuple[_h.Value, ...]
    def __new__(cls, source: _h.Operand, byte_shift: _h.Operand, sizes: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class transpose(_h.Op):
    """A view with the dimensions in another order."""
    __match_args__ = ("source", "permutation", "result")
    source: _h.Value
    permutation: _h.Any
    def __new__(cls, source: _h.Operand, permutation: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reshape(_h.Op):
    """A row-major buffer in a shape that is read from memory."""
    __match_args__ = ("source", "shape", "result")
    source: _h.Value
    shape: _h.Value
    def __new__(cls, source: _h.Operand, shape: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class expand_shape(_h.Op):
    """A view in which dimensions are split."""
    __match_args__ = ("source", "groups", "sizes", "static_sizes", "result")
    source: _h.Value
    groups: _h.Any
    sizes: builtins.tuple[_h.Value, ...]
    static_sizes: _h.Ints
    def __new__(cls, source: _h.Operand, groups: _h.Any, sizes: _h.Operands = ..., static_sizes: _h.Ints | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class collapse_shape(_h.Op):
    """A view in which contiguous dimensions are merged."""
    __match_args__ = ("source", "groups", "result")
    source: _h.Value
    groups: _h.Any
    def __new__(cls, source: _h.Operand, groups: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dim(_h.Op):
    """The size of one dimension."""
    __match_args__ = ("source", "index", "result")
    source: _h.Value
    index: _h.Value
    def __new__(cls, source: _h.Operand, index: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rank(_h.Op):
    """The number of dimensions."""
    __match_args__ = ("memref", "result")
    memref: _h.Value
    def __new__(cls, memref: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract_strided_metadata(_h.Op):
    """All that it takes to address the elements of a buffer."""
    __match_args__ = ("source", "base", "offset", "sizes", "strides")
    source: _h.Value
    base: _h.Value
    offset: _h.Value
    sizes: builtins.tuple[_h.Value, ...]
    strides: builtins.tuple[_h.Value, ...]
    def __new__(cls, source: _h.Operand, base: _h.Result = ..., offset: _h.Result = ..., sizes: _h.Results = ..., strides: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extract_aligned_pointer_as_index(_h.Op):
    """The address of the allocation that a buffer views. It is never poison, so code may branch on it."""
    __match_args__ = ("source", "address")
    source: _h.Value
    address: _h.Value
    def __new__(cls, source: _h.Operand, address: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
