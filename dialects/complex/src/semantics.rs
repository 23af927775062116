//! What the interpreter does. Arithmetic runs as what it is lowered to.

use laminir::prelude::*;

use crate::lower::expand;
use crate::ops::*;

impl Semantics for Constant {
    fn decode(&self, d: &mut Decoder) -> Step {
        let parts = constant_parts(self.value, d.type_of(self.result)).expect("the op is verified");
        let [real, imaginary] = parts.map(|part| Datum::of_constant(part).expect("it is a number"));
        let number = Datum::complex(real, imaginary);
        d.result_from(move |_| Ok(number.clone()))
    }
}

impl Semantics for Create {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [real, imaginary] = [self.real, self.imaginary].map(|part| d.slot(part));
        d.result_from(move |m| {
            Ok(Datum::complex(
                m.get(real).clone(),
                m.get(imaginary).clone(),
            ))
        })
    }
}

impl Semantics for PartOp {
    fn decode(&self, d: &mut Decoder) -> Step {
        let number = d.slot(self.operand);
        let index = usize::from(d.is::<Im>(d.op()));
        d.result_from(move |m| Ok(m.get(number).part(index)))
    }
}

fn as_lowered(d: &mut Decoder) -> Step {
    let op = d.op();
    let operand_types = d.types_of(d.operands(op));
    let mut scratch = Body::new(d.context(), Module::new());
    let region = scratch.regions(scratch.root())[0];
    let mut result = None;

    let mut rewriter = Rewriter::new(&mut scratch, None);
    rewriter.locate(d.here());
    rewriter.block(region, &operand_types, |rw, operands| {
        result = expand(d.kind(op), operands, d.type_of(d.result(op)), rw);
    });
    drop(rewriter);
    match result {
        Some(result) => d.expansion(&scratch, region, &[result]),
        None => Step::unsupported("cannot be interpreted on these types"),
    }
}

macro_rules! run_as_lowered {
    ($($op:ty),*) => {$(
        impl Semantics for $op {
            fn decode(&self, d: &mut Decoder) -> Step {
                as_lowered(d)
            }
        }
    )*};
}

run_as_lowered!(BinaryOp, UnaryOp, MeasureOp, CompareOp, PowI, Bitcast);
