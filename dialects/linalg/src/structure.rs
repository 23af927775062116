//! The interface of structured ops, and what is known of any op that has it.

use std::ops::Deref;

use laminir::prelude::*;

use crate::{LoopIndex, Outline, Yield};

/// An op that is a nest of loops around a scalar body.
///
/// Its operands are its inputs and then its inits, and it has a result for each init that is a
/// tensor. Its one region has one block, with an argument for an element of each operand. That ends
/// in a `linalg.yield` of the new element of each init.
///
/// The passes of this dialect, [`tile`](crate::tile) and [`vectorize`](crate::vectorize) work on any
/// such op. Ask for it with [`Structure::of`].
#[interface(verify = verify_structured)]
pub trait Structured {
    /// The operands, indexing maps and iterator types of `op`, which `self` was read from. `None`
    /// only if the op is not valid.
    fn outline(&self, op: Op, body: &Body) -> Option<Outline>;
}

/// A [`Structured`] op. It dereferences to its [`Outline`].
#[derive(Clone)]
pub struct Structure {
    /// The op.
    pub op: Op,
    /// Its operands, indexing maps and iterator types.
    pub outline: Outline,
    /// Its body.
    pub block: Block,
}

impl Deref for Structure {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        &self.outline
    }
}

impl Structure {
    /// That of `op`, if it is structured.
    pub fn of(op: impl Into<Op>, body: &Body) -> Option<Self> {
        let op = op.into();
        let outline = body.ask::<dyn Structured, _>(op, |it| it.outline(op, body))??;
        let block = body.only_block(*body.regions(op).first()?)?;
        Some(Self { op, outline, block })
    }

    /// Whether the body uses the element of this operand.
    pub fn reads(&self, operand: usize, body: &Body) -> bool {
        !body.is_unused(body.arguments(self.block)[operand])
    }

    /// Whether the old elements of this init make no difference: none is read, and each is written.
    pub fn overwrites(&self, init: usize, body: &Body) -> bool {
        let operand = self.inputs.len() + init;
        let map = &self.maps[operand];
        let sizes = self.static_sizes(body);
        let runs_if_needed = |position: usize| {
            sizes[position] > 0 || map.results().contains(&AffineExpr::dim(position as u32))
        };
        !self.reads(operand, body)
            && map.is_projected_permutation(false)
            && (0..sizes.len()).all(runs_if_needed)
    }

    /// The terminator of the body.
    pub fn terminator(&self, body: &Body) -> Op {
        body.last_op(self.block)
            .expect("a valid block has a terminator")
    }

    /// The new element of each init.
    pub fn yielded<'a>(&self, body: &'a Body) -> &'a [Value] {
        body.operands(self.terminator(body))
    }

    /// The ops of the body, without the terminator.
    pub fn payload(&self, body: &Body) -> Vec<Op> {
        let mut ops: Vec<Op> = body.ops(self.block).collect();
        ops.pop();
        ops
    }

    /// The `linalg.index` ops of the body.
    pub fn indices(&self, body: &Body) -> Vec<View<LoopIndex>> {
        body.ops(self.block)
            .filter_map(|op| body.cast(op))
            .collect()
    }

    /// Whether the body touches no memory or other state.
    pub fn has_pure_body(&self, body: &Body) -> bool {
        body.ops(self.block).all(|op| body.is_effect_free(op))
    }

    /// What it does to its memrefs, for an `effects` hook. The op also needs `RecursiveEffects`.
    pub fn effects(&self, body: &Body) -> Vec<Effect> {
        let mut effects = Vec::new();
        let operands = self.operands().into_iter().zip(body.arguments(self.block));
        for (position, (operand, &argument)) in operands.enumerate() {
            if !body.type_of(operand).is_memref() {
                continue;
            }
            if !body.is_unused(argument) {
                effects.push(Effect::new(EffectKind::Read, operand));
            }
            if position >= self.inputs.len() {
                effects.push(Effect::new(EffectKind::Write, operand));
            }
        }
        effects
    }

    /// Whether its operands are tensors whose types show that they fit its loops, for a
    /// `speculatable` hook.
    pub fn is_sure_to_fit(&self, body: &Body) -> bool {
        let mut subscripts = self.maps.iter().flat_map(AffineMap::results);
        self.is_on_tensors(body)
            && !self.shapes(body).concat().contains(&DYNAMIC)
            && subscripts.all(|it| it.linear_form(self.iterators.len() as u32, 0).is_some())
            && self.is_consistent(body)
    }
}

fn verify_structured(_: &dyn Structured, v: &Verifier) -> Result {
    let Some(op) = Structure::of(v.op(), v) else {
        return Err(v.error("needs an init, and a region with one block"));
    };
    ensure!(
        v,
        op.operands() == v.operands(op.op),
        "needs its operands to be its inputs and then its inits"
    );
    op.verify(v).map_err(|message| v.error(message))?;

    let types = op.argument_types(v);
    v.expect_types("its results", v.results(op.op), &op.result_types(v))?;
    v.expect_types("the arguments of its block", v.arguments(op.block), &types)?;
    let ends_in_yield = v.last_op(op.block).is_some_and(|last| v.is::<Yield>(last));
    ensure!(v, ends_in_yield, "needs its block to end in 'linalg.yield'");
    v.expect_types(
        "the values that it yields",
        op.yielded(v),
        &types[op.inputs.len()..],
    )
}
