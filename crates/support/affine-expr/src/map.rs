//! Functions from dimensions and symbols to lists of integers.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::AffineExpr;

/// A list of expressions over shared inputs, such as `(d0, d1)[s0] -> (d0 + s0, d1)`. Cheap to
/// clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineMap {
    num_dims: u32,
    num_symbols: u32,
    results: Arc<[AffineExpr]>,
}

impl AffineMap {
    /// A map with these results, which must use only the declared dimensions and symbols.
    pub fn new(
        num_dims: u32,
        num_symbols: u32,
        results: impl IntoIterator<Item = AffineExpr>,
    ) -> Self {
        Self {
            num_dims,
            num_symbols,
            results: results.into_iter().collect(),
        }
    }

    /// `(d0, d1, ...) -> (d0, d1, ...)`
    pub fn identity(num_dims: u32) -> Self {
        Self::minor_identity(num_dims, num_dims)
    }

    /// The map that returns its last `num_results` dimensions, or all of them if there are fewer.
    pub fn minor_identity(num_dims: u32, num_results: u32) -> Self {
        Self::new(
            num_dims,
            0,
            (num_dims.saturating_sub(num_results)..num_dims).map(AffineExpr::dim),
        )
    }

    /// `() -> (value)`
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, [AffineExpr::constant(value)])
    }

    /// The map whose result `i` is dimension `order[i]`.
    pub fn permutation(order: &[u32]) -> Self {
        let num_dims = order.iter().max().map_or(0, |last| last + 1);
        Self::new(num_dims, 0, order.iter().copied().map(AffineExpr::dim))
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

    /// Where the dimension or symbol `leaf` comes among all the inputs, the dimensions being first.
    pub fn input_position(&self, leaf: &AffineExpr) -> Option<usize> {
        leaf.as_dim()
            .or_else(|| Some(self.num_dims + leaf.as_symbol()?))
            .map(|position| position as usize)
    }

    /// The expression of each result.
    pub fn results(&self) -> &[AffineExpr] {
        &self.results
    }

    /// Whether the results are all the dimensions, in order. Unused symbols make no difference.
    pub fn is_identity(&self) -> bool {
        self.results
            .iter()
            .map(AffineExpr::as_dim)
            .eq((0..self.num_dims).map(Some))
    }

    /// Whether there are no symbols, and the results are the last dimensions, in order.
    pub fn is_minor_identity(&self) -> bool {
        *self == Self::minor_identity(self.num_dims, self.results.len() as u32)
    }

    /// Whether there are no symbols, and the results are all the dimensions, each once.
    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.num_dims as usize && self.is_projected_permutation(false)
    }

    /// Whether this is a permutation with some results dropped or, if `allow_zeros`, replaced by 0.
    pub fn is_projected_permutation(&self, allow_zeros: bool) -> bool {
        let mut seen = HashSet::new();
        self.num_symbols == 0
            && self.results.len() <= self.num_dims as usize
            && self.results.iter().all(|result| match result.as_dim() {
                Some(position) => seen.insert(position),
                None => allow_zeros && result.as_constant() == Some(0),
            })
    }

    /// The value, if the only result is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let [only] = self.results() {
            only.as_constant()
        } else {
            None
        }
    }

    /// The map that recovers the dimensions from the results, if each dimension is itself a result.
    pub fn inverse_permutation(&self) -> Option<Self> {
        let mut sources = vec![None; self.num_dims as usize];
        for (index, result) in (0..).zip(self.results()) {
            if let Some(position) = result.as_dim() {
                sources
                    .get_mut(position as usize)?
                    .get_or_insert(AffineExpr::dim(index));
            }
        }
        let results = sources.into_iter().collect::<Option<_>>()?;
        Some(Self {
            num_dims: self.results.len() as u32,
            num_symbols: 0,
            results,
        })
    }

    /// The map that applies `inner` and then `self`. Its symbols are those of `self`, then those of
    /// `inner`.
    ///
    /// # Panics
    /// Unless `inner` has one result for each dimension of `self`.
    pub fn compose(&self, inner: &Self) -> Self {
        assert_eq!(
            self.num_dims as usize,
            inner.results.len(),
            "cannot apply {self} after {inner}"
        );
        let dims: Vec<_> = inner
            .results
            .iter()
            .map(|result| result.shift_symbols(self.num_symbols))
            .collect();
        self.replace(
            &dims,
            &[],
            inner.num_dims,
            self.num_symbols + inner.num_symbols,
        )
    }

    /// Applies [`AffineExpr::replace`] to each result. The counts are those of the new map.
    pub fn replace(
        &self,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
        num_dims: u32,
        num_symbols: u32,
    ) -> Self {
        Self::new(
            num_dims,
            num_symbols,
            self.results
                .iter()
                .map(|result| result.replace(dims, symbols)),
        )
    }

    /// The map with the same inputs and only these results.
    ///
    /// # Panics
    /// If the range goes past the last result.
    pub fn slice(&self, results: Range<usize>) -> Self {
        Self {
            results: self.results[results].into(),
            ..*self
        }
    }

    /// Applies [`AffineExpr::simplify`] to each result.
    pub fn simplify(&self) -> Self {
        let results = self
            .results
            .iter()
            .map(|result| result.simplify(self.num_dims, self.num_symbols));
        Self::new(self.num_dims, self.num_symbols, results)
    }

    /// The results for `inputs`: the dimensions, then the symbols. `None` if one of them has no
    /// value.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.num_dims as usize)?;
        self.results
            .iter()
            .map(|result| result.evaluate(dims, symbols))
            .collect()
    }
}
