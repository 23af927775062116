use laminir::arith::MulI;
use laminir::prelude::*;

use crate::basic::{Eval, Mul};
use crate::map::terms;

/// An op that multiplies.
#[interface]
pub trait Cost {
    fn multiplications(&self, body: &Body) -> u32;
}

impl Cost for Mul {
    fn multiplications(&self, body: &Body) -> u32 {
        (1..=u32::from(terms(self.result, body))).sum()
    }
}

impl Cost for Eval {
    fn multiplications(&self, body: &Body) -> u32 {
        terms(self.poly, body).into()
    }
}

impl Cost for MulI {
    fn multiplications(&self, _: &Body) -> u32 {
        1
    }
}

pub fn register(context: ContextBuilder) -> ContextBuilder {
    context.attach::<Mul, dyn Cost>().attach::<Eval, dyn Cost>().attach::<MulI, dyn Cost>()
}

#[derive(Default)]
pub struct PrintCost;

impl Pass for PrintCost {
    const NAME: &str = "print-cost";
    const SUMMARY: &str = "Print how many multiplications each function holds";
    const SCOPE: Scope = Scope::Op("func.func");

    fn run(&self, cx: &mut PassContext) -> Result {
        let costly = cx.walk(cx.root()).filter_map(|op| cx.interface::<dyn Cost>(op));
        let total: u32 = costly.map(|op| op.multiplications(cx)).sum();
        cx.print(&format!("@{}: {total}\n", cx.symbol_name(cx.root()).unwrap_or_default()));
        Ok(())
    }
}
