"""The traits that the framework acts on."""

import enum


class Trait(enum.Enum):
    """A fact about every op of a kind. Each means what it does in Rust."""

    Pure = enum.auto()
    NoEffects = enum.auto()
    RecursiveEffects = enum.auto()
    RecursivelySpeculatable = enum.auto()
    Commutative = enum.auto()
    Idempotent = enum.auto()
    Involution = enum.auto()
    SameType = enum.auto()
    SameOperandType = enum.auto()
    SameShape = enum.auto()
    SameElementType = enum.auto()
    Elementwise = enum.auto()
    ConstantLike = enum.auto()
    Terminator = enum.auto()
    ReturnLike = enum.auto()
    IsolatedFromAbove = enum.auto()
    Symbol = enum.auto()
    SymbolTable = enum.auto()
    NoTerminator = enum.auto()
    SingleBlock = enum.auto()
    NoRegionArguments = enum.auto()
    GraphRegions = enum.auto()
    AllocationScope = enum.auto()
    Predicating = enum.auto()
    BoundToParent = enum.auto()
    StackAllocation = enum.auto()
    ShapeQuery = enum.auto()
    Prints = enum.auto()
    Expensive = enum.auto()
    LibraryCall = enum.auto()
