//! What poison and unreachable code do in the interpreter.

use laminir::prelude::*;

use crate::{Poison, Unreachable};

impl Semantics for Poison {
    fn decode(&self, d: &mut Decoder) -> Step {
        let origin = d.here();
        d.result_from(move |_| Ok(Datum::Poison(interpreter::Poison::new(origin))))
    }
}

impl Semantics for Unreachable {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::fail("is reached")
    }
}
