# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class func(_h.Op):
    """A function. With an empty region it is declared here and defined elsewhere."""
    __match_args__ = ("sym_name", "function_type")
    sym_name: _h.Str
    function_type: _h.Any
    visibility: _h.Str | None
    arg_attrs: _h.Any
    res_attrs: _h.Any
    no_inline: _h.Bool
    body: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, function_type: _h.Any, *, visibility: _h.Str | _h.Given = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., no_inline: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class return_(_h.Op):
    """Leaves the function."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class call(_h.Op):
    """Calls a function by its name."""
    __match_args__ = ("callee", "arguments", "results")
    callee: _h.Any
    arguments: builtins.tuple[_h.Value, ...]
    arg_attrs: _h.Any
    res_attrs: _h.Any
    no_inline: _h.Bool
    def __new__(cls, callee: _h.Any, arguments: _h.Operands = ..., results: _h.Results = ..., *, arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., no_inline: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class call_indirect(_h.Op):
    """Calls a function that is given as a value."""
    __match_args__ = ("callee", "arguments", "results")
    callee: _h.Value
    arguments: builtins.tuple[_h.Value, ...]
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, callee: _h.Operand, arguments: _h.Operands = ..., results: _h.Results = ..., *, arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class constant(_h.Op):
    """A function as a value."""
    __match_args__ = ("function", "result")
    function: _h.Any
    def __new__(cls, function: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
