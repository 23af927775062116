//! Fewer and longer loops, and what the flags of a nest's ops allow.

use laminir::prelude::*;
use laminir_arith::{self as arith, FastMath};

use crate::nest::{Nest, Node, NodeId};

/// A reduction whose terms may be combined in any order.
#[derive(Clone, Copy)]
pub(crate) struct Combiner {
    pub kind: OpKind,
    /// What each iteration adds.
    pub term: NodeId,
    /// What changes nothing when it is added.
    pub neutral: Attribute,
}

pub(crate) fn has_flag(attributes: &[NamedAttribute], flag: FastMath) -> bool {
    let mut all = attributes
        .iter()
        .filter_map(|it| Flags::<FastMath>::decode(it.1));
    all.any(|flags| flags.contains(flag))
}

impl Nest {
    /// Makes one loop of each two that run through everything as one would, and takes out the
    /// counters of loops that run once.
    pub fn merge_loops(&mut self) {
        for position in 0..self.loops.len() {
            if self.loops[position].size.is(1) {
                self.for_each_position(|it| *it = it.without(position));
            }
        }
        for is_reduction in [false, true] {
            while let Some((outer, inner)) = self.find_mergeable(is_reduction) {
                self.for_each_position(|it| *it = it.without(outer));
                let outer_size = std::mem::replace(&mut self.loops[outer].size, 1.into());
                self.loops[inner].size = &self.loops[inner].size * &outer_size;
            }
        }
    }

    fn find_mergeable(&mut self, is_reduction: bool) -> Option<(usize, usize)> {
        let loops = self.loops_where(is_reduction);
        for (rank, &outer) in loops.iter().enumerate() {
            for (inner_rank, &inner) in loops.iter().enumerate() {
                let keeps_order = !is_reduction || inner_rank == rank + 1;
                if inner == outer || !keeps_order {
                    continue;
                }
                let size = self.loops[inner].size.clone();
                let mut continues = true;
                self.for_each_position(|it| continues &= it.step(outer) == &it.step(inner) * &size);
                if continues {
                    return Some((outer, inner));
                }
            }
        }
        None
    }

    /// If `node` is a sum with a product that may be fused into it: the factors and the addend.
    pub(crate) fn as_fused(&self, node: NodeId) -> Option<[NodeId; 3]> {
        let contracting = |node: NodeId, wanted: OpKind| match &self.nodes[node].0 {
            Node::Compute(kind, attributes, operands)
                if *kind == wanted && has_flag(attributes, FastMath::Contract) =>
            {
                Some([operands[0], operands[1]])
            }
            _ => None,
        };
        require(matches!(self.nodes[node].1, Type::F32 | Type::F64))?;
        let [left, right] = contracting(node, arith::AddF::kind())?;
        let with = |product, addend| {
            let [first, second] = contracting(product, arith::MulF::kind())?;
            Some([first, second, addend])
        };
        with(right, left).or_else(|| with(left, right))
    }

    /// That of the only accumulator, if it has one.
    pub(crate) fn combiner(&self) -> Option<Combiner> {
        let [accumulator] = self.accumulators[..] else {
            return None;
        };
        let (Node::Compute(kind, attributes, operands), ty) = &self.nodes[accumulator.update]
        else {
            return None;
        };
        let is_partial = |node: NodeId| matches!(self.nodes[node].0, Node::Partial(_));
        let term = match operands[..] {
            [partial, term] | [term, partial] if is_partial(partial) => term,
            _ => return None,
        };
        let all_operands = self.nodes.iter().flat_map(|(node, _)| node.operands());
        require(all_operands.filter(|&&it| is_partial(it)).count() == 1)?;

        let real = |value: f64| {
            require(matches!(*ty, Type::F32 | Type::F64))?;
            let single = Float::from(value as f32);
            Some(Attribute::from(if *ty == Type::F32 {
                single
            } else {
                value.into()
            }))
        };
        let width = ty.width()?;
        let least = i64::MIN >> (64 - width.clamp(1, 64));
        let integer = |value: i64| (width <= 64).then(|| Attribute::integer(*ty, value));
        let may_reassociate = has_flag(attributes, FastMath::Reassoc);
        let neutral = match kind.name() {
            "arith.addf" if may_reassociate => real(-0.0),
            "arith.mulf" if may_reassociate => real(1.0),
            "arith.maximumf" => real(f64::NEG_INFINITY),
            "arith.minimumf" => real(f64::INFINITY),
            "arith.addi" | "arith.ori" | "arith.xori" | "arith.maxui" => integer(0),
            "arith.andi" | "arith.minui" => integer(-1),
            "arith.muli" => integer(1),
            "arith.maxsi" => integer(least),
            "arith.minsi" => integer(!least),
            _ => None,
        }?;
        Some(Combiner {
            kind: *kind,
            term,
            neutral,
        })
    }
}
