//! What the optimizer is told, and traps.

use laminir::prelude::*;

use crate::metadata::AliasScope;
use crate::{Bundles, Compatible, PointerType, verify_bundles};

/// Promises that a condition holds.
#[derive(Op)]
#[op(name = "llvm.intr.assume", syntax)]
#[op(verify = |op, v| verify_bundles(&op.bundle_operands, op.bundle_sizes, op.bundle_tags, v))]
pub struct Assume {
    /// The condition.
    pub condition: Operand<I1>,
    /// The values of all its operand bundles, one after the other.
    pub bundle_operands: Vec<Operand<Compatible>>,
    /// How many values each bundle has.
    #[op(name = "op_bundle_sizes", default, bytecode = Required)]
    pub bundle_sizes: Prop<[i32]>,
    /// The name of each bundle.
    #[op(name = "op_bundle_tags")]
    pub bundle_tags: Option<Prop<[Attribute]>>,
}

impl Syntax for Assume {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let condition = p.value()?;
        let bundles = Bundles::parse(p)?;
        let ty = p.colon_type()?;
        let op = Self::new(p.resolve(condition, ty)?, &bundles.operands);
        Ok(op
            .with_attributes(&bundles.properties())
            .with_attributes(&p.attributes()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.value(op.condition);
        Bundles::print(p, &op.bundle_operands, op.bundle_sizes, op.bundle_tags);
        p.colon_type_of(op.condition);
        p.attributes(op, &Bundles::SHOWN);
    }
}

/// A value, which is likely to equal another.
#[derive(Op)]
#[op(
    name = "llvm.intr.expect",
    format = "$value `,` $expected attr-dict `:` type($value)"
)]
#[op(traits(Pure, SameType), computes = value.clone())]
pub struct Expect {
    /// The value.
    pub value: Operand<Signless>,
    /// What it is likely to be.
    pub expected: Operand<Signless>,
    /// The value.
    pub result: Output<Signless>,
}

/// A value, which equals another with some probability.
#[derive(Op)]
#[op(name = "llvm.intr.expect.with.probability", traits(Pure, SameType), computes = value.clone())]
#[op(format = "$value `,` $expected `,` $probability attr-dict `:` type($value)")]
pub struct ExpectWithProbability {
    /// The value.
    pub value: Operand<Signless>,
    /// What it may be.
    pub expected: Operand<Signless>,
    /// From 0 to 1.
    #[op(name = "prob")]
    pub probability: Prop<f64>,
    /// The value.
    pub result: Output<Signless>,
}

/// Another name for a value.
#[derive(Op)]
#[op(
    name = "llvm.intr.ssa.copy",
    format = "$value attr-dict `:` type($value)",
    traits(Pure, SameType)
)]
pub struct SsaCopy {
    /// The value.
    pub value: Operand,
    /// The value.
    pub result: Output<Compatible>,
}

/// Whether the optimizer has found a value to be a constant.
#[derive(Op)]
#[op(name = "llvm.intr.is.constant", traits(Pure))]
pub struct IsConstant {
    /// The value.
    pub value: Operand<Compatible>,
    /// Whether it has.
    pub result: Output<I1>,
}

/// Marks where the promises of an alias scope start, so that copies of the code get new scopes.
#[derive(Op)]
#[op(
    name = "llvm.intr.experimental.noalias.scope.decl",
    format = "$scope attr-dict"
)]
pub struct NoAliasScopeDecl {
    /// The scope.
    pub scope: Prop<AliasScope>,
}

/// An intrinsic that stops the program.
#[derive(Op)]
#[op(format = "attr-dict")]
#[op(members(
    /// Ends the program abnormally.
    Trap(name = "llvm.intr.trap"),
    /// Stops in a debugger.
    DebugTrap(name = "llvm.intr.debugtrap"),
))]
pub struct TrapOp {}

/// Ends the program abnormally, after a check for undefined behaviour has failed.
#[derive(Op)]
#[op(name = "llvm.intr.ubsantrap", format = "prop-dict attr-dict")]
pub struct UbsanTrap {
    /// Which check.
    #[op(name = "failureKind")]
    pub failure_kind: Prop<i8>,
}

/// The address that a thread-local global has in this thread.
#[derive(Op)]
#[op(name = "llvm.intr.threadlocal.address", traits(Pure))]
pub struct ThreadLocalAddress {
    /// What `llvm.mlir.addressof` gave.
    pub global: Operand<PointerType>,
    /// The address.
    pub result: Output<PointerType>,
}

/// The number by which an `llvm.landingpad` tells that it has caught a type.
#[derive(Op)]
#[op(
    name = "llvm.intr.eh.typeid.for",
    format = "$type_info attr-dict `:` functional-type(operands, results)"
)]
pub struct EhTypeidFor {
    /// The description of the type.
    pub type_info: Operand<PointerType>,
    /// The number.
    pub result: Output<Compatible>,
}

/// A note of the source on a local variable.
#[derive(Op)]
#[op(name = "llvm.intr.var.annotation")]
pub struct VarAnnotation {
    /// The variable.
    pub value: Operand<PointerType>,
    /// The text of the note.
    pub note: Operand<PointerType>,
    /// The name of the source file.
    #[op(ty = note)]
    pub file: Operand<PointerType>,
    /// The line.
    pub line: Operand<I32>,
    /// The arguments of the note.
    #[op(ty = note)]
    pub arguments: Operand<PointerType>,
}

/// A note of the source on a field.
#[derive(Op)]
#[op(name = "llvm.intr.ptr.annotation")]
pub struct PtrAnnotation {
    /// The address of the field.
    pub value: Operand<PointerType>,
    /// The text of the note.
    pub note: Operand<PointerType>,
    /// The name of the source file.
    #[op(ty = note)]
    pub file: Operand<PointerType>,
    /// The line.
    pub line: Operand<I32>,
    /// The arguments of the note.
    #[op(ty = note)]
    pub arguments: Operand<PointerType>,
    /// The same address.
    #[op(ty = value)]
    pub result: Output<PointerType>,
}

/// A note of the source on an integer.
#[derive(Op)]
#[op(name = "llvm.intr.annotation")]
pub struct Annotation {
    /// The integer.
    pub value: Operand<Signless>,
    /// The text of the note.
    pub note: Operand<PointerType>,
    /// The name of the source file.
    #[op(ty = note)]
    pub file: Operand<PointerType>,
    /// The line.
    pub line: Operand<I32>,
    /// The same integer.
    #[op(ty = value)]
    pub result: Output<Signless>,
}
