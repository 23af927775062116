//! The representation of expressions, and the questions that can be asked of one.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use num_integer::Integer;

/// The operator of a binary expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    /// The sum.
    Add,
    /// The product.
    Mul,
    /// The remainder of `floordiv`, which is never negative.
    Mod,
    /// The quotient, rounded down.
    FloorDiv,
    /// The quotient, rounded up.
    CeilDiv,
}

impl AffineOp {
    /// Applies the operator to numbers. `None` on overflow, or for a divisor that is not positive.
    pub fn evaluate(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            _ if rhs <= 0 => None,
            Self::Mod => Some(lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.div_euclid(rhs)),
            Self::CeilDiv => Some(Integer::div_ceil(&lhs, &rhs)),
        }
    }
}

/// The outermost level of an expression, for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineExprKind<'a> {
    /// The dimension at this position.
    Dim(u32),
    /// The symbol at this position.
    Symbol(u32),
    /// A number.
    Constant(i64),
    /// An operator and its left and right operands.
    Binary(AffineOp, &'a AffineExpr, &'a AffineExpr),
}

/// An immutable integer expression over dimensions and symbols. Cloning and hashing take constant
/// time.
///
/// Every way to build one simplifies locally, as MLIR does. Equality compares structure, not
/// meaning.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineExpr(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Dim(u32),
    Symbol(u32),
    Constant(i64),
    Binary(Arc<Node>),
}

/// A binary expression, with the facts that would otherwise take a traversal.
#[derive(PartialEq, Eq)]
struct Node {
    /// Comes first, so that unequal nodes are told apart without descending.
    hash: u64,
    op: AffineOp,
    lhs: AffineExpr,
    rhs: AffineExpr,
    depth: u32,
    size: u32,
    divisor: i64,
    symbolic: bool,
    pure: bool,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl From<&AffineExpr> for AffineExpr {
    fn from(expr: &AffineExpr) -> Self {
        expr.clone()
    }
}

impl AffineExpr {
    /// The dimension at `position`: `d0`, `d1`, ...
    pub const fn dim(position: u32) -> Self {
        Self(Repr::Dim(position))
    }

    /// The symbol at `position`: `s0`, `s1`, ...
    pub const fn symbol(position: u32) -> Self {
        Self(Repr::Symbol(position))
    }

    /// The number `value`.
    pub const fn constant(value: i64) -> Self {
        Self(Repr::Constant(value))
    }

    /// `lhs op rhs` exactly as given.
    pub(crate) fn unsimplified(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let left = lhs.largest_known_divisor();
        let right = rhs.largest_known_divisor();
        let divisor = match op {
            AffineOp::Add | AffineOp::Mod => left.gcd(&right),
            AffineOp::Mul => left.checked_mul(right).unwrap_or(left.max(right)),
            AffineOp::FloorDiv | AffineOp::CeilDiv => match rhs.as_constant() {
                Some(by) if left.checked_rem(by) == Some(0) => (left / by).abs(),
                _ => 1,
            },
        };
        let linear = op == AffineOp::Add || rhs.as_constant().is_some();
        let hash = foldhash::quality::FixedState::default().hash_one((op, &lhs, &rhs));
        Self(Repr::Binary(Arc::new(Node {
            hash,
            op,
            depth: lhs.node_depth().max(rhs.node_depth()).saturating_add(1),
            size: lhs
                .node_count()
                .saturating_add(rhs.node_count())
                .saturating_add(1),
            divisor,
            symbolic: lhs.is_symbolic_or_constant() && rhs.is_symbolic_or_constant(),
            pure: linear && lhs.is_pure_affine() && rhs.is_pure_affine(),
            lhs,
            rhs,
        })))
    }

    /// The outermost level of the expression.
    #[inline]
    pub fn kind(&self) -> AffineExprKind<'_> {
        match &self.0 {
            Repr::Dim(position) => AffineExprKind::Dim(*position),
            Repr::Symbol(position) => AffineExprKind::Symbol(*position),
            Repr::Constant(value) => AffineExprKind::Constant(*value),
            Repr::Binary(node) => AffineExprKind::Binary(node.op, &node.lhs, &node.rhs),
        }
    }

