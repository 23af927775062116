//! Proving one rewrite from the few ops that it has touched, whatever the loops and calls around them.
//!
//! An op is *kept* if both versions have it in one block, the same but for its operands. If all others are pure, and
//! each operand of a kept op refines the old one, then by induction over the run every value does.

use std::time::Instant;

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_terms::Terms;

use crate::Prover;
use crate::inputs::Inputs;
use crate::modules::{has_code, signature};
use crate::refinement::{Pair, Run};
use crate::symbolic::*;

/// How many kept ops deep the definitions of values are looked at, in turn.
const DEPTHS: [usize; 2] = [1, 4];
const MAX_RECURSION: usize = 200;

struct Versions<'a> {
    before: &'a Body,
    after: &'a Body,
}

/// What must be shown of a rewrite.
#[derive(PartialEq, Eq, Hash)]
enum Obligation {
    /// The second value, of the new code, refines the first.
    Operand(Value, Value),
    /// This new op has undefined behaviour only where one of these old ones has.
    Safety(Op, Vec<Op>),
}

fn is_transparent(op: Op, body: &Body) -> bool {
    body.regions(op).is_empty()
        && body.is_effect_free(op)
        && !body.kind(op).has(Trait::Terminator)
        && can_encode(op, body)
}

/// Whether it may run anywhere that its operands are known.
fn is_free(op: Op, body: &Body) -> bool {
    is_transparent(op, body) && body.is_speculatable(op)
}

impl Prover {
    /// Whether the function `after`, which is the verified function `before` with a few edits, is proved
    /// to refine that. Both must number their ops alike, as a clone does.
    pub fn proves_edit(&self, before: &Body, after: &Body) -> bool {
        if !has_code(before) || !has_code(after) || signature(before) != signature(after) {
            return false;
        }
        let versions = Versions { before, after };
        let mut obligations = Vec::new();
        let is_local = versions
            .compare_regions(before.root(), &mut obligations)
            .is_some();
        let mut seen = HashSet::default();
        let is_met = |obligation| {
            DEPTHS
                .iter()
                .any(|&depth| self.meets(&versions, obligation, depth).unwrap_or(false))
        };
        is_local && obligations.iter().filter(|&it| seen.insert(it)).all(is_met)
            || self.proves_whole(before, after).unwrap_or(false)
    }

    fn limits(&self) -> Limits {
        Limits {
            trips: 4,
            deadline: Instant::now() + self.solver.time,
        }
    }

    fn proves_whole(&self, before: &Body, after: &Body) -> Encoded<bool> {
        let terms = &Terms::default();
        let mut inputs = Inputs::new(terms, &signature(before).inputs);
        let arguments = inputs.arguments(before)?;
        let [old, new] = [before, after]
            .map(|function| Run::of(None, function, &arguments, &inputs.heap, self.limits()));
        let pair = Pair {
            before: old?,
            after: new?,
            types: &signature(before).results,
        };
        Ok(self.never_holds(inputs.facts & pair.failure()?))
    }

    fn meets(&self, versions: &Versions, obligation: &Obligation, depth: usize) -> Encoded<bool> {
        let terms = &Terms::default();
        let inputs = Inputs::new(terms, &[]);
        let [old, new] = [versions.before, versions.after]
            .map(|body| Execution::new(None, body, inputs.heap.clone(), self.limits()));
        let mut slices = Slices {
            versions,
            inputs,
            old,
            new,
            recursion: 0,
        };
        let (old_results, new_results, types) = match obligation {
            &Obligation::Operand(old, new) => (
                vec![slices.old_value(old, depth)?],
                vec![slices.new_value(new, depth)?],
                vec![versions.before.type_of(old)],
            ),
            Obligation::Safety(new, old) => {
                old.iter().try_for_each(|&op| slices.run_old(op, depth))?;
                slices.run_new(*new, depth)?;
                Default::default()
            }
        };
        let pair = Pair {
            before: Run {
                results: old_results,
                effects: slices.old.effects,
            },
            after: Run {
                results: new_results,
                effects: slices.new.effects,
            },
            types: &types,
        };
        Ok(self.never_holds(slices.inputs.facts & pair.failure()?))
    }
}

