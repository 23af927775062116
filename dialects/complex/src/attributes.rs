//! `#complex.number`.

use laminir::prelude::*;
use laminir::{Parser, Printer, Typed};

/// A complex number, as in `#complex.number<:f32 1.0, 2.0>`.
#[derive(Attribute)]
#[attr(name = "complex.number", verify = verify, implements(Typed))]
#[attr(format = "`<` custom<Parts>($real, $imaginary) `>`")]
pub struct ComplexNumber {
    /// The real part.
    pub real: Float,
    /// The imaginary part, in the same format.
    pub imaginary: Float,
}

fn verify(number: &ComplexNumber) -> Result<(), String> {
    if number.real.format() != number.imaginary.format() {
        return Err("the parts of a complex number need one type".into());
    }
    Ok(())
}

impl Typed for ComplexNumber {
    fn ty(&self) -> Type {
        Type::new(TypeKind::Complex(Type::float(self.real.format())))
    }
}

/// `:f32 1.0, 2.0`.
struct Parts;

impl Parts {
    fn parse(p: &mut Parser) -> Result<(Float, Float)> {
        p.expect(":")?;
        let location = p.location();
        let ty = p.ty()?;
        let part = |p: &mut Parser| {
            let number = ty.as_float().map(|_| p.attribute_of_type(ty)).transpose()?;
            number.and_then(Attribute::as_float).ok_or_else(|| {
                Diagnostic::error(location, "the parts of a complex number must be floats")
            })
        };
        let real = part(p)?;
        p.expect(",")?;
        Ok((real, part(p)?))
    }

    fn print(p: &mut Printer, real: &Float, imaginary: &Float) {
        p.text(":");
        p.ty(Type::float(real.format()));
        p.text(" ");
        p.untyped_attribute((*real).into());
        p.text(", ");
        p.untyped_attribute((*imaginary).into());
    }
}
