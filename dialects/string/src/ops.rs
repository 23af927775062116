//! The types and ops of `string`: immutable strings, and builders that grow.

use laminir::prelude::*;

/// An immutable UTF-8 string.
#[derive(Type)]
#[ty(name = "string.str")]
pub struct Str;

/// A mutable buffer of text, with identity.
#[derive(Type)]
#[ty(name = "string.builder")]
pub struct StrBuilder;

/// The longest constant that folding makes. A chain of `s + s` doubles at each step.
pub(crate) const MAX_FOLDED_BYTES: usize = 4096;

/// A string that is known.
#[derive(Op)]
#[op(
    name = "string.constant",
    format = "$value attr-dict",
    traits(Pure, ConstantLike),
    implements(Semantics)
)]
pub struct Constant {
    /// The text.
    pub value: Prop<str>,
    /// The string.
    pub result: Output<Str>,
}

pub(crate) fn constant(value: Attribute, ty: Type) -> Option<NewOp> {
    Str::admits(ty).then_some(Constant::new(value.as_str()?).untyped())
}

/// Two or more strings in a row, in one allocation.
#[derive(Op)]
#[op(
    name = "string.concat",
    format = "$pieces attr-dict",
    traits(Pure),
    implements(Semantics)
)]
#[op(verify = verify_concat, fold = fold_concat)]
pub struct Concat {
    /// The strings.
    pub pieces: Vec<Operand<Str>>,
    /// All their text.
    pub result: Output<Str>,
}

fn verify_concat(op: &View<Concat>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.pieces.len() >= 2,
        "needs at least 2 pieces, but has {}",
        op.pieces.len()
    );
    Ok(())
}

fn fold_concat(op: &View<Concat>, f: &Folder) -> Option<Attribute> {
    let pieces: Vec<&[u8]> = op
        .pieces
        .iter()
        .map(|&piece| f.constant(piece)?.as_bytes())
        .collect::<Option<_>>()?;
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    (length <= MAX_FOLDED_BYTES).then(|| Attribute::string(pieces.concat()))
}

/// An integer, read as signed, in decimal.
#[derive(Op)]
#[op(
    name = "string.from_int",
    format = "$value attr-dict `:` type($value)",
    traits(Pure),
    implements(Semantics)
)]
#[op(fold = |op, f| Some(Attribute::string(f.constant(op.value)?.as_int()?.to_string())))]
pub struct FromInt {
    /// The integer.
    pub value: Operand<Or<AnyInteger, Index>>,
    /// Its digits.
    pub result: Output<Str>,
}

/// The length of a string.
#[derive(Op)]
#[op(
    name = "string.length",
    format = "$string attr-dict",
    traits(Pure),
    implements(Semantics)
)]
#[op(fold = |op, f| Some(Attribute::index(f.constant(op.string)?.as_bytes()?.len() as i64)))]
pub struct Length {
    /// The string.
    pub string: Operand<Str>,
    /// Its length in bytes.
    pub result: Output<Index>,
}

/// Compares two strings.
#[derive(Op)]
#[op(name = "string.equal", format = "$lhs `,` $rhs attr-dict", fold = fold_equal)]
#[op(traits(Pure, Commutative), implements(Semantics))]
pub struct Equal {
    /// One string.
    pub lhs: Operand<Str>,
    /// The other.
    pub rhs: Operand<Str>,
    /// Whether they have the same bytes.
    pub result: Output<I1>,
}

fn fold_equal(op: &View<Equal>, f: &Folder) -> Option<Attribute> {
    Some(Attribute::bool(
        op.lhs == op.rhs || f.constant(op.lhs)?.as_bytes()? == f.constant(op.rhs)?.as_bytes()?,
    ))
}

/// Writes a string and a newline.
#[derive(Op)]
#[op(
    name = "string.print",
    format = "$string attr-dict",
    traits(Prints),
    implements(Semantics)
)]
pub struct Print {
    /// The string.
    pub string: Operand<Str>,
}

/// A new builder.
#[derive(Op)]
#[op(
    name = "string.builder",
    format = "($initial^)? attr-dict",
    implements(Semantics)
)]
pub struct NewBuilder {
    /// What it holds at first. Without this it is empty.
    pub initial: Option<Operand<Str>>,
    /// The builder.
    #[op(allocates)]
    pub builder: Output<StrBuilder>,
}

/// Adds to the end of a builder, in amortized time proportional to what is added.
#[derive(Op)]
#[op(
    name = "string.append",
    format = "$builder `,` $piece attr-dict",
    implements(Semantics)
)]
pub struct Append {
    /// The builder.
    #[op(reads, writes)]
    pub builder: Operand<StrBuilder>,
    /// What is added.
    pub piece: Operand<Str>,
    /// The same builder, so that appends cascade.
    pub result: Output<StrBuilder>,
}

/// What a builder holds now. The builder stays usable.
#[derive(Op)]
#[op(
    name = "string.to_string",
    format = "$builder attr-dict",
    implements(Semantics)
)]
pub struct Snapshot {
    /// The builder.
    #[op(reads)]
    pub builder: Operand<StrBuilder>,
    /// A copy of its text.
    pub result: Output<Str>,
}

/// Lists, for a managed runtime's collector, the values that are live across it. Being listed is
/// not a read.
#[derive(Op)]
#[op(
    name = "string.safepoint",
    format = "($roots^ `:` type($roots))? attr-dict",
    implements(Semantics)
)]
pub struct Safepoint {
    /// The values.
    pub roots: Vec<Operand>,
}

/// Whether values of type `ty` are strings or builders.
pub(crate) fn is_managed(ty: Type) -> bool {
    Str::admits(ty) || StrBuilder::admits(ty)
}