impl Versions<'_> {
    fn is_kept(&self, op: Op) -> bool {
        let before = self.before;
        let after = self.after;
        let has_same_types = |list: fn(&Body, Op) -> &[Value]| {
            before.types_of(list(before, op)) == after.types_of(list(after, op))
        };
        before.contains(op)
            && after.contains(op)
            && before.block_of(op) == after.block_of(op)
            && before.kind(op) == after.kind(op)
            && before.named_attributes(op).eq(after.named_attributes(op))
            && before.results(op) == after.results(op)
            && before.successors(op) == after.successors(op)
            && has_same_types(Body::operands)
            && has_same_types(Body::results)
    }

    /// `None` if the two differ in more than pure ops.
    fn compare_regions(&self, op: Op, obligations: &mut Vec<Obligation>) -> Option<()> {
        let before = self.before;
        let after = self.after;
        require(before.regions(op) == after.regions(op))?;
        for &region in before.regions(op) {
            require(before.is_ordered(region) && before.blocks(region).eq(after.blocks(region)))?;
            before
                .blocks(region)
                .try_for_each(|block| self.compare_blocks(block, obligations))?;
        }
        Some(())
    }

    fn compare_blocks(&self, block: Block, obligations: &mut Vec<Obligation>) -> Option<()> {
        let before = self.before;
        let after = self.after;
        let arguments = before.arguments(block);
        require(
            arguments == after.arguments(block)
                && before.types_of(arguments) == after.types_of(arguments),
        )?;

        // The kept ops that must stay in their place, and the other ops that may be undefined between those.
        let outline = |body: &Body| {
            let mut fixed = Vec::new();
            let mut risky = vec![Vec::new()];
            for op in body.ops(block) {
                require(body.nested(op).is_none())?;
                let is_kept = self.is_kept(op);
                if is_kept && !(is_free(op, before) && is_free(op, after)) {
                    fixed.push(op);
                    risky.push(Vec::new());
                } else if !is_kept && !is_free(op, body) {
                    require(is_transparent(op, body))?;
                    risky.last_mut()?.push(op);
                }
            }
            Some((fixed, risky))
        };
        let (old_fixed, old_risky) = outline(before)?;
        let (new_fixed, new_risky) = outline(after)?;
        require(old_fixed == new_fixed)?;
        for (old, new) in old_risky.iter().zip(new_risky) {
            obligations.extend(
                new.into_iter()
                    .map(|op| Obligation::Safety(op, old.clone())),
            );
        }

        for op in after.ops(block).filter(|&op| self.is_kept(op)) {
            for (&old, &new) in before.operands(op).iter().zip(after.operands(op)) {
                if old != new
                    || after
                        .defining_op(new)
                        .is_some_and(|source| !self.is_kept(source))
                {
                    obligations.push(Obligation::Operand(old, new));
                }
            }
            self.compare_regions(op, obligations)?;
        }
        Some(())
    }
}

/// The ops that some values are computed from. A kept value has its old term in both versions: the new
/// one refines that, which can only help.
struct Slices<'a, 't> {
    versions: &'a Versions<'a>,
    inputs: Inputs<'t>,
    old: Execution<'a, 't>,
    new: Execution<'a, 't>,
    recursion: usize,
}

impl<'t> Slices<'_, 't> {
    fn old_value(&mut self, value: Value, depth: usize) -> Encoded<Symbol<'t>> {
        let before = self.versions.before;
        if !self.old.has(value) {
            match before.defining_op(value) {
                Some(op) if !self.versions.is_kept(op) || before.constant(value).is_some() => {
                    self.run_old(op, depth)?
                }
                Some(op) if depth > 0 && is_free(op, before) => self.run_old(op, depth - 1)?,
                _ if before.type_of(value).is_memref() => {
                    return Err(Obstacle::new("a memref may be any buffer"));
                }
                _ => self
                    .old
                    .set(value, self.inputs.any_value(before.type_of(value), 0)?),
            }
        }
        self.old.get(value)
    }

    fn new_value(&mut self, value: Value, depth: usize) -> Encoded<Symbol<'t>> {
        if !self.new.has(value) {
            match self.versions.after.defining_op(value) {
                Some(op) if !self.versions.is_kept(op) => self.run_new(op, depth)?,
                _ => {
                    let kept = self.old_value(value, depth)?;
                    self.new.set(value, kept);
                }
            }
        }
        self.new.get(value)
    }

    fn run_old(&mut self, op: Op, depth: usize) -> Encoded {
        self.run_operands(self.versions.before.operands(op), |this, it| {
            this.old_value(it, depth)
        })?;
        self.old.step(op)
    }

    fn run_new(&mut self, op: Op, depth: usize) -> Encoded {
        self.run_operands(self.versions.after.operands(op), |this, it| {
            this.new_value(it, depth)
        })?;
        self.new.step(op)
    }

    fn run_operands(
        &mut self,
        operands: &[Value],
        value: impl Fn(&mut Self, Value) -> Encoded<Symbol<'t>>,
    ) -> Encoded {
        self.recursion += 1;
        if self.recursion > MAX_RECURSION {
            return Err(Obstacle::new("too many ops have changed"));
        }
        operands
            .iter()
            .try_for_each(|&operand| value(self, operand).map(drop))?;
        self.recursion -= 1;
        Ok(())
    }
}
