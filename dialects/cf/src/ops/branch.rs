//! `cf.br` and `cf.cond_br`.

use std::ops::Range;

use laminir::prelude::*;

/// Goes to a block.
#[derive(Op)]
#[op(
    name = "cf.br",
    format = "$dest (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"
)]
#[op(traits(Pure, Terminator), implements(Branch))]
pub struct Br {
    /// The block.
    pub dest: Block,
    /// Its arguments.
    pub arguments: Vec<Operand>,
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

/// Goes to one of two blocks.
#[derive(Op)]
#[op(name = "cf.cond_br", traits(Pure, Terminator))]
#[op(implements(Branch, Semantics), verify = verify_weights)]
#[op(format = "$condition (`weights` `(` $weights^ `)`)? `,`
               $true_dest (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
               $false_dest (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict")]
pub struct CondBr {
    /// What decides.
    pub condition: Operand<I1>,
    /// Where it goes if that is true.
    pub true_dest: Block,
    /// The arguments of that block.
    pub true_arguments: Vec<Operand>,
    /// Where it goes otherwise.
    pub false_dest: Block,
    /// The arguments of that block.
    pub false_arguments: Vec<Operand>,
    /// How often each way is taken, relative to the other.
    #[op(name = "branch_weights")]
    pub weights: Option<Prop<[i32]>>,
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
        let new = Self::new(
            self.condition,
            self.true_dest,
            &arguments[0],
            self.false_dest,
            &arguments[1],
        );
        new.with(Self::WEIGHTS, self.weights)
            .with_attributes(body.attributes(op))
            .untyped()
    }

    fn taken(&self, f: &Folder) -> Option<usize> {
        f.constant(self.condition)?
            .as_bool()
            .map(|is_true| usize::from(!is_true))
    }
}

fn verify_weights(op: &View<CondBr>, v: &Verifier) -> Result {
    let Some(weights @ [_, ..]) = op.weights else {
        return Ok(());
    };
    ensure!(
        v,
        weights.len() == 2,
        "needs a weight for each of its 2 successors, but has {}",
        weights.len()
    );
    ensure!(v, weights != [0, 0], "needs a weight that is not zero");
    Ok(())
}
