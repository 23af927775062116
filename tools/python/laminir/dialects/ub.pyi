# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
from .. import _hints as _h

class poison(_h.Op):
    """A value that may be passed on, but that must not decide what the program does."""
    __match_args__ = ("result",)
    value: _h.Any
    def __new__(cls, result: _h.Result = ..., *, value: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class unreachable(_h.Op):
    """Ends a block that control never reaches."""
    __match_args__ = ()
    def __new__(cls, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
