//! The ops, by family. Each states its arithmetic once, and constants fold by that.

/// Declares an op whose operands and result all have one type in `$class`. With `fastmath`, it has
/// flags.
macro_rules! declare {
    ($(#[$meta:meta])* $name:ident<$class:ty>($($operand:ident),*) $($fastmath:ident)?, $format:tt) => {
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = $format, traits(Pure, SameType, Elementwise), implements(Arithmetic))]
        pub struct $name {
            $(
                /// An operand.
                pub $operand: Operand<$class>,
            )*
            $(
                /// The liberties that it grants.
                #[op(default)]
                pub $fastmath: Prop<Flags<laminir_arith::FastMath>>,
            )?
            /// The outcome.
            pub result: Output<$class>,
        }
    };
}

mod classify;
mod elementary;
mod exact;
mod integer;

pub use classify::*;
pub use elementary::*;
pub use exact::*;
pub use integer::*;
