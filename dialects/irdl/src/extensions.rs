//! What IRDL cannot say, as attributes on its ops. MLIR ignores them, so one file serves both.

use laminir::Trait;

/// On a dialect or a definition: the text of its reference page.
pub const DOC: &str = "laminir.doc";
/// On an operation: names from [`KNOWN_TRAITS`].
pub const TRAITS: &str = "laminir.traits";
/// On an operation: the full names of the ops that it may be directly inside.
pub const PARENTS: &str = "laminir.parents";
/// On an operation: the full name of the op that its regions end in.
pub const TERMINATOR: &str = "laminir.terminator";
/// On an operation: its attributes are properties, which the generic form has in `<{...}>`.
pub const PROPERTIES: &str = "laminir.properties";
/// On a constraint: the words of a narrower one that is written in Rust.
pub const NARROWED: &str = "laminir.narrowed";
/// On a constraint: it is no variable, so what it constrains may differ.
pub const EACH: &str = "laminir.each";
/// On a constraint of an operation: the name of an attribute that must fit it, if it is there.
pub const OPTIONAL: &str = "laminir.optional";
/// On an `irdl.region`: it cannot be empty.
pub const NEEDS_BLOCK: &str = "laminir.needs_block";

/// The traits that hold of an op of any shape, and that no variable says as well.
pub const KNOWN_TRAITS: [Trait; 17] = [
    Trait::Pure,
    Trait::NoEffects,
    Trait::RecursiveEffects,
    Trait::RecursivelySpeculatable,
    Trait::Commutative,
    Trait::SameShape,
    Trait::SameElementType,
    Trait::Elementwise,
    Trait::Terminator,
    Trait::ReturnLike,
    Trait::IsolatedFromAbove,
    Trait::Symbol,
    Trait::SymbolTable,
    Trait::NoTerminator,
    Trait::SingleBlock,
    Trait::NoRegionArguments,
    Trait::GraphRegions,
];
