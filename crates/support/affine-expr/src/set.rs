//! Conjunctions of affine conditions.

use std::sync::Arc;

use crate::AffineExpr;

/// `expr >= 0` or `expr == 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// What is compared with zero.
    pub expr: AffineExpr,
    /// Whether the comparison is `==` rather than `>=`.
    pub is_equality: bool,
}

impl Constraint {
    /// Whether the constraint holds when its expression has this value.
    pub fn accepts(&self, value: i64) -> bool {
        if self.is_equality {
            value == 0
        } else {
            value >= 0
        }
    }
}

/// The points that meet every constraint, such as `(d0)[s0] : (d0 >= 0, s0 == 0)`. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    num_dims: u32,
    num_symbols: u32,
    constraints: Arc<[Constraint]>,
}

impl IntegerSet {
    /// A set with these constraints, which must use only the declared dimensions and symbols.
    pub fn new(
        num_dims: u32,
        num_symbols: u32,
        constraints: impl IntoIterator<Item = Constraint>,
    ) -> Self {
        Self {
            num_dims,
            num_symbols,
            constraints: constraints.into_iter().collect(),
        }
    }

    /// The number of dimensions.
    pub fn num_dims(&self) -> u32 {
        self.num_dims
    }

    /// The number of symbols.
    pub fn num_symbols(&self) -> u32 {
        self.num_symbols
    }

    /// The number of dimensions and symbols together.
    pub fn num_inputs(&self) -> u32 {
        self.num_dims + self.num_symbols
    }

    /// The constraints, in the order given.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// Applies [`AffineExpr::replace`] to each constraint. The counts are those of the new set.
    pub fn replace(
        &self,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
        num_dims: u32,
        num_symbols: u32,
    ) -> Self {
        let replace = |old: &Constraint| Constraint {
            expr: old.expr.replace(dims, symbols),
            ..*old
        };
        Self::new(num_dims, num_symbols, self.constraints.iter().map(replace))
    }

    /// Whether the set holds the point `inputs`: the dimensions, then the symbols. `None` if a
    /// constraint has no value there.
    pub fn contains(&self, inputs: &[i64]) -> Option<bool> {
        let (dims, symbols) = inputs.split_at_checked(self.num_dims as usize)?;
        self.constraints
            .iter()
            .try_fold(true, |inside, constraint| {
                Some(inside & constraint.accepts(constraint.expr.evaluate(dims, symbols)?))
            })
    }
}
