//! Folding an op on constants by its arithmetic.

use smallvec::SmallVec;

use super::{Arithmetic, Computed, Number};
use crate::{Attribute, DenseElements, Fold, Folder, Folds, Op};

impl Folder<'_> {
    /// A shortcut for the commonest case of [`fold_arithmetic`](Self::fold_arithmetic): two integers
    /// that give one. `None` says nothing.
    #[inline]
    pub(crate) fn fold_integers(&self, op: Op) -> Option<Folds> {
        let (&[lhs, rhs], &[result]) = (self.operands(op), self.results(op)) else {
            return None;
        };
        let integer = |value| {
            let constant = self.constant(value)?;
            let is_scalar = !self.type_of(value).is_shaped();
            constant.as_int().filter(|_| is_scalar).map(Number::Int)
        };
        let operands = [integer(lhs)?, integer(rhs)?];
        let ty = Some(self.type_of(result)).filter(|ty| !ty.is_shaped())?;
        let compute = |op: &(dyn Arithmetic + 'static)| op.compute(&operands, 0, ty);
        match self.ask::<dyn Arithmetic, _>(op, compute)? {
            Computed::Number(Number::Int(value)) => Some(Attribute::int(ty, value).into()),
            _ => None,
        }
    }

    /// Splats stay splats, however many lanes they have.
    #[inline]
    pub(crate) fn fold_arithmetic(&self, op: Op) -> Option<Folds> {
        let is_constant = |&value: &crate::Value| self.constant(value).is_some();
        if self.operands(op).iter().all(is_constant) {
            self.compute_constants(op)
        } else {
            None
        }
    }

    fn compute_constants(&self, op: Op) -> Option<Folds> {
        let mut constants = SmallVec::<[Attribute; 3]>::new();
        for &operand in self.operands(op) {
            constants.push(self.constant(operand)?.dense_if_small());
        }
        let arithmetic = self.interface::<dyn Arithmetic>(op)?;
        let lanes = constants
            .iter()
            .filter_map(|constant| constant.as_dense())
            .find(|dense| !dense.is_splat());
        let fold = |(result, &value)| {
            let ty = self.type_of(value);
            let lane = |index| {
                let mut operands = SmallVec::<[Number; 3]>::new();
                for &constant in &constants {
                    operands.push(Number::of_constant(constant, index)?);
                }
                match arithmetic.compute(&operands, result, ty.element()) {
                    Computed::Number(number) | Computed::Poison(Some(number)) => Some(number),
                    _ => None,
                }
            };
            if ty.is_shaped() && ty.element_count().is_none() {
                return None;
            }
            Some(Fold::Constant(match &lanes {
                None => match lane(0)? {
                    Number::Int(value) => Attribute::int(ty, value),
                    Number::Float(value) => Attribute::float(ty, value),
                },
                Some(_) if !ty.is_foldable_by_lane() => return None,
                Some(dense) => {
                    let all = (0..dense.len())
                        .map(lane)
                        .collect::<Option<Vec<Number>>>()?;
                    if ty.element().is_float() {
                        DenseElements::from_floats(ty, all.iter().map(Number::float)).into()
                    } else {
                        DenseElements::from_ints(ty, all.iter().map(|lane| lane.int().clone()))
                            .into()
                    }
                }
            }))
        };
        match self.results(op) {
            [only] => fold((0, only)).map(Folds::from),
            all => all
                .iter()
                .enumerate()
                .map(fold)
                .collect::<Option<Vec<Fold>>>()
                .map(Folds::from),
        }
    }
}