    /// The value, if this is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let Repr::Constant(value) = self.0 {
            Some(value)
        } else {
            None
        }
    }

    /// The position, if this is a dimension.
    pub fn as_dim(&self) -> Option<u32> {
        if let Repr::Dim(position) = self.0 {
            Some(position)
        } else {
            None
        }
    }

    /// The position, if this is a symbol.
    pub fn as_symbol(&self) -> Option<u32> {
        if let Repr::Symbol(position) = self.0 {
            Some(position)
        } else {
            None
        }
    }

    /// The operands, if the outermost operator is `op`.
    pub fn as_binary(&self, op: AffineOp) -> Option<(&Self, &Self)> {
        self.node()
            .filter(|node| node.op == op)
            .map(|node| (&node.lhs, &node.rhs))
    }

    /// The operands, if the outermost operator is `op` and its right operand is a constant.
    pub fn as_binary_with_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        let (lhs, rhs) = self.as_binary(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    fn node(&self) -> Option<&Node> {
        if let Repr::Binary(node) = &self.0 {
            Some(node)
        } else {
            None
        }
    }

    fn node_depth(&self) -> u32 {
        self.node().map_or(1, |node| node.depth)
    }

    fn node_count(&self) -> u32 {
        self.node().map_or(1, |node| node.size)
    }

    /// The number of nodes on the longest path from the root: 1 for a leaf.
    pub fn depth(&self) -> usize {
        self.node_depth() as usize
    }

    /// The number of nodes when written out as a tree, up to `u32::MAX`.
    pub fn size(&self) -> usize {
        self.node_count() as usize
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic_or_constant(&self) -> bool {
        self.node()
            .map_or(self.as_dim().is_none(), |node| node.symbolic)
    }

    /// Whether every product and division is by a constant. Other expressions are called
    /// semi-affine.
    pub fn is_pure_affine(&self) -> bool {
        self.node().is_none_or(|node| node.pure)
    }

    /// A number, never negative, of which the value is always a multiple. It is 0 only if the value
    /// is 0.
    pub fn largest_known_divisor(&self) -> i64 {
        match &self.0 {
            Repr::Dim(_) | Repr::Symbol(_) => 1,
            Repr::Constant(value) => value.checked_abs().unwrap_or(1 << 62),
            Repr::Binary(node) => node.divisor,
        }
    }

    /// Whether the value is known to be a multiple of `factor`.
    pub fn is_multiple_of(&self, factor: i64) -> bool {
        self.largest_known_divisor()
            .unsigned_abs()
            .is_multiple_of(factor.unsigned_abs())
    }

    /// Whether the dimension at `position` occurs.
    pub fn uses_dim(&self, position: u32) -> bool {
        !self.is_symbolic_or_constant()
            && self.node().map_or(self.as_dim() == Some(position), |node| {
                node.lhs.uses_dim(position) || node.rhs.uses_dim(position)
            })
    }

    /// Whether the symbol at `position` occurs.
    pub fn uses_symbol(&self, position: u32) -> bool {
        self.node()
            .map_or(self.as_symbol() == Some(position), |node| {
                node.lhs.uses_symbol(position) || node.rhs.uses_symbol(position)
            })
    }

    /// Visits every subexpression, left to right, operands before their operator.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        fn descend<'a>(expr: &'a AffineExpr, visit: &mut impl FnMut(&'a AffineExpr)) {
            if let Some(node) = expr.node() {
                descend(&node.lhs, visit);
                descend(&node.rhs, visit);
            }
            visit(expr);
        }
        descend(self, &mut visit);
    }

    /// Replaces every dimension and symbol, left to right, with what `replacement` returns for it.
    pub fn map_leaves(&self, mut replacement: impl FnMut(&Self) -> Self) -> Self {
        fn descend(
            expr: &AffineExpr,
            replacement: &mut impl FnMut(&AffineExpr) -> AffineExpr,
        ) -> AffineExpr {
            match expr.kind() {
                AffineExprKind::Constant(_) => expr.clone(),
                AffineExprKind::Dim(_) | AffineExprKind::Symbol(_) => replacement(expr),
                AffineExprKind::Binary(op, lhs, rhs) => {
                    let new_lhs = descend(lhs, replacement);
                    let new_rhs = descend(rhs, replacement);
                    if new_lhs == *lhs && new_rhs == *rhs {
                        expr.clone()
                    } else {
                        AffineExpr::binary(op, new_lhs, new_rhs)
                    }
                }
            }
        }
        descend(self, &mut replacement)
    }

    /// Substitutes `dims[i]` for `di` and `symbols[i]` for `si`. Positions past a slice's end stay.
    pub fn replace(&self, dims: &[Self], symbols: &[Self]) -> Self {
        self.map_leaves(|leaf| leaf.look_up(dims, symbols).unwrap_or(leaf).clone())
    }

    /// Adds `shift` to the position of every symbol.
    pub fn shift_symbols(&self, shift: u32) -> Self {
        self.map_leaves(|leaf| {
            leaf.as_symbol()
                .map_or_else(|| leaf.clone(), |at| Self::symbol(at + shift))
        })
    }

    /// The value at a point. `None` on overflow, a divisor that is not positive, or a missing
    /// input.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self.kind() {
            AffineExprKind::Constant(value) => Some(value),
            AffineExprKind::Dim(_) | AffineExprKind::Symbol(_) => {
                self.look_up(dims, symbols).copied()
            }
            AffineExprKind::Binary(op, lhs, rhs) => {
                op.evaluate(lhs.evaluate(dims, symbols)?, rhs.evaluate(dims, symbols)?)
            }
        }
    }

    /// The entry that belongs to this dimension or symbol.
    pub(crate) fn look_up<'a, T>(&self, dims: &'a [T], symbols: &'a [T]) -> Option<&'a T> {
        match self.0 {
            Repr::Dim(position) => dims.get(position as usize),
            Repr::Symbol(position) => symbols.get(position as usize),
            _ => None,
        }
    }
}
