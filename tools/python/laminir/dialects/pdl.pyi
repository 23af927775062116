# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class pattern(_h.Op):
    """A rewrite pattern: what it matches, and last a `pdl.rewrite`."""
    __match_args__ = ("benefit",)
    benefit: _h.Any
    sym_name: _h.Str | None
    body: _h.Region
    def __new__(cls, benefit: _h.Any, *, sym_name: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class rewrite(_h.Op):
    """Ends a pattern with its rewrite: the ops of a region, or a function of the host."""
    __match_args__ = ("root", "arguments")
    root: _h.Value | None
    name_: _h.Str | None
    arguments: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, root: _h.Operand | None = ..., arguments: _h.Operands = ..., *, name_: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class replace(_h.Op):
    """Replaces the results of an op, and erases it."""
    __match_args__ = ("op", "new_op", "new_values")
    op: _h.Value
    new_op: _h.Value | None
    new_values: builtins.tuple[_h.Value, ...]
    def __new__(cls, op: _h.Operand, new_op: _h.Operand | None = ..., new_values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class erase(_h.Op):
    """Erases an op."""
    __match_args__ = ("op",)
    op: _h.Value
    def __new__(cls, op: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class range(_h.Op):
    """Joins types or values, and ranges of them, into one range."""
    __match_args__ = ("parts", "range")
    parts: builtins.tuple[_h.Value, ...]
    range: _h.Value
    def __new__(cls, parts: _h.Operands = ..., range: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class operand(_h.Op):
    """Matches any one value."""
    __match_args__ = ("value_type", "value")
    value_type: _h.Value | None
    value: _h.Value
    def __new__(cls, value_type: _h.Operand | None = ..., value: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class operands(_h.Op):
    """Matches any number of values."""
    __match_args__ = ("value_types", "values")
    value_types: _h.Value | None
    values: _h.Value
    def __new__(cls, value_types: _h.Operand | None = ..., values: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class type(_h.Op):
    """A given type, or whichever type is matched."""
    __match_args__ = ("result",)
    constant: _h.Any
    def __new__(cls, result: _h.Result = ..., *, constant: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class types(_h.Op):
    """A given list of types, or whichever types are matched."""
    __match_args__ = ("result",)
    constants: _h.Any
    def __new__(cls, result: _h.Result = ..., *, constants: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class attribute(_h.Op):
    """A given attribute, or whichever attribute is matched."""
    __match_args__ = ("value_type", "result")
    value_type: _h.Value | None
    constant: _h.Any
    def __new__(cls, value_type: _h.Operand | None = ..., result: _h.Result = ..., *, constant: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class operation(_h.Op):
    """Matches an op, or in a rewrite builds one."""
    __match_args__ = ("operands_", "attributes_", "attribute_names", "result_types", "op")
    opName: _h.Str | None
    operands_: builtins.tuple[_h.Value, ...]
    attributes_: builtins.tuple[_h.Value, ...]
    attribute_names: _h.Any
    result_types: builtins.tuple[_h.Value, ...]
    op: _h.Value
    def __new__(cls, operands_: _h.Operands = ..., attributes_: _h.Operands = ..., attribute_names: _h.Any = ..., result_types: _h.Operands = ..., op: _h.Result = ..., *, opName: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class result(_h.Op):
    """One result of an op."""
    __match_args__ = ("parent_", "index", "value")
    parent_: _h.Value
    index: _h.Int
    value: _h.Value
    def __new__(cls, parent_: _h.Operand, index: _h.Int | _h.Given, value: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class results(_h.Op):
    """All the results of an op, or those of one of its declared fields."""
    __match_args__ = ("parent_", "values")
    parent_: _h.Value
    index: _h.Int | None
    values: _h.Value
    def __new__(cls, parent_: _h.Operand, values: _h.Result = ..., *, index: _h.Int | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class apply_native_constraint(_h.Op):
    """Lets the pattern match only if a function of the host accepts the arguments."""
    __match_args__ = ("name_", "arguments", "results")
    name_: _h.Str
    arguments: builtins.tuple[_h.Value, ...]
    is_negated: _h.Bool | None
    def __new__(cls, name_: _h.Str | _h.Given, arguments: _h.Operands = ..., results: _h.Results = ..., *, is_negated: _h.Bool | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class apply_native_rewrite(_h.Op):
    """Leaves one step of a rewrite to a function of the host."""
    __match_args__ = ("name_", "arguments", "results")
    name_: _h.Str
    arguments: builtins.tuple[_h.Value, ...]
    def __new__(cls, name_: _h.Str | _h.Given, arguments: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
