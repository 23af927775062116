# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins

from .. import _hints as _h

class assert_(_h.Op):
    """Ends the program with a message unless a condition holds."""
    __match_args__ = ("condition", "message")
    condition: _h.Value
    message: _h.Any
    def __new__(cls, condition: _h.Operand, message: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class br(_h.Op):
    """Goes to a block."""
    __match_args__ = ("dest", "arguments")
    dest: _h.Block
    arguments: builtins.tuple[_h.Value, ...]
    def __new__(cls, dest: _h.Successor, arguments: _h.Operands = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cond_br(_h.Op):
    """Goes to one of two blocks."""
    __match_args__ = ("condition", "true_dest", "true_arguments", "false_dest", "false_arguments")
    condition: _h.Value
    true_dest: _h.Block
    true_arguments: builtins.tuple[_h.Value, ...]
    false_dest: _h.Block
    false_arguments: builtins.tuple[_h.Value, ...]
    weights: _h.Ints | None
    def __new__(cls, condition: _h.Operand, true_dest: _h.Successor, true_arguments: _h.Operands = ..., false_dest: _h.Successor = ..., false_arguments: _h.Operands = ..., *, weights: _h.Ints | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class switch(_h.Op):
    """Goes to the block of the first case that equals an integer, or else to a default."""
    __match_args__ = ("flag", "default_dest", "default_arguments", "case_dests", "case_arguments", "case_operand_segments")
    flag: _h.Value
    default_dest: _h.Block
    default_arguments: builtins.tuple[_h.Value, ...]
    case_dests: builtins.tuple[_h.Block, ...]
    case_arguments: builtins.tuple[_h.Value, ...]
    case_values: _h.Any
    case_operand_segments: _h.Ints
    def __new__(cls, flag: _h.Operand, default_dest: _h.Successor, default_arguments: _h.Operands = ..., case_dests: _h.Successors = ..., case_arguments: _h.Operands = ..., case_operand_segments: _h.Ints | _h.Given = ..., *, case_values: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
