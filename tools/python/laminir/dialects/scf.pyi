# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class for_(_h.Op):
    """Counts from a lower bound up to, but not including, an upper one, and carries values from each iteration to the next. The step must be positive. The counter never wraps."""
    __match_args__ = ("lower", "upper", "step", "inits", "results")
    lower: _h.Value
    upper: _h.Value
    step: _h.Value
    inits: builtins.tuple[_h.Value, ...]
    unsigned: _h.Bool
    body: _h.Region
    def __new__(cls, lower: _h.Operand, upper: _h.Operand, step: _h.Operand, inits: _h.Operands = ..., results: _h.Results = ..., *, unsigned: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class while_(_h.Op):
    """A loop of two regions: the first decides whether to go on, and the second prepares the next round."""
    __match_args__ = ("inits", "results")
    inits: builtins.tuple[_h.Value, ...]
    before_: _h.Region
    after_: _h.Region
    def __new__(cls, inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class condition(_h.Op):
    """Ends the first region of `scf.while`."""
    __match_args__ = ("condition", "values")
    condition: _h.Value
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, condition: _h.Operand, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class if_(_h.Op):
    """Runs one of two regions."""
    __match_args__ = ("condition", "results")
    condition: _h.Value
    then: _h.Region
    otherwise: _h.Region
    def __new__(cls, condition: _h.Operand, results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class index_switch(_h.Op):
    """Runs the region of the case that equals an index, or else a default."""
    __match_args__ = ("index", "cases", "results")
    index: _h.Value
    cases: _h.Ints
    default: _h.Region
    case_regions: builtins.tuple[_h.Region, ...]
    def __new__(cls, index: _h.Operand, cases: _h.Ints | _h.Given, results: _h.Results = ..., *, case_regions: _h.Int = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class execute_region(_h.Op):
    """Runs a region, which may have several blocks, where only one op can stand."""
    __match_args__ = ("results",)
    no_inline: _h.Bool
    body: _h.Region
    def __new__(cls, results: _h.Results = ..., *, no_inline: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class yield_(_h.Op):
    """Ends a region, handing values to the next iteration or to the op around it."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    def __new__(cls, values: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class parallel(_h.Op):
    """A nest of loops whose iterations may run in any order, or at once."""
    __match_args__ = ("lower", "upper", "steps", "inits", "results")
    lower: builtins.tuple[_h.Value, ...]
    upper: builtins.tuple[_h.Value, ...]
    steps: builtins.tuple[_h.Value, ...]
    inits: builtins.tuple[_h.Value, ...]
    body: _h.Region
    def __new__(cls, lower: _h.Operands = ..., upper: _h.Operands = ..., steps: _h.Operands = ..., inits: _h.Operands = ..., results: _h.Results = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reduce(_h.Op):
    """Ends the body of `scf.parallel`, and says how its values combine with those of the other iterations."""
    __match_args__ = ("values",)
    values: builtins.tuple[_h.Value, ...]
    reductions: builtins.tuple[_h.Region, ...]
    def __new__(cls, values: _h.Operands = ..., *, reductions: _h.Int = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class reduce_return(_h.Op):
    """Ends a region of `scf.reduce`."""
    __match_args__ = ("value",)
    value: _h.Value
    def __new__(cls, value: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class forall(_h.Op):
    """A nest of parallel loops whose bounds may be static, and whose iterations may fill parts of tensors."""
    __match_args__ = ("dynamic_lower", "dynamic_upper", "dynamic_steps", "static_lower", "static_upper", "static_steps", "outputs", "results")
    dynamic_lower: builtins.tuple[_h.Value, ...]
    dynamic_upper: builtins.tuple[_h.Value, ...]
    dynamic_steps: builtins.tuple[_h.Value, ...]
    static_lower: _h.Ints
    static_upper: _h.Ints
    static_steps: _h.Ints
    outputs: builtins.tuple[_h.Value, ...]
    mapping: _h.Any
    body: _h.Region
    def __new__(cls, dynamic_lower: _h.Operands = ..., dynamic_upper: _h.Operands = ..., dynamic_steps: _h.Operands = ..., static_lower: _h.Ints | _h.Given = ..., static_upper: _h.Ints | _h.Given = ..., static_steps: _h.Ints | _h.Given = ..., outputs: _h.Operands = ..., results: _h.Results = ..., *, mapping: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class forall_in_parallel(_h.Op):
    """Ends the body of `scf.forall`, and holds the ops that write to its shared tensors."""
    __match_args__ = ()
    updates: _h.Region
    def __new__(cls, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
