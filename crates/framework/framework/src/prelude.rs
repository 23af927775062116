//! What most dialects, patterns and passes need, for `use laminir::prelude::*;`.
//!
//! All else is imported by name, as in `use laminir::Counter;`. A name that is added here can clash
//! with one that a user imports with `*`, so the list grows only for good reason.

// The IR.
pub use crate::{
    Attribute, AttributeKind, Block, Body, Builder, Context, ContextBuilder, Definition,
    Diagnostic, Enclosing, Ident, InsertPoint, Location, Mapping, Module, NamedAttribute, NewOp,
    Op, OpKind, OwnedAttribute, Region, Result, Type, TypeKind, UnrealizedCast, Use, Value, View,
    Visibility, ensure, require,
};

// Builtin types, attributes and numbers.
pub use crate::{
    AffineExpr, AffineMap, DYNAMIC, DenseArray, DenseElements, Float, FloatFormat, FunctionType,
    Int, IntegerSet, MemRefType, Mixed, Rounding, Signedness, StridedLayout, TensorType,
    VectorType,
};

// Declaring a dialect.
pub use crate::{
    AffineOperands, AffineScope, Dialect, Dictionaries, EnumAttribute, Enumeration, Flag, Flags,
    IndexValue, OpClass, OpFamily, Operand, Output, Parameter, Prop, Property, SymbolName,
    SymbolPath, SymbolRef, Trait, TypeOf, TypedAttribute, Verifier, constraint, interface,
};

// Constraints on types.
pub use crate::{
    AnyFloat, AnyFunction, AnyInteger, AnyMemRef, AnyType, AnyVector, Both, F32, F64, I1, I8, I32,
    I64, Index, Like, Of, Or, Parametric, RankedMemRef, RankedTensor, Signless, SignlessOrIndex,
    StaticMemRef, TypeConstraint, Var,
};

// Syntax beyond a plain format.
pub use crate::{
    Argument, CarriedValues, Fields, IndexList, InductionVariable, InductionVariables, OpParser,
    OpPrinter, ParseOptions, Parser, PrintOptions, Printer, RegionStyle, ResultNamer, ResultTypes,
    Syntax, TypeList, ValueUse,
};

// Folding and effects.
pub use crate::{Arithmetic, Computed, Effect, EffectKind, Fold, Folder, Folds, Number, Scalar};

// Interfaces, and what their methods take and give.
pub use crate::{
    Branch, CallLike, Callee, Footprint, FunctionLike, GlobalReference, IntRange, LoopBound,
    LoopLike, MemoryAccess, MemorySlot, RangeOf, RangeRule, RegionFlow, RegionTransfer, SlotAccess,
    SlotUse, ViewLike, ViewMapping,
};

// Patterns.
pub use crate::{
    Canonicalization, Conversion, Greedy, PatternSet, Patterns, RewriteDriver, Rewriter,
    TypeConverter, WholeBody, observer, patterns,
};

// Passes.
pub use crate::{
    Analysis, Lowering, OptionValue, Pass, PassContext, PassInfo, PassOptions, Pipeline,
    PipelineOptions, Scope, Survey, Upkeep,
};

// The standard passes.
pub use crate::{
    Canonicalize, ControlFlowSink, Cse, Inline, IntRangeOptimizations, LoopInvariantCodeMotion,
    Mem2Reg, PrintOpStats, RemoveDeadStores, RemoveDeadValues, Sccp, Sroa, StripDebugInfo,
    SymbolDce, ViewOpGraph,
};

// Analyses.
pub use crate::{
    Aliases, Arguments, Backward, CallFacts, CallGraph, Dominance, Forward, Known, Lattice, Loop,
    LoopHead, Loops, Memory, Solution,
};

// The interpreter.
pub use crate::{
    Datum, Decoder, Fault, Interpreter, Machine, Sampler, Semantics, Slot, Step, interpreter,
};

// Traits that are wanted for their methods alone.
pub use crate::{Conditions as _, Handle as _};
