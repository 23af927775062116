# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class dialect(_h.Op):
    """Defines a dialect. Its region holds the definitions."""
    __match_args__ = ("sym_name",)
    sym_name: _h.Str
    content: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class type(_h.Op):
    """Defines a type, which is written `!dialect.name<parameters>`."""
    __match_args__ = ("sym_name",)
    sym_name: _h.Str
    content: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class attribute(_h.Op):
    """Defines an attribute, which is written `#dialect.name<parameters>`."""
    __match_args__ = ("sym_name",)
    sym_name: _h.Str
    content: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class operation(_h.Op):
    """Defines an operation, which is written in the generic form."""
    __match_args__ = ("sym_name",)
    sym_name: _h.Str
    content: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class parameters(_h.Op):
    """Lists the parameters of a type or attribute."""
    __match_args__ = ("constraints", "names")
    constraints: builtins.tuple[_h.Value, ...]
    names: _h.Any
    def __new__(cls, constraints: _h.Operands = ..., names: _h.Any = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class operands(_h.Op):
    """Lists the operands of an operation. If several are optional or variadic, the operation has the attribute `operandSegmentSizes`."""
    __match_args__ = ("constraints", "names", "variadicity")
    constraints: builtins.tuple[_h.Value, ...]
    names: _h.Any
    variadicity: _h.Any
    def __new__(cls, constraints: _h.Operands = ..., names: _h.Any = ..., variadicity: _h.Any = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class results(_h.Op):
    """Lists the results of an operation. If several are optional or variadic, the operation has the attribute `resultSegmentSizes`."""
    __match_args__ = ("constraints", "names", "variadicity")
    constraints: builtins.tuple[_h.Value, ...]
    names: _h.Any
    variadicity: _h.Any
    def __new__(cls, constraints: _h.Operands = ..., names: _h.Any = ..., variadicity: _h.Any = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class attributes(_h.Op):
    """Lists the attributes that an operation must have."""
    __match_args__ = ("constraints", "names")
    constraints: builtins.tuple[_h.Value, ...]
    names: _h.Any
    def __new__(cls, constraints: _h.Operands = ..., names: _h.Any = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class regions(_h.Op):
    """Lists the regions of an operation."""
    __match_args__ = ("constraints", "names")
    constraints: builtins.tuple[_h.Value, ...]
    names: _h.Any
    def __new__(cls, constraints: _h.Operands = ..., names: _h.Any = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class any(_h.Op):
    """Admits any type or attribute."""
    __match_args__ = ("output",)
    output: _h.Value
    def __new__(cls, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class is_(_h.Op):
    """Admits one type or attribute."""
    __match_args__ = ("expected", "output")
    expected: _h.Any
    output: _h.Value
    def __new__(cls, expected: _h.Any, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class base(_h.Op):
    """Admits the types or attributes of one base, whatever their parameters."""
    __match_args__ = ("output",)
    base_ref: _h.Any
    base_name: _h.Str | None
    output: _h.Value
    def __new__(cls, output: _h.Result = ..., *, base_ref: _h.Any = ..., base_name: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class parametric(_h.Op):
    """Admits the types or attributes of one definition whose parameters fit the operands."""
    __match_args__ = ("base", "parameters", "output")
    base: _h.Any
    parameters: builtins.tuple[_h.Value, ...]
    output: _h.Value
    def __new__(cls, base: _h.Any, parameters: _h.Operands = ..., output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class any_of(_h.Op):
    """Admits what at least one of its operands admits."""
    __match_args__ = ("parts", "output")
    parts: builtins.tuple[_h.Value, ...]
    output: _h.Value
    def __new__(cls, parts: _h.Operands = ..., output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class all_of(_h.Op):
    """Admits what all of its operands admit."""
    __match_args__ = ("parts", "output")
    parts: builtins.tuple[_h.Value, ...]
    output: _h.Value
    def __new__(cls, parts: _h.Operands = ..., output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class c_pred(_h.Op):
    """Admits what passes a test in C++. It is for generating C++, so a dialect that depends on it cannot be loaded."""
    __match_args__ = ("pred", "output")
    pred: _h.Any
    output: _h.Value
    def __new__(cls, pred: _h.Any, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class region(_h.Op):
    """A constraint on a region."""
    __match_args__ = ("arguments", "output")
    arguments: builtins.tuple[_h.Value, ...]
    blocks: _h.Int | None
    has_arguments: _h.Bool
    output: _h.Value
    def __new__(cls, arguments: _h.Operands = ..., output: _h.Result = ..., *, blocks: _h.Int | _h.Given = ..., has_arguments: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
