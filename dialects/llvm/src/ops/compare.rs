//! Comparisons and choices.

use laminir::did_you_mean;
use laminir::prelude::*;
use laminir_arith::bool_like;

use crate::{
    BoolLike, Compatible, FastMath, FloatLike, FloatPredicate, IntLike, IntPredicate, PointerLike,
};

/// Compares two integers or two pointers.
#[derive(Op)]
#[op(name = "llvm.icmp", traits(Pure, SameOperandType), computes = predicate.test(lhs, rhs))]
#[op(format = "custom<IntTest>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)")]
pub struct ICmp {
    /// The test.
    pub predicate: Prop<IntPredicate>,
    /// The left operand.
    pub lhs: Operand<Or<IntLike, PointerLike>>,
    /// The right operand.
    pub rhs: Operand<Or<IntLike, PointerLike>>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<BoolLike>,
}

/// Compares two floats.
#[derive(Op)]
#[op(name = "llvm.fcmp", traits(Pure, SameOperandType), computes = predicate.test(lhs, rhs))]
#[op(format = "custom<FloatTest>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)")]
pub struct FCmp {
    /// The test.
    pub predicate: Prop<FloatPredicate>,
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<BoolLike>,
}

/// `"slt"`.
struct IntTest;

impl IntTest {
    const NAMES: [&str; 10] = [
        "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
    ];

    fn parse(p: &mut OpParser) -> Result<Attribute> {
        parse_predicate(p, &Self::NAMES)
    }

    fn print(p: &mut OpPrinter, predicate: IntPredicate) {
        p.string(Self::NAMES[predicate as usize]);
    }
}

/// `"olt"`.
struct FloatTest;

impl FloatTest {
    const NAMES: [&str; 16] = [
        "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult",
        "ule", "une", "uno", "_true",
    ];

    fn parse(p: &mut OpParser) -> Result<Attribute> {
        parse_predicate(p, &Self::NAMES)
    }

    fn print(p: &mut OpPrinter, predicate: FloatPredicate) {
        p.string(Self::NAMES[predicate as usize]);
    }
}

fn parse_predicate(p: &mut OpParser, names: &[&'static str]) -> Result<Attribute> {
    let location = p.location();
    let name = p.string()?;
    let Some(position) = names.iter().position(|&known| known == name) else {
        let hint = did_you_mean(&name, names.iter().copied());
        let message = format_args!("expected one of {}, found '{name}'{hint}", names.join(", "));
        return Err(Diagnostic::error(location, message));
    };
    Ok(i64::encode(position as i64))
}

/// One of two values. A vector of conditions chooses lane by lane.
#[derive(Op)]
#[op(name = "llvm.select", traits(Pure), verify = verify_select)]
#[op(format = "operands attr-dict `:` type($condition) `,` type($if_true)")]
pub struct Select {
    /// What decides.
    pub condition: Operand<BoolLike>,
    /// The outcome where it is true.
    pub if_true: Operand<Compatible>,
    /// The outcome where it is false.
    #[op(ty = if_true)]
    pub if_false: Operand<Compatible>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    #[op(ty = if_true)]
    pub result: Output<Compatible>,
}

fn verify_select(op: &View<Select>, v: &Verifier) -> Result {
    let condition = v.type_of(op.condition);
    let chosen = v.type_of(op.result);
    ensure!(
        v,
        condition == Type::I1 || condition == bool_like(chosen),
        "cannot choose a {chosen} by a {condition}"
    );
    Ok(())
}

/// Its operand, or some fixed value where that is poison or undefined.
#[derive(Op)]
#[op(name = "llvm.freeze", format = "$operand attr-dict `:` type($operand)")]
#[op(traits(Pure, Idempotent, SameType))]
pub struct Freeze {
    /// The operand.
    pub operand: Operand<Compatible>,
    /// The outcome.
    pub result: Output<Compatible>,
}
