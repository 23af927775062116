//! What poison and unreachable code do in the interpreter.

use laminir::prelude::*;

use crate::{Poison, Unreachable};

impl Semantics for Poison {
    fn decode(&self, d: &mut Decoder) -> Step {
        let origin = d.here();
        let poison = Datum::Poison(interpreter::Poison::new(origin));
        let ty = d.type_of(self.result);
        // A tensor keeps its shape, so that its elements can be replaced.
        match ty
            .shape()
            .filter(|_| ty.is_tensor() && ty.element_count().is_some())
        {
            Some(shape) => d.result_from(move |m| {
                m.count_lanes(shape)?;
                Ok(interpreter::Lanes::splat(shape, poison.clone()))
            }),
            None => d.result_from(move |_| Ok(poison.clone())),
        }
    }
}

impl Semantics for Unreachable {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::fail("is reached")
    }
}
