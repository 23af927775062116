"""Laminir: a multi-dialect compiler framework that reads and writes MLIR."""

import os
import threading

from . import _core, terms
from ._command import main
from ._core import Attribute, Block, Constraint, Insertion, Region, Type, Value
from ._dialect import Dialect
from ._errors import Diagnostic, ErasedError, Error, InternalError, Location
from ._fields import (
    Flag,
    Operand,
    Operands,
    OptionalOperand,
    OptionalProp,
    Prop,
    RegionField,
    Result,
    Results,
    Successor,
    SymbolName,
    SymbolRef,
)
from ._module import Module, Report, load, parse
from ._op import Op, at
from ._passes import Conversion, Greedy, Saturation, module_pass
from ._patterns import Pattern, Rule, pattern, rule
from ._proofs import Finding, Proof, prove, prove_rules
from ._running import Compiled, Function
from ._traits import Trait
from ._types import (
    AnyFloat,
    AnyInteger,
    AnyMemRef,
    AnyTensor,
    AnyType,
    AnyVector,
    Signless,
    SignlessOrIndex,
    StaticMemRef,
    bf16,
    f16,
    f32,
    f64,
    function_type,
    i1,
    i8,
    i16,
    i32,
    i64,
    index,
    like,
    memref_type,
    tensor_type,
    vector_type,
)
from .terms import Term

__version__: str = _core.VERSION

__all__ = [
    "AnyFloat",
    "AnyInteger",
    "AnyMemRef",
    "AnyTensor",
    "AnyType",
    "AnyVector",
    "Attribute",
    "Block",
    "Compiled",
    "Constraint",
    "Conversion",
    "Diagnostic",
    "Dialect",
    "ErasedError",
    "Error",
    "Finding",
    "Flag",
    "Function",
    "Greedy",
    "Insertion",
    "InternalError",
    "Location",
    "Module",
    "Op",
    "Operand",
    "Operands",
    "OptionalOperand",
    "OptionalProp",
    "Pattern",
    "Proof",
    "Prop",
    "Region",
    "RegionField",
    "Report",
    "Result",
    "Results",
    "Rule",
    "Saturation",
    "Signless",
    "SignlessOrIndex",
    "StaticMemRef",
    "Successor",
    "SymbolName",
    "SymbolRef",
    "Term",
    "Trait",
    "Type",
    "Value",
    "at",
    "bf16",
    "f16",
    "f32",
    "f64",
    "function_type",
    "i1",
    "i8",
    "i16",
    "i32",
    "i64",
    "index",
    "like",
    "load",
    "main",
    "memref_type",
    "module_pass",
    "parse",
    "pattern",
    "prove",
    "prove_rules",
    "rule",
    "tensor_type",
    "terms",
    "vector_type",
]

_core.start_afresh(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=lambda: _core.start_afresh(threading.get_ident()))
