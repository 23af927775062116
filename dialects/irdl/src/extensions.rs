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
pub const KNOWN_TRAITS: [(&str, Trait); 17] = [
    ("Pure", Trait::Pure),
    ("NoEffects", Trait::NoEffects),
    ("RecursiveEffects", Trait::RecursiveEffects),
    ("RecursivelySpeculatable", Trait::RecursivelySpeculatable),
    ("Commutative", Trait::Commutative),
    ("SameShape", Trait::SameShape),
    ("SameElementType", Trait::SameElementType),
    ("Elementwise", Trait::Elementwise),
    ("Terminator", Trait::Terminator),
    ("ReturnLike", Trait::ReturnLike),
    ("IsolatedFromAbove", Trait::IsolatedFromAbove),
    ("Symbol", Trait::Symbol),
    ("SymbolTable", Trait::SymbolTable),
    ("NoTerminator", Trait::NoTerminator),
    ("SingleBlock", Trait::SingleBlock),
    ("NoRegionArguments", Trait::NoRegionArguments),
    ("GraphRegions", Trait::GraphRegions),
];
