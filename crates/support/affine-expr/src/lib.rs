//! Affine expressions, maps and integer sets, as plain values.
//!
//! Nothing here needs a context or knows the IR. Expressions denote mathematical integers:
//! `floordiv` rounds down, `ceildiv` rounds up, `mod` is never negative, and all three are
//! undefined unless the divisor is positive. No rewrite changes a defined value, and one that needs
//! a constant beyond `i64` is not made.
//!
//! ```
//! use laminir_affine_expr::{AffineExpr, AffineMap};
//!
//! let i = AffineExpr::dim(0);
//! let n = AffineExpr::symbol(0);
//! let map = AffineMap::new(1, 1, [(i * 8 + n).floor_div(4)]);
//! assert_eq!(map.to_string(), "(d0)[s0] -> (d0 * 2 + s0 floordiv 4)");
//! assert_eq!(map.evaluate(&[3, -1]), Some(vec![5]));
//! ```
//!
//! Traversals recurse, and visit a shared subexpression once for each use. Code that builds
//! expressions from untrusted input should limit [`AffineExpr::depth`] and [`AffineExpr::size`],
//! which cost nothing to read.

mod bounds;
mod build;
mod expr;
mod flatten;
mod map;
mod print;
mod set;
mod simplify;

pub use bounds::Bounds;
pub use expr::{AffineExpr, AffineExprKind, AffineOp};
pub use map::AffineMap;
pub use set::{Constraint, IntegerSet};
