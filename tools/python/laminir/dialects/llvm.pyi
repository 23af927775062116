# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
import builtins
import typing

from .. import _hints as _h

class add(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sub(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mul(_h.Op):
    """The low half of the product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shl(_h.Op):
    """A shift to the left. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    overflow: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sdiv(_h.Op):
    """The signed quotient, rounded toward zero."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class udiv(_h.Op):
    """The unsigned quotient, rounded down."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ashr(_h.Op):
    """A shift to the right that copies the sign. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class lshr(_h.Op):
    """A shift to the right that brings in zeros. An amount of the width or more gives poison."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    exact: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, exact: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class srem(_h.Op):
    """The remainder of `llvm.sdiv`, which has the sign of the dividend."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class urem(_h.Op):
    """The remainder of `llvm.udiv`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class and_(_h.Op):
    """The bits that are set in both."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class xor(_h.Op):
    """The bits that are set in just one."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class or_(_h.Op):
    """The bits that are set in either."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    disjoint: _h.Bool
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, disjoint: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fadd(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fsub(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fmul(_h.Op):
    """The product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fdiv(_h.Op):
    """The quotient."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class frem(_h.Op):
    """The remainder, which has the sign of the dividend."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fneg(_h.Op):
    """The operand with its sign flipped."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class icmp(_h.Op):
    """Compares two integers or two pointers."""
    __match_args__ = ("predicate", "lhs", "rhs", "result")
    predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, predicate: typing.Literal["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] | _h.Given, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fcmp(_h.Op):
    """Compares two floats."""
    __match_args__ = ("predicate", "lhs", "rhs", "result")
    predicate: typing.Literal["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, predicate: typing.Literal["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"] | _h.Given, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class select(_h.Op):
    """One of two values. A vector of conditions chooses lane by lane."""
    __match_args__ = ("condition", "if_true", "if_false", "result")
    condition: _h.Value
    if_true: _h.Value
    if_false: _h.Value
    fastmath: _h.Any
    def __new__(cls, condition: _h.Operand, if_true: _h.Operand, if_false: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class freeze(_h.Op):
    """Its operand, or some fixed value where that is poison or undefined."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sext(_h.Op):
    """Widens an integer with copies of its sign."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class zext(_h.Op):
    """Widens an integer with zeros."""
    __match_args__ = ("input", "output")
    input: _h.Value
    non_negative: _h.Bool
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, non_negative: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class trunc(_h.Op):
    """Keeps the low bits of an integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    overflow: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, overflow: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class sitofp(_h.Op):
    """The float nearest to a signed integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class uitofp(_h.Op):
    """The float nearest to an unsigned integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    non_negative: _h.Bool
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, non_negative: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fptosi(_h.Op):
    """A float rounded toward zero, as a signed integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fptoui(_h.Op):
    """A float rounded toward zero, as an unsigned integer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fpext(_h.Op):
    """Widens a float."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fptrunc(_h.Op):
    """Narrows a float, to the nearest."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class bitcast(_h.Op):
    """Reads the same bits as another type, which may have another number of lanes."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class addrspacecast(_h.Op):
    """The same place in another address space."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class inttoptr(_h.Op):
    """The pointer with an address."""
    __match_args__ = ("input", "output")
    input: _h.Value
    dereferenceable: _h.Any
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, dereferenceable: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class ptrtoint(_h.Op):
    """The address of a pointer."""
    __match_args__ = ("input", "output")
    input: _h.Value
    output: _h.Value
    def __new__(cls, input: _h.Operand, output: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class alloca(_h.Op):
    """Memory for some values, until the function returns."""
    __match_args__ = ("count", "element_type", "result")
    count: _h.Value
    element_type: _h.Type
    alignment: _h.Int | None
    inalloca: _h.Bool
    def __new__(cls, count: _h.Operand, element_type: _h.Type | _h.Given, result: _h.Result = ..., *, alignment: _h.Int | _h.Given = ..., inalloca: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class load(_h.Op):
    """Reads a value."""
    __match_args__ = ("address", "result")
    address: _h.Value
    alignment: _h.Int | None
    is_volatile: _h.Bool
    nontemporal: _h.Bool
    invariant: _h.Bool
    invariant_group: _h.Bool
    ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | None
    syncscope: _h.Str | None
    dereferenceable: _h.Any
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    def __new__(cls, address: _h.Operand, result: _h.Result = ..., *, alignment: _h.Int | _h.Given = ..., is_volatile: _h.Bool = ..., nontemporal: _h.Bool = ..., invariant: _h.Bool = ..., invariant_group: _h.Bool = ..., ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given = ..., syncscope: _h.Str | _h.Given = ..., dereferenceable: _h.Any = ..., access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class store(_h.Op):
    """Writes a value."""
    __match_args__ = ("value", "address")
    value: _h.Value
    address: _h.Value
    alignment: _h.Int | None
    is_volatile: _h.Bool
    nontemporal: _h.Bool
    invariant_group: _h.Bool
    ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | None
    syncscope: _h.Str | None
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    def __new__(cls, value: _h.Operand, address: _h.Operand, *, alignment: _h.Int | _h.Given = ..., is_volatile: _h.Bool = ..., nontemporal: _h.Bool = ..., invariant_group: _h.Bool = ..., ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given = ..., syncscope: _h.Str | _h.Given = ..., access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class getelementptr(_h.Op):
    """The address of an element, or of a part of one. It reads no memory."""
    __match_args__ = ("base", "dynamic_indices", "raw_indices", "element_type", "result")
    base: _h.Value
    dynamic_indices: builtins.tuple[_h.Value, ...]
    raw_indices: _h.Ints
    element_type: _h.Type
    no_wrap: _h.Any
    def __new__(cls, base: _h.Operand, dynamic_indices: _h.Operands = ..., raw_indices: _h.Ints | _h.Given = ..., element_type: _h.Type | _h.Given = ..., result: _h.Result = ..., *, no_wrap: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class atomicrmw(_h.Op):
    """Combines the content of memory with a value, and gives the old content."""
    __match_args__ = ("kind", "address", "value", "ordering", "result")
    kind: typing.Literal["xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum"]
    address: _h.Value
    value: _h.Value
    ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
    syncscope: _h.Str | None
    alignment: _h.Int | None
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    def __new__(cls, kind: typing.Literal["xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum"] | _h.Given, address: _h.Operand, value: _h.Operand, ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given, result: _h.Result = ..., *, syncscope: _h.Str | _h.Given = ..., alignment: _h.Int | _h.Given = ..., is_volatile: _h.Bool = ..., access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cmpxchg(_h.Op):
    """Writes a value if memory holds the expected one."""
    __match_args__ = ("address", "expected", "value", "success_ordering", "failure_ordering", "result")
    address: _h.Value
    expected: _h.Value
    value: _h.Value
    success_ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
    failure_ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
    syncscope: _h.Str | None
    alignment: _h.Int | None
    weak: _h.Bool
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    def __new__(cls, address: _h.Operand, expected: _h.Operand, value: _h.Operand, success_ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given, failure_ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given, result: _h.Result = ..., *, syncscope: _h.Str | _h.Given = ..., alignment: _h.Int | _h.Given = ..., weak: _h.Bool = ..., is_volatile: _h.Bool = ..., access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class fence(_h.Op):
    """Orders the accesses around it."""
    __match_args__ = ("ordering",)
    ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
    syncscope: _h.Str | None
    def __new__(cls, ordering: typing.Literal["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] | _h.Given, *, syncscope: _h.Str | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class va_arg(_h.Op):
    """Takes the next of the further arguments of a variadic function."""
    __match_args__ = ("list", "result")
    list: _h.Value
    def __new__(cls, list: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extractvalue(_h.Op):
    """A part of a struct or an array."""
    __match_args__ = ("container", "position", "result")
    container: _h.Value
    position: _h.Ints
    def __new__(cls, container: _h.Operand, position: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insertvalue(_h.Op):
    """A struct or an array with one part replaced."""
    __match_args__ = ("container", "value", "position", "result")
    container: _h.Value
    value: _h.Value
    position: _h.Ints
    def __new__(cls, container: _h.Operand, value: _h.Operand, position: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class extractelement(_h.Op):
    """A lane of a vector. A position past the end gives poison."""
    __match_args__ = ("vector", "position", "result")
    vector: _h.Value
    position: _h.Value
    def __new__(cls, vector: _h.Operand, position: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class insertelement(_h.Op):
    """A vector with one lane replaced. A position past the end gives poison."""
    __match_args__ = ("vector", "value", "position", "result")
    vector: _h.Value
    value: _h.Value
    position: _h.Value
    def __new__(cls, vector: _h.Operand, value: _h.Operand, position: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class shufflevector(_h.Op):
    """Some lanes of two vectors, in any order."""
    __match_args__ = ("first", "second", "mask", "result")
    first: _h.Value
    second: _h.Value
    mask: _h.Ints
    def __new__(cls, first: _h.Operand, second: _h.Operand, mask: _h.Ints | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class br(_h.Op):
    """Goes to a block."""
    __match_args__ = ("dest", "arguments")
    dest: _h.Block
    arguments: builtins.tuple[_h.Value, ...]
    loop_annotation: _h.Any
    def __new__(cls, dest: _h.Successor, arguments: _h.Operands = ..., *, loop_annotation: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class cond_br(_h.Op):
    """Goes to one of two blocks."""
    __match_args__ = ("condition", "true_dest", "true_arguments", "false_dest", "false_arguments")
    condition: _h.Value
    true_dest: _h.Block
    true_arguments: builtins.tuple[_h.Value, ...]
    false_dest: _h.Block
    false_arguments: builtins.tuple[_h.Value, ...]
    weights: _h.Ints | None
    loop_annotation: _h.Any
    def __new__(cls, condition: _h.Operand, true_dest: _h.Successor, true_arguments: _h.Operands = ..., false_dest: _h.Successor = ..., false_arguments: _h.Operands = ..., *, weights: _h.Ints | _h.Given = ..., loop_annotation: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class switch(_h.Op):
    """Goes to the block of the case that equals an integer, or else to a default."""
    __match_args__ = ("value", "default_dest", "default_arguments", "case_dests", "case_arguments", "case_operand_segments")
    value: _h.Value
    default_dest: _h.Block
    default_arguments: builtins.tuple[_h.Value, ...]
    case_dests: builtins.tuple[_h.Block, ...]
    case_arguments: builtins.tuple[_h.Value, ...]
    case_values: _h.Any
    case_operand_segments: _h.Ints
    weights: _h.Ints | None
    def __new__(cls, value: _h.Operand, default_dest: _h.Successor, default_arguments: _h.Operands = ..., case_dests: _h.Successors = ..., case_arguments: _h.Operands = ..., case_operand_segments: _h.Ints | _h.Given = ..., *, case_values: _h.Any = ..., weights: _h.Ints | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class indirectbr(_h.Op):
    """Goes to the block at an address, which must be among its successors."""
    __match_args__ = ("address", "dests", "arguments", "segments")
    address: _h.Value
    dests: builtins.tuple[_h.Block, ...]
    arguments: builtins.tuple[_h.Value, ...]
    segments: _h.Ints
    def __new__(cls, address: _h.Operand, dests: _h.Successors = ..., arguments: _h.Operands = ..., segments: _h.Ints | _h.Given = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class return_(_h.Op):
    """Leaves a function, or gives the value of a global."""
    __match_args__ = ("value",)
    value: _h.Value | None
    def __new__(cls, value: _h.Operand | None = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class unreachable(_h.Op):
    """Ends a block that control never reaches."""
    __match_args__ = ()
    def __new__(cls, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class call(_h.Op):
    """Calls a function, by its name or through a pointer."""
    __match_args__ = ("operands_", "bundle_operands", "result_")
    callee: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    variadic_type: _h.Any
    fastmath: _h.Any
    convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | None
    tail: typing.Literal["none", "tail", "musttail", "notail"] | None
    memory_effects: _h.Any
    convergent: _h.Bool
    no_unwind: _h.Bool
    will_return: _h.Bool
    no_inline: _h.Bool
    always_inline: _h.Bool
    inline_hint: _h.Bool
    bundle_operands: builtins.tuple[_h.Value, ...]
    bundle_sizes: _h.Ints | None
    bundle_tags: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    result_: _h.Value | None
    def __new__(cls, operands_: _h.Operands = ..., bundle_operands: _h.Operands = ..., result_: _h.Result | None = ..., *, callee: _h.Any = ..., variadic_type: _h.Any = ..., fastmath: _h.Any = ..., convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | _h.Given = ..., tail: typing.Literal["none", "tail", "musttail", "notail"] | _h.Given = ..., memory_effects: _h.Any = ..., convergent: _h.Bool = ..., no_unwind: _h.Bool = ..., will_return: _h.Bool = ..., no_inline: _h.Bool = ..., always_inline: _h.Bool = ..., inline_hint: _h.Bool = ..., bundle_sizes: _h.Ints | _h.Given = ..., bundle_tags: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class invoke(_h.Op):
    """Calls a function, and goes to one block if that returns and to another if it throws."""
    __match_args__ = ("operands_", "normal_dest", "normal_arguments", "unwind_dest", "unwind_arguments", "bundle_operands", "result_")
    callee: _h.Any
    operands_: builtins.tuple[_h.Value, ...]
    normal_dest: _h.Block
    normal_arguments: builtins.tuple[_h.Value, ...]
    unwind_dest: _h.Block
    unwind_arguments: builtins.tuple[_h.Value, ...]
    variadic_type: _h.Any
    weights: _h.Ints | None
    convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | None
    bundle_operands: builtins.tuple[_h.Value, ...]
    bundle_sizes: _h.Ints | None
    bundle_tags: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    result_: _h.Value | None
    def __new__(cls, operands_: _h.Operands = ..., normal_dest: _h.Successor = ..., normal_arguments: _h.Operands = ..., unwind_dest: _h.Successor = ..., unwind_arguments: _h.Operands = ..., bundle_operands: _h.Operands = ..., result_: _h.Result | None = ..., *, callee: _h.Any = ..., variadic_type: _h.Any = ..., weights: _h.Ints | _h.Given = ..., convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | _h.Given = ..., bundle_sizes: _h.Ints | _h.Given = ..., bundle_tags: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class call_intrinsic(_h.Op):
    """Calls an intrinsic that has no op of its own."""
    __match_args__ = ("intrin", "arguments", "bundle_operands", "result_")
    intrin: _h.Str
    arguments: builtins.tuple[_h.Value, ...]
    fastmath: _h.Any
    bundle_operands: builtins.tuple[_h.Value, ...]
    bundle_sizes: _h.Ints | None
    bundle_tags: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    result_: _h.Value | None
    def __new__(cls, intrin: _h.Str | _h.Given, arguments: _h.Operands = ..., bundle_operands: _h.Operands = ..., result_: _h.Result | None = ..., *, fastmath: _h.Any = ..., bundle_sizes: _h.Ints | _h.Given = ..., bundle_tags: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class inline_asm(_h.Op):
    """Instructions of the target, as text."""
    __match_args__ = ("arguments", "asm_string", "constraints", "result_")
    arguments: builtins.tuple[_h.Value, ...]
    asm_string: _h.Any
    constraints: _h.Any
    has_side_effects: _h.Bool
    is_align_stack: _h.Bool
    tail_call_kind: typing.Literal["none", "tail", "musttail", "notail"] | None
    asm_dialect: typing.Literal["att", "intel"] | None
    operand_attrs: _h.Any
    result_: _h.Value | None
    def __new__(cls, arguments: _h.Operands = ..., asm_string: _h.Any = ..., constraints: _h.Any = ..., result_: _h.Result | None = ..., *, has_side_effects: _h.Bool = ..., is_align_stack: _h.Bool = ..., tail_call_kind: typing.Literal["none", "tail", "musttail", "notail"] | _h.Given = ..., asm_dialect: typing.Literal["att", "intel"] | _h.Given = ..., operand_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class landingpad(_h.Op):
    """Starts the block to which an `llvm.invoke` unwinds, and gives what was thrown."""
    __match_args__ = ("clauses", "result")
    cleanup: _h.Bool
    clauses: builtins.tuple[_h.Value, ...]
    def __new__(cls, clauses: _h.Operands = ..., result: _h.Result = ..., *, cleanup: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class resume(_h.Op):
    """Throws again what an `llvm.landingpad` gave."""
    __match_args__ = ("value",)
    value: _h.Value
    def __new__(cls, value: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_constant(_h.Op):
    """A number, or a vector, an array or a struct of numbers."""
    __match_args__ = ("value", "result")
    value: _h.Any
    def __new__(cls, value: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_undef(_h.Op):
    """Any bits, which may differ at each use."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_poison(_h.Op):
    """A value that may be passed on, but that must not decide what the program does."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_zero(_h.Op):
    """All bits zero, which for a pointer is null."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_none(_h.Op):
    """The token that stands for nothing."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_addressof(_h.Op):
    """The address of a global or a function."""
    __match_args__ = ("symbol", "result")
    symbol: _h.Any
    def __new__(cls, symbol: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class dso_local_equivalent(_h.Op):
    """The address of a function, or of a stub for it in this shared object."""
    __match_args__ = ("function", "result")
    function: _h.Any
    def __new__(cls, function: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class blockaddress(_h.Op):
    """The address of a block, for `llvm.indirectbr`."""
    __match_args__ = ("block", "result")
    block: _h.Any
    def __new__(cls, block: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class blocktag(_h.Op):
    """Gives its block a number, by which `llvm.blockaddress` refers to it."""
    __match_args__ = ("tag",)
    tag: _h.Any
    def __new__(cls, tag: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class func(_h.Op):
    """A function. With an empty region it is declared here and defined elsewhere."""
    __match_args__ = ("sym_name", "function_type")
    sym_name: _h.Str
    function_type: _h.Any
    visibility: _h.Str | None
    convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | None
    linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"] | None
    global_visibility: typing.Literal["default", "hidden", "protected"] | None
    unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | None
    dso_local: _h.Bool
    comdat: _h.Any
    section: _h.Str | None
    alignment: _h.Int | None
    arg_attrs: _h.Any
    res_attrs: _h.Any
    passthrough: _h.Any
    personality: _h.Any
    garbage_collector: _h.Str | None
    function_entry_count: _h.Int | None
    memory_effects: _h.Any
    convergent: _h.Bool
    no_inline: _h.Bool
    always_inline: _h.Bool
    inline_hint: _h.Bool
    no_unwind: _h.Bool
    will_return: _h.Bool
    optimize_none: _h.Bool
    frame_pointer: typing.Literal["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"] | None
    uwtable_kind: typing.Literal["none", "sync", "async"] | None
    target_cpu: _h.Str | None
    tune_cpu: _h.Str | None
    target_features: _h.Any
    prefer_vector_width: _h.Str | None
    vscale_range: _h.Any
    reciprocal_estimates: _h.Str | None
    no_infs_fp_math: _h.Bool | None
    no_nans_fp_math: _h.Bool | None
    no_signed_zeros_fp_math: _h.Bool | None
    denormal_fp_math: _h.Str | None
    denormal_fp_math_f32: _h.Str | None
    fp_contract: _h.Str | None
    instrument_function_entry: _h.Str | None
    instrument_function_exit: _h.Str | None
    arm_streaming: _h.Bool
    arm_locally_streaming: _h.Bool
    arm_streaming_compatible: _h.Bool
    arm_new_za: _h.Bool
    arm_in_za: _h.Bool
    arm_out_za: _h.Bool
    arm_inout_za: _h.Bool
    arm_preserves_za: _h.Bool
    vec_type_hint: _h.Any
    work_group_size_hint: _h.Ints | None
    reqd_work_group_size: _h.Ints | None
    intel_reqd_sub_group_size: _h.Int | None
    body: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, function_type: _h.Any, *, visibility: _h.Str | _h.Given = ..., convention: typing.Literal["ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc"] | _h.Given = ..., linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"] | _h.Given = ..., global_visibility: typing.Literal["default", "hidden", "protected"] | _h.Given = ..., unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | _h.Given = ..., dso_local: _h.Bool = ..., comdat: _h.Any = ..., section: _h.Str | _h.Given = ..., alignment: _h.Int | _h.Given = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., passthrough: _h.Any = ..., personality: _h.Any = ..., garbage_collector: _h.Str | _h.Given = ..., function_entry_count: _h.Int | _h.Given = ..., memory_effects: _h.Any = ..., convergent: _h.Bool = ..., no_inline: _h.Bool = ..., always_inline: _h.Bool = ..., inline_hint: _h.Bool = ..., no_unwind: _h.Bool = ..., will_return: _h.Bool = ..., optimize_none: _h.Bool = ..., frame_pointer: typing.Literal["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"] | _h.Given = ..., uwtable_kind: typing.Literal["none", "sync", "async"] | _h.Given = ..., target_cpu: _h.Str | _h.Given = ..., tune_cpu: _h.Str | _h.Given = ..., target_features: _h.Any = ..., prefer_vector_width: _h.Str | _h.Given = ..., vscale_range: _h.Any = ..., reciprocal_estimates: _h.Str | _h.Given = ..., no_infs_fp_math: _h.Bool | _h.Given = ..., no_nans_fp_math: _h.Bool | _h.Given = ..., no_signed_zeros_fp_math: _h.Bool | _h.Given = ..., denormal_fp_math: _h.Str | _h.Given = ..., denormal_fp_math_f32: _h.Str | _h.Given = ..., fp_contract: _h.Str | _h.Given = ..., instrument_function_entry: _h.Str | _h.Given = ..., instrument_function_exit: _h.Str | _h.Given = ..., arm_streaming: _h.Bool = ..., arm_locally_streaming: _h.Bool = ..., arm_streaming_compatible: _h.Bool = ..., arm_new_za: _h.Bool = ..., arm_in_za: _h.Bool = ..., arm_out_za: _h.Bool = ..., arm_inout_za: _h.Bool = ..., arm_preserves_za: _h.Bool = ..., vec_type_hint: _h.Any = ..., work_group_size_hint: _h.Ints | _h.Given = ..., reqd_work_group_size: _h.Ints | _h.Given = ..., intel_reqd_sub_group_size: _h.Int | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_global(_h.Op):
    """A variable or a constant that lives as long as the program."""
    __match_args__ = ("sym_name", "global_type", "linkage")
    sym_name: _h.Str
    global_type: _h.Type
    linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"]
    value: _h.Any
    constant: _h.Bool
    alignment: _h.Int | None
    address_space: _h.Int | None
    is_thread_local: _h.Bool
    dso_local: _h.Bool
    externally_initialized: _h.Bool
    global_visibility: typing.Literal["default", "hidden", "protected"] | None
    unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | None
    section: _h.Str | None
    comdat: _h.Any
    dbg_exprs: _h.Any
    target_specific_attrs: _h.Any
    initializer: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, global_type: _h.Type | _h.Given, linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"] | _h.Given, *, value: _h.Any = ..., constant: _h.Bool = ..., alignment: _h.Int | _h.Given = ..., address_space: _h.Int | _h.Given = ..., is_thread_local: _h.Bool = ..., dso_local: _h.Bool = ..., externally_initialized: _h.Bool = ..., global_visibility: typing.Literal["default", "hidden", "protected"] | _h.Given = ..., unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | _h.Given = ..., section: _h.Str | _h.Given = ..., comdat: _h.Any = ..., dbg_exprs: _h.Any = ..., target_specific_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_alias(_h.Op):
    """Another name for an address."""
    __match_args__ = ("sym_name", "alias_type", "linkage")
    sym_name: _h.Str
    alias_type: _h.Type
    linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"]
    is_thread_local: _h.Bool
    dso_local: _h.Bool
    global_visibility: typing.Literal["default", "hidden", "protected"] | None
    unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | None
    initializer: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, alias_type: _h.Type | _h.Given, linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"] | _h.Given, *, is_thread_local: _h.Bool = ..., dso_local: _h.Bool = ..., global_visibility: typing.Literal["default", "hidden", "protected"] | _h.Given = ..., unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_ifunc(_h.Op):
    """A function whose address another function gives when the program is loaded."""
    __match_args__ = ("sym_name", "function_type", "resolver", "resolver_type", "linkage")
    sym_name: _h.Str
    function_type: _h.Type
    resolver: _h.Any
    resolver_type: _h.Type
    linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"]
    dso_local: _h.Bool
    address_space: _h.Int | None
    unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | None
    global_visibility: typing.Literal["default", "hidden", "protected"] | None
    def __new__(cls, sym_name: _h.Str | _h.Given, function_type: _h.Type | _h.Given, resolver: _h.Any, resolver_type: _h.Type | _h.Given, linkage: typing.Literal["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private", "extern_weak", "common"] | _h.Given, *, dso_local: _h.Bool = ..., address_space: _h.Int | _h.Given = ..., unnamed_addr: typing.Literal["none", "local_unnamed_addr", "unnamed_addr"] | _h.Given = ..., global_visibility: typing.Literal["default", "hidden", "protected"] | _h.Given = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_global_ctors(_h.Op):
    """The functions to call before `main`, lowest priority first."""
    __match_args__ = ("functions", "priorities", "data")
    functions: _h.Any
    priorities: _h.Any
    data: _h.Any
    def __new__(cls, functions: _h.Any, priorities: _h.Any, data: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class mlir_global_dtors(_h.Op):
    """The functions to call after `main`, highest priority first."""
    __match_args__ = ("functions", "priorities", "data")
    functions: _h.Any
    priorities: _h.Any
    data: _h.Any
    def __new__(cls, functions: _h.Any, priorities: _h.Any, data: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class comdat(_h.Op):
    """A table of `llvm.comdat_selector`s."""
    __match_args__ = ("sym_name",)
    sym_name: _h.Str
    body: _h.Region
    def __new__(cls, sym_name: _h.Str | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class comdat_selector(_h.Op):
    """A group of sections that the linker keeps or drops together."""
    __match_args__ = ("sym_name", "kind")
    sym_name: _h.Str
    kind: typing.Literal["any", "exactmatch", "largest", "nodeduplicate", "samesize"]
    def __new__(cls, sym_name: _h.Str | _h.Given, kind: typing.Literal["any", "exactmatch", "largest", "nodeduplicate", "samesize"] | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class linker_options(_h.Op):
    """Arguments for the linker."""
    __match_args__ = ("options",)
    options: _h.Any
    def __new__(cls, options: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class module_flags(_h.Op):
    """Facts about the module, which the linker merges."""
    __match_args__ = ("flags",)
    flags: _h.Any
    def __new__(cls, flags: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ctpop(_h.Op):
    """The number of set bits."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_bitreverse(_h.Op):
    """The bits in the opposite order."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_bswap(_h.Op):
    """The bytes in the opposite order."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_smax(_h.Op):
    """The signed maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_smin(_h.Op):
    """The signed minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_umax(_h.Op):
    """The unsigned maximum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_umin(_h.Op):
    """The unsigned minimum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sadd_sat(_h.Op):
    """The signed sum, or the nearest number that fits."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_uadd_sat(_h.Op):
    """The unsigned sum, or the nearest number that fits."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ssub_sat(_h.Op):
    """The signed difference, or the nearest number that fits."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_usub_sat(_h.Op):
    """The unsigned difference, or zero."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sshl_sat(_h.Op):
    """A signed shift to the left, or the nearest number that fits."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ushl_sat(_h.Op):
    """An unsigned shift to the left, or the nearest number that fits."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_fshl(_h.Op):
    """The high half, after a shift to the left."""
    __match_args__ = ("high", "low", "amount", "result")
    high: _h.Value
    low: _h.Value
    amount: _h.Value
    def __new__(cls, high: _h.Operand, low: _h.Operand, amount: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_fshr(_h.Op):
    """The low half, after a shift to the right."""
    __match_args__ = ("high", "low", "amount", "result")
    high: _h.Value
    low: _h.Value
    amount: _h.Value
    def __new__(cls, high: _h.Operand, low: _h.Operand, amount: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ctlz(_h.Op):
    """The number of zeros above the highest set bit."""
    __match_args__ = ("operand", "is_zero_poison", "result")
    operand: _h.Value
    is_zero_poison: _h.Bool
    def __new__(cls, operand: _h.Operand, is_zero_poison: _h.Bool | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_cttz(_h.Op):
    """The number of zeros below the lowest set bit."""
    __match_args__ = ("operand", "is_zero_poison", "result")
    operand: _h.Value
    is_zero_poison: _h.Bool
    def __new__(cls, operand: _h.Operand, is_zero_poison: _h.Bool | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_abs(_h.Op):
    """The magnitude of a signed integer."""
    __match_args__ = ("operand", "is_int_min_poison", "result")
    operand: _h.Value
    is_int_min_poison: _h.Bool
    def __new__(cls, operand: _h.Operand, is_int_min_poison: _h.Bool | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_scmp(_h.Op):
    """Compares signed integers."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ucmp(_h.Op):
    """Compares unsigned integers."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sadd_with_overflow(_h.Op):
    """The signed sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_uadd_with_overflow(_h.Op):
    """The unsigned sum."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ssub_with_overflow(_h.Op):
    """The signed difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_usub_with_overflow(_h.Op):
    """The unsigned difference."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_smul_with_overflow(_h.Op):
    """The signed product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_umul_with_overflow(_h.Op):
    """The unsigned product."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_fabs(_h.Op):
    """The magnitude."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ceil(_h.Op):
    """The nearest integer above."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_floor(_h.Op):
    """The nearest integer below."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_trunc(_h.Op):
    """The nearest integer toward zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_round(_h.Op):
    """The nearest integer, and for a tie the one further from zero."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_roundeven(_h.Op):
    """The nearest integer, and for a tie the even one."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_rint(_h.Op):
    """As `roundeven`, in the usual mode of rounding."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_nearbyint(_h.Op):
    """As `rint`, but it never signals that it is inexact."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sqrt(_h.Op):
    """The square root."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_exp10(_h.Op):
    """10 to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_exp(_h.Op):
    """`e` to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_exp2(_h.Op):
    """2 to the power."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_log(_h.Op):
    """The natural logarithm."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_log2(_h.Op):
    """The logarithm to base 2."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_log10(_h.Op):
    """The logarithm to base 10."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sin(_h.Op):
    """The sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_cos(_h.Op):
    """The cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_tan(_h.Op):
    """The tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_asin(_h.Op):
    """The inverse sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_acos(_h.Op):
    """The inverse cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_atan(_h.Op):
    """The inverse tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sinh(_h.Op):
    """The hyperbolic sine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_cosh(_h.Op):
    """The hyperbolic cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_tanh(_h.Op):
    """The hyperbolic tangent."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_copysign(_h.Op):
    """The magnitude of `lhs` with the sign of `rhs`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_maximum(_h.Op):
    """The greater, or NaN if either is."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_minimum(_h.Op):
    """The lesser, or NaN if either is."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_maxnum(_h.Op):
    """The greater, or the other if one is NaN."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_minnum(_h.Op):
    """The lesser, or the other if one is NaN."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_pow(_h.Op):
    """`lhs` to the power `rhs`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_atan2(_h.Op):
    """The angle of the point `(rhs, lhs)`."""
    __match_args__ = ("lhs", "rhs", "result")
    lhs: _h.Value
    rhs: _h.Value
    fastmath: _h.Any
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_fma(_h.Op):
    """`a * b + c`, rounded once."""
    __match_args__ = ("a", "b", "c", "result")
    a: _h.Value
    b: _h.Value
    c: _h.Value
    fastmath: _h.Any
    def __new__(cls, a: _h.Operand, b: _h.Operand, c: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_fmuladd(_h.Op):
    """`a * b + c`, rounded once or twice, whichever is faster. Folds and the interpreter round once."""
    __match_args__ = ("a", "b", "c", "result")
    a: _h.Value
    b: _h.Value
    c: _h.Value
    fastmath: _h.Any
    def __new__(cls, a: _h.Operand, b: _h.Operand, c: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_powi(_h.Op):
    """The float to the power, by repeated squaring."""
    __match_args__ = ("operand", "power", "result")
    operand: _h.Value
    power: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, power: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ldexp(_h.Op):
    """The float times 2 to the power."""
    __match_args__ = ("operand", "power", "result")
    operand: _h.Value
    power: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, power: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_frexp(_h.Op):
    """A fraction from 0.5 up to 1, and the power of two that it is to be multiplied by."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_sincos(_h.Op):
    """The sine and the cosine."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    fastmath: _h.Any
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_lround(_h.Op):
    """As `round`, to a `long`."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_llround(_h.Op):
    """As `round`, to a `long long`."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_lrint(_h.Op):
    """As `rint`, to a `long`."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_llrint(_h.Op):
    """As `rint`, to a `long long`."""
    __match_args__ = ("operand", "result")
    operand: _h.Value
    def __new__(cls, operand: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_is_fpclass(_h.Op):
    """Whether a float is of one of some classes."""
    __match_args__ = ("operand", "classes", "result")
    operand: _h.Value
    classes: _h.Int
    def __new__(cls, operand: _h.Operand, classes: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_memcpy(_h.Op):
    """Copies bytes to memory that is the same as theirs, or does not overlap it."""
    __match_args__ = ("destination", "source", "length", "is_volatile")
    destination: _h.Value
    source: _h.Value
    length: _h.Value
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, destination: _h.Operand, source: _h.Operand, length: _h.Operand, is_volatile: _h.Bool | _h.Given, *, access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_memmove(_h.Op):
    """Copies bytes to memory that may overlap theirs."""
    __match_args__ = ("destination", "source", "length", "is_volatile")
    destination: _h.Value
    source: _h.Value
    length: _h.Value
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, destination: _h.Operand, source: _h.Operand, length: _h.Operand, is_volatile: _h.Bool | _h.Given, *, access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_memcpy_inline(_h.Op):
    """As `llvm.intr.memcpy`, but it never calls the C library."""
    __match_args__ = ("destination", "source", "length", "is_volatile")
    destination: _h.Value
    source: _h.Value
    length: _h.Any
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, destination: _h.Operand, source: _h.Operand, length: _h.Any, is_volatile: _h.Bool | _h.Given, *, access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_memset(_h.Op):
    """Sets some bytes to one value."""
    __match_args__ = ("destination", "value", "length", "is_volatile")
    destination: _h.Value
    value: _h.Value
    length: _h.Value
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, destination: _h.Operand, value: _h.Operand, length: _h.Operand, is_volatile: _h.Bool | _h.Given, *, access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_memset_inline(_h.Op):
    """As `llvm.intr.memset`, but it never calls the C library."""
    __match_args__ = ("destination", "value", "length", "is_volatile")
    destination: _h.Value
    value: _h.Value
    length: _h.Any
    is_volatile: _h.Bool
    access_groups: _h.Any
    alias_scopes: _h.Any
    noalias_scopes: _h.Any
    tbaa: _h.Any
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, destination: _h.Operand, value: _h.Operand, length: _h.Any, is_volatile: _h.Bool | _h.Given, *, access_groups: _h.Any = ..., alias_scopes: _h.Any = ..., noalias_scopes: _h.Any = ..., tbaa: _h.Any = ..., arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_prefetch(_h.Op):
    """Asks for memory to be brought into the cache. The address may be any."""
    __match_args__ = ("address", "rw", "hint", "cache")
    address: _h.Value
    rw: _h.Int
    hint: _h.Int
    cache: _h.Int
    def __new__(cls, address: _h.Operand, rw: _h.Int | _h.Given, hint: _h.Int | _h.Given, cache: _h.Int | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ptrmask(_h.Op):
    """A pointer with some bits of its address cleared."""
    __match_args__ = ("pointer", "mask", "result")
    pointer: _h.Value
    mask: _h.Value
    def __new__(cls, pointer: _h.Operand, mask: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_stacksave(_h.Op):
    """A mark of the stack, for `llvm.intr.stackrestore`."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_stackrestore(_h.Op):
    """Frees what `llvm.alloca` has given since an `llvm.intr.stacksave`."""
    __match_args__ = ("pointer",)
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_lifetime_start(_h.Op):
    """Says that stack memory is used from here on, and holds nothing yet."""
    __match_args__ = ("pointer",)
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_lifetime_end(_h.Op):
    """Says that stack memory is not used from here on."""
    __match_args__ = ("pointer",)
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vastart(_h.Op):
    """Makes a `va_list` of the further arguments of this function."""
    __match_args__ = ("pointer",)
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vaend(_h.Op):
    """Ends the use of a `va_list`."""
    __match_args__ = ("pointer",)
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vacopy(_h.Op):
    """Copies a `va_list`."""
    __match_args__ = ("destination", "source")
    destination: _h.Value
    source: _h.Value
    def __new__(cls, destination: _h.Operand, source: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_invariant_start(_h.Op):
    """Says that some memory does not change from here on."""
    __match_args__ = ("size", "pointer", "result")
    size: _h.Int
    pointer: _h.Value
    def __new__(cls, size: _h.Int | _h.Given, pointer: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_invariant_end(_h.Op):
    """Says that some memory may change again."""
    __match_args__ = ("start", "size", "pointer")
    start: _h.Value
    size: _h.Int
    pointer: _h.Value
    def __new__(cls, start: _h.Operand, size: _h.Int | _h.Given, pointer: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_launder_invariant_group(_h.Op):
    """The same pointer, in a new invariant group."""
    __match_args__ = ("pointer", "result")
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_strip_invariant_group(_h.Op):
    """The same pointer, in no invariant group."""
    __match_args__ = ("pointer", "result")
    pointer: _h.Value
    def __new__(cls, pointer: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_load(_h.Op):
    """Reads some lanes of a vector."""
    __match_args__ = ("address", "mask", "pass_through", "alignment", "result")
    address: _h.Value
    mask: _h.Value
    pass_through: _h.Value | None
    alignment: _h.Int
    nontemporal: _h.Bool
    def __new__(cls, address: _h.Operand, mask: _h.Operand, pass_through: _h.Operand | None = ..., alignment: _h.Int | _h.Given = ..., result: _h.Result = ..., *, nontemporal: _h.Bool = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_store(_h.Op):
    """Writes some lanes of a vector."""
    __match_args__ = ("value", "address", "mask", "alignment")
    value: _h.Value
    address: _h.Value
    mask: _h.Value
    alignment: _h.Int
    def __new__(cls, value: _h.Operand, address: _h.Operand, mask: _h.Operand, alignment: _h.Int | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_gather(_h.Op):
    """Reads some lanes of a vector, each from its own address."""
    __match_args__ = ("addresses", "mask", "pass_through", "alignment", "result")
    addresses: _h.Value
    mask: _h.Value
    pass_through: _h.Value | None
    alignment: _h.Int
    def __new__(cls, addresses: _h.Operand, mask: _h.Operand, pass_through: _h.Operand | None = ..., alignment: _h.Int | _h.Given = ..., result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_scatter(_h.Op):
    """Writes some lanes of a vector, each to its own address, from lane 0 up."""
    __match_args__ = ("value", "addresses", "mask", "alignment")
    value: _h.Value
    addresses: _h.Value
    mask: _h.Value
    alignment: _h.Int
    def __new__(cls, value: _h.Operand, addresses: _h.Operand, mask: _h.Operand, alignment: _h.Int | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_expandload(_h.Op):
    """Reads values that follow each other into some lanes of a vector."""
    __match_args__ = ("address", "mask", "pass_through", "result")
    address: _h.Value
    mask: _h.Value
    pass_through: _h.Value
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, address: _h.Operand, mask: _h.Operand, pass_through: _h.Operand, result: _h.Result = ..., *, arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_masked_compressstore(_h.Op):
    """Writes some lanes of a vector so that they follow each other."""
    __match_args__ = ("value", "address", "mask")
    value: _h.Value
    address: _h.Value
    mask: _h.Value
    arg_attrs: _h.Any
    res_attrs: _h.Any
    def __new__(cls, value: _h.Operand, address: _h.Operand, mask: _h.Operand, *, arg_attrs: _h.Any = ..., res_attrs: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_get_active_lane_mask(_h.Op):
    """The mask whose lane `i` says whether `base + i` is less than `end`, unsigned and without wrapping."""
    __match_args__ = ("base", "end", "result")
    base: _h.Value
    end: _h.Value
    def __new__(cls, base: _h.Operand, end: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_add(_h.Op):
    """The wrapping sum of the lanes."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_mul(_h.Op):
    """The wrapping product of the lanes."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_and(_h.Op):
    """The bits that are set in all lanes."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_or(_h.Op):
    """The bits that are set in any lane."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_xor(_h.Op):
    """The bits that are set in an odd number of lanes."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_smax(_h.Op):
    """The greatest lane, signed."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_smin(_h.Op):
    """The least lane, signed."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_umax(_h.Op):
    """The greatest lane, unsigned."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_umin(_h.Op):
    """The least lane, unsigned."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fmax(_h.Op):
    """The greatest lane that is not NaN."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fmin(_h.Op):
    """The least lane that is not NaN."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fmaximum(_h.Op):
    """The greatest lane, or NaN if any is."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fminimum(_h.Op):
    """The least lane, or NaN if any is."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fadd(_h.Op):
    """The sum of a value and the lanes."""
    __match_args__ = ("start", "vector", "result")
    start: _h.Value
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, start: _h.Operand, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_reduce_fmul(_h.Op):
    """The product of a value and the lanes."""
    __match_args__ = ("start", "vector", "result")
    start: _h.Value
    vector: _h.Value
    fastmath: _h.Any
    def __new__(cls, start: _h.Operand, vector: _h.Operand, result: _h.Result = ..., *, fastmath: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vscale(_h.Op):
    """The factor by which a scalable vector is longer than its type says."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_stepvector(_h.Op):
    """The vector 0, 1, 2, ..."""
    __match_args__ = ("result",)
    def __new__(cls, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_insert(_h.Op):
    """A vector with a run of lanes replaced."""
    __match_args__ = ("vector", "part", "position", "result")
    vector: _h.Value
    part: _h.Value
    position: _h.Int
    def __new__(cls, vector: _h.Operand, part: _h.Operand, position: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_extract(_h.Op):
    """A run of lanes of a vector."""
    __match_args__ = ("vector", "position", "result")
    vector: _h.Value
    position: _h.Int
    def __new__(cls, vector: _h.Operand, position: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_interleave2(_h.Op):
    """The lanes of two vectors, from each in turn."""
    __match_args__ = ("even", "odd", "result")
    even: _h.Value
    odd: _h.Value
    def __new__(cls, even: _h.Operand, odd: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vector_deinterleave2(_h.Op):
    """The even and the odd lanes of a vector."""
    __match_args__ = ("vector", "result")
    vector: _h.Value
    def __new__(cls, vector: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_add(_h.Op):
    """The wrapping sum."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_sub(_h.Op):
    """The wrapping difference."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_mul(_h.Op):
    """The wrapping product."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_ashr(_h.Op):
    """A right shift that copies the sign."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_lshr(_h.Op):
    """A right shift that adds zeros."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_shl(_h.Op):
    """A left shift."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_or(_h.Op):
    """The bits that are set in either."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_and(_h.Op):
    """The bits that are set in both."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_xor(_h.Op):
    """The bits that differ."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_smax(_h.Op):
    """The greater, signed."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_smin(_h.Op):
    """The lesser, signed."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_umax(_h.Op):
    """The greater, unsigned."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_umin(_h.Op):
    """The lesser, unsigned."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_sdiv(_h.Op):
    """The signed quotient."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_udiv(_h.Op):
    """The unsigned quotient."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_srem(_h.Op):
    """The signed remainder."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_urem(_h.Op):
    """The unsigned remainder."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fadd(_h.Op):
    """The sum."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fsub(_h.Op):
    """The difference."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fmul(_h.Op):
    """The product."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fdiv(_h.Op):
    """The quotient."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_frem(_h.Op):
    """The remainder."""
    __match_args__ = ("lhs", "rhs", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fmuladd(_h.Op):
    """A product plus the third operand, which may be rounded once or twice."""
    __match_args__ = ("lhs", "rhs", "addend", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    addend: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, addend: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fma(_h.Op):
    """A product plus the third operand, rounded once."""
    __match_args__ = ("lhs", "rhs", "addend", "mask", "length", "result")
    lhs: _h.Value
    rhs: _h.Value
    addend: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, addend: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fneg(_h.Op):
    """Changes the sign of the active lanes."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_add(_h.Op):
    """The wrapping sum."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_mul(_h.Op):
    """The wrapping product."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_and(_h.Op):
    """The bits that are set in all."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_or(_h.Op):
    """The bits that are set in any."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_xor(_h.Op):
    """The bits that are set in an odd number."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_smax(_h.Op):
    """The greatest, signed."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_smin(_h.Op):
    """The least, signed."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_umax(_h.Op):
    """The greatest, unsigned."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_umin(_h.Op):
    """The least, unsigned."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_fadd(_h.Op):
    """The sum, from lane 0 up."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_fmul(_h.Op):
    """The product, from lane 0 up."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_fmax(_h.Op):
    """The greatest that is not NaN."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_reduce_fmin(_h.Op):
    """The least that is not NaN."""
    __match_args__ = ("start", "vector", "mask", "length", "result")
    start: _h.Value
    vector: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, start: _h.Operand, vector: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_trunc(_h.Op):
    """Keeps the low bits."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_zext(_h.Op):
    """Widens with zeros."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_sext(_h.Op):
    """Widens with copies of the sign."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fptrunc(_h.Op):
    """Rounds to a narrower float."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fpext(_h.Op):
    """Widens a float."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fptoui(_h.Op):
    """A float as an unsigned integer."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_fptosi(_h.Op):
    """A float as a signed integer."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_uitofp(_h.Op):
    """An unsigned integer as a float."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_sitofp(_h.Op):
    """A signed integer as a float."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_ptrtoint(_h.Op):
    """The address of a pointer."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_inttoptr(_h.Op):
    """The pointer with an address."""
    __match_args__ = ("input", "mask", "length", "result")
    input: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, input: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_select(_h.Op):
    """The lanes from the length on are poison."""
    __match_args__ = ("condition", "if_true", "if_false", "length", "result")
    condition: _h.Value
    if_true: _h.Value
    if_false: _h.Value
    length: _h.Value
    def __new__(cls, condition: _h.Operand, if_true: _h.Operand, if_false: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_merge(_h.Op):
    """The lanes from the length on are those of the second vector."""
    __match_args__ = ("condition", "if_true", "if_false", "length", "result")
    condition: _h.Value
    if_true: _h.Value
    if_false: _h.Value
    length: _h.Value
    def __new__(cls, condition: _h.Operand, if_true: _h.Operand, if_false: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_load(_h.Op):
    """Reads the active lanes of a vector."""
    __match_args__ = ("address", "mask", "length", "result")
    address: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, address: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_vp_store(_h.Op):
    """Writes the active lanes of a vector."""
    __match_args__ = ("value", "address", "mask", "length")
    value: _h.Value
    address: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, value: _h.Operand, address: _h.Operand, mask: _h.Operand, length: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_experimental_vp_strided_load(_h.Op):
    """Reads the active lanes of a vector, which lie some bytes apart."""
    __match_args__ = ("address", "stride", "mask", "length", "result")
    address: _h.Value
    stride: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, address: _h.Operand, stride: _h.Operand, mask: _h.Operand, length: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_experimental_vp_strided_store(_h.Op):
    """Writes the active lanes of a vector, which lie some bytes apart."""
    __match_args__ = ("value", "address", "stride", "mask", "length")
    value: _h.Value
    address: _h.Value
    stride: _h.Value
    mask: _h.Value
    length: _h.Value
    def __new__(cls, value: _h.Operand, address: _h.Operand, stride: _h.Operand, mask: _h.Operand, length: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_matrix_column_major_load(_h.Op):
    """Reads a matrix."""
    __match_args__ = ("address", "stride", "is_volatile", "rows", "columns", "result")
    address: _h.Value
    stride: _h.Value
    is_volatile: _h.Bool
    rows: _h.Int
    columns: _h.Int
    def __new__(cls, address: _h.Operand, stride: _h.Operand, is_volatile: _h.Bool | _h.Given, rows: _h.Int | _h.Given, columns: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_matrix_column_major_store(_h.Op):
    """Writes a matrix."""
    __match_args__ = ("matrix", "address", "stride", "is_volatile", "rows", "columns")
    matrix: _h.Value
    address: _h.Value
    stride: _h.Value
    is_volatile: _h.Bool
    rows: _h.Int
    columns: _h.Int
    def __new__(cls, matrix: _h.Operand, address: _h.Operand, stride: _h.Operand, is_volatile: _h.Bool | _h.Given, rows: _h.Int | _h.Given, columns: _h.Int | _h.Given, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_matrix_multiply(_h.Op):
    """The product of two matrices."""
    __match_args__ = ("lhs", "rhs", "lhs_rows", "lhs_columns", "rhs_columns", "result")
    lhs: _h.Value
    rhs: _h.Value
    lhs_rows: _h.Int
    lhs_columns: _h.Int
    rhs_columns: _h.Int
    def __new__(cls, lhs: _h.Operand, rhs: _h.Operand, lhs_rows: _h.Int | _h.Given, lhs_columns: _h.Int | _h.Given, rhs_columns: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_matrix_transpose(_h.Op):
    """A matrix with its rows as columns."""
    __match_args__ = ("matrix", "rows", "columns", "result")
    matrix: _h.Value
    rows: _h.Int
    columns: _h.Int
    def __new__(cls, matrix: _h.Operand, rows: _h.Int | _h.Given, columns: _h.Int | _h.Given, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_assume(_h.Op):
    """Promises that a condition holds."""
    __match_args__ = ("condition", "bundle_operands")
    condition: _h.Value
    bundle_operands: builtins.tuple[_h.Value, ...]
    bundle_sizes: _h.Ints | None
    bundle_tags: _h.Any
    def __new__(cls, condition: _h.Operand, bundle_operands: _h.Operands = ..., *, bundle_sizes: _h.Ints | _h.Given = ..., bundle_tags: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_expect(_h.Op):
    """A value, which is likely to equal another."""
    __match_args__ = ("value", "expected", "result")
    value: _h.Value
    expected: _h.Value
    def __new__(cls, value: _h.Operand, expected: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_expect_with_probability(_h.Op):
    """A value, which equals another with some probability."""
    __match_args__ = ("value", "expected", "probability", "result")
    value: _h.Value
    expected: _h.Value
    probability: _h.Any
    def __new__(cls, value: _h.Operand, expected: _h.Operand, probability: _h.Any, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ssa_copy(_h.Op):
    """Another name for a value."""
    __match_args__ = ("value", "result")
    value: _h.Value
    def __new__(cls, value: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_is_constant(_h.Op):
    """Whether the optimizer has found a value to be a constant."""
    __match_args__ = ("value", "result")
    value: _h.Value
    def __new__(cls, value: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_experimental_noalias_scope_decl(_h.Op):
    """Marks where the promises of an alias scope start, so that copies of the code get new scopes."""
    __match_args__ = ("scope",)
    scope: _h.Any
    def __new__(cls, scope: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_trap(_h.Op):
    """Ends the program abnormally."""
    __match_args__ = ()
    def __new__(cls, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_debugtrap(_h.Op):
    """Stops in a debugger."""
    __match_args__ = ()
    def __new__(cls, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ubsantrap(_h.Op):
    """Ends the program abnormally, after a check for undefined behaviour has failed."""
    __match_args__ = ("failure_kind",)
    failure_kind: _h.Any
    def __new__(cls, failure_kind: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_threadlocal_address(_h.Op):
    """The address that a thread-local global has in this thread."""
    __match_args__ = ("global_", "result")
    global_: _h.Value
    def __new__(cls, global_: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_eh_typeid_for(_h.Op):
    """The number by which an `llvm.landingpad` tells that it has caught a type."""
    __match_args__ = ("type_info", "result")
    type_info: _h.Value
    def __new__(cls, type_info: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_var_annotation(_h.Op):
    """A note of the source on a local variable."""
    __match_args__ = ("value", "note", "file", "line", "arguments")
    value: _h.Value
    note: _h.Value
    file: _h.Value
    line: _h.Value
    arguments: _h.Value
    def __new__(cls, value: _h.Operand, note: _h.Operand, file: _h.Operand, line: _h.Operand, arguments: _h.Operand, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_ptr_annotation(_h.Op):
    """A note of the source on a field."""
    __match_args__ = ("value", "note", "file", "line", "arguments", "result")
    value: _h.Value
    note: _h.Value
    file: _h.Value
    line: _h.Value
    arguments: _h.Value
    def __new__(cls, value: _h.Operand, note: _h.Operand, file: _h.Operand, line: _h.Operand, arguments: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_annotation(_h.Op):
    """A note of the source on an integer."""
    __match_args__ = ("value", "note", "file", "line", "result")
    value: _h.Value
    note: _h.Value
    file: _h.Value
    line: _h.Value
    def __new__(cls, value: _h.Operand, note: _h.Operand, file: _h.Operand, line: _h.Operand, result: _h.Result = ..., *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_dbg_declare(_h.Op):
    """Says where in memory a variable of the source is."""
    __match_args__ = ("address", "variable")
    address: _h.Value
    variable: _h.Any
    expression: _h.Any
    def __new__(cls, address: _h.Operand, variable: _h.Any, *, expression: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_dbg_value(_h.Op):
    """Says what a variable of the source is from here on."""
    __match_args__ = ("value", "variable")
    value: _h.Value
    variable: _h.Any
    expression: _h.Any
    def __new__(cls, value: _h.Operand, variable: _h.Any, *, expression: _h.Any = ..., attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...

class intr_dbg_label(_h.Op):
    """Says where a label of the source is."""
    __match_args__ = ("label",)
    label: _h.Any
    def __new__(cls, label: _h.Any, *, attributes: _h.Attributes = ..., location: _h.Location | None = ...) -> _h.Self: ...
