//! The enumerations of the dialect.

use laminir::prelude::*;

/// What the iterations of one loop have to do with each other.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.iterator_type")]
pub enum IteratorType {
    /// Nothing: they may run in any order, or at once.
    Parallel,
    /// Each goes on from what the last one wrote.
    Reduction,
}

/// How an integer is read when it is converted to the type of the result.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.type_fn")]
pub enum TypeFn {
    /// As signed.
    CastSigned,
    /// As unsigned.
    CastUnsigned,
}

/// The function that `linalg.elementwise` applies. Those of one operand take floats.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.elementwise_kind")]
pub enum ElementwiseKind {
    /// `e` to the power.
    Exp,
    /// The natural logarithm.
    Log,
    /// The magnitude.
    Abs,
    /// Rounds up.
    Ceil,
    /// Rounds down.
    Floor,
    /// The negation.
    Negf,
    /// One over it.
    Reciprocal,
    /// Rounds to the nearest, and halves away from zero.
    Round,
    /// The square root.
    Sqrt,
    /// One over the square root.
    Rsqrt,
    /// Its product with itself.
    Square,
    /// The hyperbolic tangent.
    Tanh,
    /// The error function.
    Erf,
    /// The sum. Of `i1`s, whether either is set.
    Add,
    /// The difference.
    Sub,
    /// The product.
    Mul,
    /// The quotient, with integers read as signed.
    Div,
    /// The quotient of unsigned integers.
    DivUnsigned,
    /// The greater, with integers read as signed. A NaN wins.
    MaxSigned,
    /// The lesser, with integers read as signed. A NaN wins.
    MinSigned,
    /// The greater of two unsigned integers.
    MaxUnsigned,
    /// The lesser of two unsigned integers.
    MinUnsigned,
    /// The first to the power of the second.
    Powf,
    /// The second if the first is true, and else the third.
    Select,
}

impl ElementwiseKind {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self as u8 >= Self::Add as u8 => 2,
            _ => 1,
        }
    }
}

/// A function of one float. No op of this dialect takes it.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.unary_fn")]
pub enum UnaryFn {
    /// `e` to the power.
    Exp,
    /// The natural logarithm.
    Log,
    /// The magnitude.
    Abs,
    /// Rounds up.
    Ceil,
    /// Rounds down.
    Floor,
    /// The negation.
    Negf,
    /// One over it.
    Reciprocal,
    /// Rounds to the nearest, and halves away from zero.
    Round,
    /// The square root.
    Sqrt,
    /// One over the square root.
    Rsqrt,
    /// Its product with itself.
    Square,
    /// The hyperbolic tangent.
    Tanh,
    /// The error function.
    Erf,
}

/// A function of two numbers. No op of this dialect takes it.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.binary_fn")]
pub enum BinaryFn {
    /// The sum. Of `i1`s, whether either is set.
    Add,
    /// The difference.
    Sub,
    /// The product.
    Mul,
    /// The quotient, with integers read as signed.
    Div,
    /// The quotient of unsigned integers.
    DivUnsigned,
    /// The greater, with integers read as signed. A NaN wins.
    MaxSigned,
    /// The lesser, with integers read as signed. A NaN wins.
    MinSigned,
    /// The greater of two unsigned integers.
    MaxUnsigned,
    /// The lesser of two unsigned integers.
    MinUnsigned,
    /// The first to the power of the second.
    Powf,
}

/// A function of three values. No op of this dialect takes it.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "linalg.ternary_fn")]
pub enum TernaryFn {
    /// The second if the first is true, and else the third.
    Select,
}

/// Which of Winograd's algorithms F(m, r) is used: it gives `m` outputs of a filter of size `r`.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i32)]
pub enum WinogradSize {
    /// 2 outputs of a filter of 3.
    #[attr(name = "F_2_3")]
    F2x3,
    /// 4 outputs of a filter of 3.
    #[attr(name = "F_4_3")]
    F4x3,
    /// 2 outputs of a filter of 5.
    #[attr(name = "F_2_5")]
    F2x5,
}
