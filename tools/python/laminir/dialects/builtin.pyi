# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class unrealized_conversion_cast(_h.Op):
    """Passes values off as values of other types, until a conversion makes both sides agree."""
    __match_args__ = ("inputs", "outputs")
    inputs: builtins.tuple[_h.Value, ...]
    outputs: builtins.tuple[_h.Value, ...]
    def __new__(cls, inputs: _h.Operands = ..., outputs: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

module = _h.Module
