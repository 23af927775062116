//! Branches and returns.

use std::ops::Range;

use laminir::JumpBuilder;
use laminir::prelude::*;

use super::Func;
use crate::metadata::LoopAnnotation;
use crate::{Compatible, FuncType, LlvmDialect};

/// Goes to a block.
#[derive(Op)]
#[op(
    name = "llvm.br",
    format = "$dest (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"
)]
#[op(traits(Pure, Terminator), implements(Branch))]
pub struct Br {
    /// The block.
    pub dest: Block,
    /// Its arguments.
    pub arguments: Vec<Operand<Compatible>>,
    /// Hints on the loop that it repeats.
    pub loop_annotation: Option<Prop<LoopAnnotation>>,
}

impl Branch for Br {
    fn forwarded(&self, _: usize) -> Range<usize> {
        0..self.arguments.len()
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        body.blueprint(op).with_operands(&arguments[0])
    }

    fn taken(&self, _: &Folder) -> Option<usize> {
        Some(0)
    }
}

impl JumpBuilder for LlvmDialect {
    fn jump(&self, target: Block, arguments: &[Value]) -> NewOp {
        Br::new(target, arguments).untyped()
    }
}

/// Goes to one of two blocks.
#[derive(Op)]
#[op(name = "llvm.cond_br", traits(Pure, Terminator), implements(Branch))]
#[op(verify = |op, v| verify_weights(op.weights, v))]
#[op(format = "$condition (`weights` `(` $weights^ `)`)? `,`
               $true_dest (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
               $false_dest (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict")]
pub struct CondBr {
    /// What decides.
    pub condition: Operand<I1>,
    /// Where it goes if that is true.
    pub true_dest: Block,
    /// The arguments of that block.
    pub true_arguments: Vec<Operand<Compatible>>,
    /// Where it goes otherwise.
    pub false_dest: Block,
    /// The arguments of that block.
    pub false_arguments: Vec<Operand<Compatible>>,
    /// How often each way is taken, relative to the other.
    #[op(name = "branch_weights")]
    pub weights: Option<Prop<[i32]>>,
    /// Hints on the loop that it repeats.
    pub loop_annotation: Option<Prop<LoopAnnotation>>,
}

impl Branch for CondBr {
    fn forwarded(&self, successor: usize) -> Range<usize> {
        let middle = 1 + self.true_arguments.len();
        if successor == 0 {
            1..middle
        } else {
            middle..middle + self.false_arguments.len()
        }
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        Self::new(
            self.condition,
            self.true_dest,
            &arguments[0],
            self.false_dest,
            &arguments[1],
        )
        .with(Self::WEIGHTS, self.weights)
        .with(Self::LOOP_ANNOTATION, self.loop_annotation)
        .with_attributes(body.attributes(op))
        .untyped()
    }

    fn taken(&self, f: &Folder) -> Option<usize> {
        Some(usize::from(!f.constant(self.condition)?.as_bool()?))
    }
}

pub(super) fn verify_weights(weights: Option<&[i32]>, v: &Verifier) -> Result {
    let Some(weights @ [_, ..]) = weights else {
        return Ok(());
    };
    let wanted = v.successors(v.op()).len();
    let given = weights.len();
    ensure!(
        v,
        given == wanted,
        "needs a weight for each of its {wanted} successors, but has {given}"
    );
    Ok(())
}

/// Leaves a function, or gives the value of a global.
#[derive(Op)]
#[op(name = "llvm.return", format = "attr-dict ($value^ `:` type($value))?")]
#[op(traits(Pure, ReturnLike), verify = verify_return)]
pub struct Return {
    /// The result.
    pub value: Option<Operand<Compatible>>,
}

fn verify_return(op: &View<Return>, v: &Verifier) -> Result {
    let function = v.root();
    if !v.is::<Func>(function) {
        return Ok(());
    }
    let ty = v
        .attribute(function, "function_type")
        .and_then(Attribute::as_type);
    let Some(ty) = ty.and_then(Type::get::<FuncType>) else {
        return Ok(());
    };
    let what = format_args!(
        "the result of @{}",
        v.symbol_name(function).unwrap_or_default()
    );
    v.expect_types(what, op.value.as_slice(), ty.returned().as_slice())
}

/// Ends a block that control never reaches.
#[derive(Op)]
#[op(name = "llvm.unreachable", format = "attr-dict", traits(Terminator))]
pub struct Unreachable {}
