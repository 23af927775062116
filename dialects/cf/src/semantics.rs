//! What branches and assertions do in the interpreter.

use std::collections::HashMap;

use laminir::prelude::*;

use crate::{Assert, CondBr, Switch};

impl Semantics for Assert {
    fn decode(&self, d: &mut Decoder) -> Step {
        let condition = d.slot(self.condition);
        let message = String::from_utf8_lossy(self.message);
        Step::new(move |m| {
            if m.condition(condition)? {
                Ok(())
            } else {
                Err(Fault::new(format_args!("fails: {message}")))
            }
        })
    }
}

impl Semantics for CondBr {
    fn decode(&self, d: &mut Decoder) -> Step {
        let condition = d.slot(self.condition);
        Step::new(move |m| {
            m.condition(condition)
                .map(|is_true| m.jump(usize::from(!is_true)))
        })
    }
}

impl Semantics for Switch {
    fn decode(&self, d: &mut Decoder) -> Step {
        let flag = d.slot(self.flag);
        let ty = d.type_of(self.flag);
        // In reverse, so that the first of two equal cases wins.
        let cases: HashMap<Int, usize> = self
            .cases()
            .into_iter()
            .enumerate()
            .map(|(index, case)| (case.0, index + 1))
            .rev()
            .collect();
        Step::new(move |m| {
            m.int(flag, ty, "a condition")
                .map(|flag| m.jump(cases.get(&flag).map_or(0, |&case| case)))
        })
    }
}
