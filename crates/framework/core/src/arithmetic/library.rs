//! Functions of floats that have no exact definition here, such as `exp`.

use super::Number;
use crate::Float;

/// A function of the platform's mathematical library. A symbolic reader knows only its name.
///
/// It is given in `f32`, which serves the narrower formats too, and in `f64`.
#[derive(Clone, Copy, Debug)]
pub struct LibraryFunction {
    name: &'static str,
    code: Code,
}

#[derive(Clone, Copy, Debug)]
enum Code {
    Unary(fn(f32) -> f32, fn(f64) -> f64),
    Binary(fn(f32, f32) -> f32, fn(f64, f64) -> f64),
}

impl PartialEq for LibraryFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl LibraryFunction {
    /// A function of one float.
    pub const fn unary(name: &'static str, single: fn(f32) -> f32, double: fn(f64) -> f64) -> Self {
        let code = Code::Unary(single, double);
        Self { name, code }
    }

    /// A function of two floats of one format.
    pub const fn binary(
        name: &'static str,
        single: fn(f32, f32) -> f32,
        double: fn(f64, f64) -> f64,
    ) -> Self {
        let code = Code::Binary(single, double);
        Self { name, code }
    }

    /// As in `exp`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    #[inline(always)]
    pub(super) fn evaluate<const N: usize>(self, operands: [&Number; N]) -> Number {
        let format = operands[0].float().format();
        let is_single = format.width() <= 32;
        let values = operands.map(|operand| operand.float().to_f64());
        let value = match (self.code, &values[..]) {
            (Code::Unary(single, _), &[x]) if is_single => single(x as f32).into(),
            (Code::Unary(_, double), &[x]) => double(x),
            (Code::Binary(single, _), &[x, y]) if is_single => single(x as f32, y as f32).into(),
            (Code::Binary(_, double), &[x, y]) => double(x, y),
            _ => panic!("'{}' does not take {N} operands", self.name),
        };
        Float::from_f64(format, value).into()
    }
}
