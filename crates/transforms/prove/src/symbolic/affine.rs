//! Affine expressions on terms.

use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp};
use laminir_terms::Term;

use super::{Encoded, Execution, Lane};

impl<'t> Execution<'_, 't> {
    /// The `operands` of `expressions`, of which the first `dimensions` are no symbols. One that they
    /// do not use is never read, and so counts as zero.
    pub fn affine_lanes(
        &self,
        expressions: &[AffineExpr],
        dimensions: u32,
        operands: &[Value],
    ) -> Encoded<Vec<Lane<'t>>> {
        let is_used = |position: u32| {
            expressions
                .iter()
                .any(|it| match position.checked_sub(dimensions) {
                    Some(symbol) => it.uses_symbol(symbol),
                    None => it.uses_dim(position),
                })
        };
        let lane = |(position, &operand)| {
            if is_used(position) {
                self.lane(operand)
            } else {
                Ok(Lane::new(self.index(0)))
            }
        };
        (0..).zip(operands).map(lane).collect()
    }

    /// The bits of `lanes` that decide a branch or an address.
    pub fn without_poison(&mut self, lanes: &[Lane<'t>]) -> Vec<Term<'t>> {
        self.undefined_if(self.terms.any(lanes.iter().map(|it| it.is_poison)));
        lanes.iter().map(|it| it.bits).collect()
    }

    /// The results of `map` for `operands` that decide a branch or an address.
    pub fn map_results(&mut self, map: &AffineMap, operands: &[Value]) -> Encoded<Vec<Term<'t>>> {
        let lanes = self.affine_lanes(map.results(), map.num_dims(), operands)?;
        let inputs = self.without_poison(&lanes);
        Ok(self.apply_map(map, &inputs))
    }

    /// The results of `map`, for its dimensions and then its symbols.
    pub fn apply_map(&mut self, map: &AffineMap, inputs: &[Term<'t>]) -> Vec<Term<'t>> {
        let (dimensions, symbols) = inputs.split_at(map.num_dims() as usize);
        map.results()
            .iter()
            .map(|it| self.evaluate(it, dimensions, symbols))
            .collect()
    }

    /// An affine expression, which wraps.
    pub fn evaluate(
        &mut self,
        expr: &AffineExpr,
        dimensions: &[Term<'t>],
        symbols: &[Term<'t>],
    ) -> Term<'t> {
        let (operator, lhs, rhs) = match expr.kind() {
            AffineExprKind::Dim(position) => return dimensions[position as usize],
            AffineExprKind::Symbol(position) => return symbols[position as usize],
            AffineExprKind::Constant(number) => return self.index(number),
            AffineExprKind::Binary(operator, lhs, rhs) => (operator, lhs, rhs),
        };
        let [lhs, rhs] = [lhs, rhs].map(|it| self.evaluate(it, dimensions, symbols));
        if !matches!(operator, AffineOp::Add | AffineOp::Mul) {
            self.give_up_if(rhs.slt(self.index(1)), "may divide by what is not positive");
        }
        match operator {
            AffineOp::Add => lhs + rhs,
            AffineOp::Mul => lhs * rhs,
            AffineOp::Mod => lhs - lhs.floor_sdiv(rhs) * rhs,
            AffineOp::FloorDiv => lhs.floor_sdiv(rhs),
            AffineOp::CeilDiv => lhs.ceil_sdiv(rhs),
        }
    }
}
