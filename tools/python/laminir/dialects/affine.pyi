# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class apply(_h.Op):
    """The value of a map's one result."""
    __match_args__ = ("map", "operands", "result")
    map: _h.Any
    def __new__(cls, map: _h.Any, operands: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class min(_h.Op):
    """The least of a map's results."""
    __match_args__ = ("map", "operands", "result")
    map: _h.Any
    def __new__(cls, map: _h.Any, operands: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class max(_h.Op):
    """The greatest of a map's results."""
    __match_args__ = ("map", "operands", "result")
    map: _h.Any
    def __new__(cls, map: _h.Any, operands: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class linearize_index(_h.Op):
    """Joins digits, the most significant first, into an index."""
    __match_args__ = ("digits", "dynamic_basis", "static_basis", "index")
    digits: builtins.tuple[_h.Value, ...]
    dynamic_basis: builtins.tuple[_h.Value, ...]
    static_basis: _h.Ints
    disjoint: _h.Any
    index: _h.Value
    def __new__(cls, digits: _h.Operands = ..., dynamic_basis: _h.Operands = ..., static_basis: _h.Ints | _h.Given = ..., index: _h.Result = ..., *, disjoint: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class delinearize_index(_h.Op):
    """Splits an index into digits, the most significant first."""
    __match_args__ = ("index", "dynamic_basis", "static_basis", "digits")
    index: _h.Value
    dynamic_basis: builtins.tuple[_h.Value, ...]
    static_basis: _h.Ints
    digits: builtins.tuple[_h.Value, ...]
    def __new__(cls, index: _h.Operand, dynamic_basis: _h.Operands = ..., static_basis: _h.Ints | _h.Given = ..., digits: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class for_(_h.Op):
    """A loop from the greatest of some lower bounds up to, but not including, the least of some upper bounds."""
    __match_args__ = ("lower_map", "lower_operands", "upper_map", "upper_operands", "step", "inits", "results")
    lower_map: _h.Any
    lower_operands: builtins.tuple[_h.Value, ...]
    upper_map: _h.Any
    upper_operands: builtins.tuple[_h.Value, ...]
    step: _h.Int
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, lower_map: _h.Any, lower_operands: _h.Operands = ..., upper_map: _h.Any = ..., upper_operands: _h.Operands = ..., step: _h.Int | _h.Given = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class if_(_h.Op):
    """Runs one region or the other, as a point is in an integer set or not."""
    __match_args__ = ("condition", "operands", "results")
    condition: _h.Any
    then_region: _h.Region
    else_region: _h.Region
    def __new__(cls, condition: _h.Any, operands: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class parallel(_h.Op):
    """A nest of loops whose iterations may run in any order, or at once."""
    __match_args__ = ("reductions", "lower_map", "lower_groups", "upper_map", "upper_groups", "steps", "operands", "results")
    reductions: _h.Any
    lower_map: _h.Any
    lower_groups: _h.Any
    upper_map: _h.Any
    upper_groups: _h.Any
    steps: _h.Any
    body: _h.Region
    def __new__(cls, reductions: _h.Any, lower_map: _h.Any, lower_groups: _h.Any, upper_map: _h.Any, upper_groups: _h.Any, steps: _h.Any, operands: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class yield_(_h.Op):
    """Ends an iteration or a branch."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class load(_h.Op):
    """Reads an element."""
    __match_args__ = ("memref", "map", "operands_", "result")
    memref: _h.Value
    map: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    def __new__(cls, memref: _h.Operand, map: _h.Any, operands_: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class store(_h.Op):
    """Writes an element."""
    __match_args__ = ("value", "memref", "map", "operands_")
    value: _h.Value
    memref: _h.Value
    map: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    def __new__(cls, value: _h.Operand, memref: _h.Operand, map: _h.Any, operands_: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class vector_load(_h.Op):
    """Reads a block of elements that starts at the subscripts."""
    __match_args__ = ("memref", "map", "operands_", "result")
    memref: _h.Value
    map: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    def __new__(cls, memref: _h.Operand, map: _h.Any, operands_: _h.Operands = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class vector_store(_h.Op):
    """Writes a block of elements that starts at the subscripts."""
    __match_args__ = ("value", "memref", "map", "operands_")
    value: _h.Value
    memref: _h.Value
    map: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    def __new__(cls, value: _h.Operand, memref: _h.Operand, map: _h.Any, operands_: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class prefetch(_h.Op):
    """Hints that an element will soon be used."""
    __match_args__ = ("memref", "map", "operands_", "is_write", "locality", "is_data")
    memref: _h.Value
    map: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    is_write: _h.Bool
    locality: _h.Int
    is_data: _h.Bool
    def __new__(cls, memref: _h.Operand, map: _h.Any, operands_: _h.Operands = ..., is_write: _h.Bool | _h.Given = ..., locality: _h.Int | _h.Given = ..., is_data: _h.Bool | _h.Given = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dma_start(_h.Op):
    """Starts to copy elements from a source to a destination. A tag, in a third memref, names the transfer."""
    __match_args__ = ("operands",)
    def __new__(cls, operands: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dma_wait(_h.Op):
    """Waits for the transfer with a tag to end."""
    __match_args__ = ("operands",)
    def __new__(cls, operands: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
