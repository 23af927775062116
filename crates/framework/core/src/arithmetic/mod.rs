//! Arithmetic that is stated once, for the folder, the interpreter and whatever reasons on symbols.
//!
//! An op says `#[op(computes = lhs.add(rhs))]`. The expression is made of the methods of [`Scalar`],
//! and the derive compiles it twice. On [`Number`]s it is straight code. On [`Term`]s it builds a
//! [`Formula`]: a tree of [`Primitive`]s, with the conditions for poison and undefined behaviour.

mod conditions;
mod fold;
mod library;
mod number;
mod primitive;
mod risks;
mod term;

pub use conditions::Conditions;
pub use library::LibraryFunction;
pub use number::{Computed, Number};
pub use primitive::{Primitive, Scalar};
pub use risks::Risks;
pub use term::{Formula, Term, TermKind};

use crate::{Float, Int, Type, interface};

/// An op that computes numbers from numbers, lane by lane. That is all it takes to fold it on
/// constants and to interpret it.
///
/// `#[op(computes = ...)]` implements it from an expression. Implement it by hand to give an op
/// plain Rust, which runs on numbers only.
#[interface]
pub trait Arithmetic {
    /// One lane of result number `result`, whose element type is `ty`, from that lane of every
    /// operand.
    fn compute(&self, operands: &[Number], result: usize, ty: Type) -> Computed;

    /// As `compute`, on symbols, none of which is poison. `None` for plain Rust.
    fn formula(&self, _operands: &[Term], _result: usize, _ty: Type) -> Option<Formula> {
        None
    }

    /// As `compute`, for the only result of an op whose one or two operands are of class `class`,
    /// from and to the bits of the numbers. `None` unless the outcome is an ordinary number that
    /// fits.
    ///
    /// Each op gets its own copy of this, with `compute` inlined and specialized for each class.
    #[doc(hidden)]
    fn compute_bits(&self, operands: [u64; 2], class: WordClass, ty: Type) -> Option<u64> {
        macro_rules! on {
            ($bits:ident => $number:expr) => {{
                let number = |$bits: u64| Number::from($number);
                match self.compute(&[number(operands[0]), number(operands[1])], 0, ty) {
                    Computed::Number(number) => number.to_bits(),
                    _ => None,
                }
            }};
        }
        match class {
            WordClass::Int(width) => on!(bits => Int::from_u64(width.min(64), bits)),
            WordClass::F32 => on!(bits => Float::from(f32::from_bits(bits as u32))),
            WordClass::F64 => on!(bits => Float::from(f64::from_bits(bits))),
        }
    }
}

/// The types for which [`Arithmetic`] has a fast path.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum WordClass {
    Int(u32),
    F32,
    F64,
}
