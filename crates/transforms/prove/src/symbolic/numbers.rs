//! Known numbers as bits, and the primitives that are computed on those.

use laminir::Primitive;
use laminir::prelude::*;
use laminir_terms::{Function, Term};

/// The bits of a number.
pub(crate) fn bits_of(number: &Number) -> Int {
    match number {
        Number::Int(value) => value.clone(),
        Number::Float(value) => {
            Int::from_le_bytes(value.format().width(), &value.to_bits().to_le_bytes())
        }
    }
}

/// The number of type `ty` that has these bits.
pub(crate) fn number_of(bits: &Int, ty: Type) -> Number {
    Number::Int(bits.clone()).reinterpret(ty)
}

/// `primitive` as a function that can only be evaluated.
pub(super) fn evaluator(primitive: Primitive, operands: &[(Term, Type)], ty: Type) -> Function {
    let types: Vec<Type> = operands.iter().map(|it| it.1).collect();
    let mut name = format!("'{}' of {}", primitive.name(), types[0]);
    for other in types[1..].iter().chain([&ty]).filter(|&&it| it != types[0]) {
        name += &format!(" with {other}");
    }
    if let Primitive::Convert(rounding) | Primitive::Round(rounding) = primitive {
        name += &format!(", {rounding:?}");
    }
    Function::computed(&name, move |arguments| {
        let numbers: Vec<Number> = arguments
            .iter()
            .zip(&types)
            .map(|(bits, &ty)| number_of(bits, ty))
            .collect();
        bits_of(&primitive.evaluate(&numbers, ty))
    })
}
