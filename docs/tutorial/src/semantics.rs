use std::num::Wrapping;

use laminir::interpreter::Object;
use laminir::prelude::*;

use crate::basic::{Add, Constant, Eval, Mul, Poly};
use crate::map::{Map, terms};

/// A polynomial at run time, from the lowest power up.
struct Terms(Vec<Wrapping<i32>>);

impl Object for Terms {
    fn to_attribute(&self) -> Option<Attribute> {
        Some(<[i32]>::encode(&self.0.iter().map(|term| term.0).collect::<Vec<_>>()))
    }
}

fn polynomial(terms: impl IntoIterator<Item = Wrapping<i32>>) -> Datum {
    Datum::object(Terms(terms.into_iter().collect()))
}

fn read<'m>(m: &'m Machine, slot: Slot) -> Result<&'m [Wrapping<i32>], Fault> {
    Ok(&m.object::<Terms>(slot, "a polynomial")?.0)
}

fn bits(number: Wrapping<i32>) -> Datum {
    Datum::Bits(number.0.cast_unsigned().into())
}

impl Semantics for Constant {
    fn decode(&self, d: &mut Decoder) -> Step {
        let padded = self.coefficients.iter().copied().chain(std::iter::repeat(0));
        let value = polynomial(padded.take(terms(self.poly, d).into()).map(Wrapping));
        d.result_from(move |_| Ok(value.clone()))
    }
}

impl Semantics for Add {
    fn decode(&self, d: &mut Decoder) -> Step {
        let lhs = d.slot(self.lhs);
        let rhs = d.slot(self.rhs);
        d.result_from(move |m| Ok(polynomial(read(m, lhs)?.iter().zip(read(m, rhs)?).map(|(a, b)| a + b))))
    }
}

impl Semantics for Mul {
    fn decode(&self, d: &mut Decoder) -> Step {
        let lhs = d.slot(self.lhs);
        let rhs = d.slot(self.rhs);
        d.result_from(move |m| {
            let a = read(m, lhs)?;
            let b = read(m, rhs)?;
            Ok(polynomial((0..a.len()).map(|k| (0..=k).map(|i| a[i] * b[k - i]).sum())))
        })
    }
}

impl Semantics for Eval {
    fn decode(&self, d: &mut Decoder) -> Step {
        let poly = d.slot(self.poly);
        let x = d.slot(self.x);
        d.result_from(move |m| {
            let x = Wrapping(m.bits(x, "a point")? as i32);
            Ok(bits(read(m, poly)?.iter().rfold(Wrapping(0), |y, term| y * x + term)))
        })
    }
}

impl Semantics for Map {
    fn decode(&self, d: &mut Decoder) -> Step {
        let poly = d.slot(self.poly);
        let body = d.region(self.body);
        let span = usize::from(self.span.start)..self.span.end.into();
        Step::set(d.slot(self.result), move |m| {
            let mut terms = read(m, poly)?.to_vec();
            for term in &mut terms[span.clone()] {
                m.set(body.arguments()[0], bits(*term));
                let yielded = m.run(&body)?;
                *term = Wrapping(m.bits(yielded[0], "a coefficient")? as i32);
            }
            Ok(polynomial(terms))
        })
    }
}

fn sample(ty: Type, draw: &mut dyn FnMut() -> i64) -> Option<Datum> {
    Some(polynomial((0..ty.get::<Poly>()?.terms).map(|_| Wrapping(draw() as i32))))
}

pub fn register(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Constant, dyn Semantics>()
        .attach::<Add, dyn Semantics>()
        .attach::<Mul, dyn Semantics>()
        .attach::<Eval, dyn Semantics>()
        .attach::<Map, dyn Semantics>()
        .provide(Sampler(sample))
}
