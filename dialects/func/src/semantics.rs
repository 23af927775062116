//! What calls and returns do in the interpreter.

use laminir::prelude::*;

use crate::Constant;

impl Semantics for Constant {
    fn decode(&self, d: &mut Decoder) -> Step {
        let function = d
            .function(self.function)
            .expect("the verifier found the function");
        d.result_from(move |_| Ok(function.clone()))
    }
}
