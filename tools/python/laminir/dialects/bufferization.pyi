# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class alloc_tensor(_h.Op):
    """A tensor that bufferization gives a buffer of its own. Its elements are a copy, or else not initialized."""
    __match_args__ = ("sizes", "copy", "size_hint", "result")
    sizes: builtins.tuple[_h.Value, ...]
    copy: _h.Value | None
    size_hint: _h.Value | None
    memory_space: _h.Any
    def __new__(cls, sizes: _h.Operands = ..., copy: _h.Operand | None = ..., size_hint: _h.Operand | None = ..., result: _h.Result = ..., *, memory_space: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dealloc_tensor(_h.Op):
    """Says that a tensor is not needed any more. Bufferization erases it, since deallocation finds that out by itself."""
    __match_args__ = ("tensor",)
    tensor: _h.Value
    def __new__(cls, tensor: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class materialize_in_destination(_h.Op):
    """Copies a tensor into a buffer, or into the buffer that another tensor will have."""
    __match_args__ = ("source", "dest", "result_")
    source: _h.Value
    dest: _h.Value
    restrict: _h.Bool
    writable: _h.Bool
    result_: _h.Value | None
    def __new__(cls, source: _h.Operand, dest: _h.Operand, result_: _h.Result | None = ..., *, restrict: _h.Bool = ..., writable: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class to_tensor(_h.Op):
    """The tensor that a buffer holds now."""
    __match_args__ = ("buffer", "result")
    buffer: _h.Value
    restrict: _h.Bool
    writable: _h.Bool
    def __new__(cls, buffer: _h.Operand, result: _h.Result = ..., *, restrict: _h.Bool = ..., writable: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class to_buffer(_h.Op):
    """A buffer that holds a tensor. It must not be freed."""
    __match_args__ = ("tensor", "buffer")
    tensor: _h.Value
    read_only: _h.Bool
    buffer: _h.Value
    def __new__(cls, tensor: _h.Operand, buffer: _h.Result = ..., *, read_only: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class clone(_h.Op):
    """A new heap buffer with the contents of another."""
    __match_args__ = ("source", "result")
    source: _h.Value
    def __new__(cls, source: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dealloc(_h.Op):
    """Frees each allocation once that one of `memrefs` with a true condition is a view of, unless one of `retained` is a view of it too."""
    __match_args__ = ("memrefs", "conditions", "retained", "owned")
    memrefs: builtins.tuple[_h.Value, ...]
    conditions: builtins.tuple[_h.Value, ...]
    retained: builtins.tuple[_h.Value, ...]
    owned: builtins.tuple[_h.Value, ...]
    def __new__(cls, memrefs: _h.Operands = ..., conditions: _h.Operands = ..., retained: _h.Operands = ..., owned: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
