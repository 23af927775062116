//! A dialect with a verifier and passes that are wrong on purpose.

use laminir::arith::*;
use laminir::interpreter::Object;
use laminir::prelude::*;
use laminir::{func, memref};

/// Boxed numbers.
#[derive(Dialect)]
#[dialect(
    name = "toy",
    types(Boxed),
    ops(Twice, Fragile),
    passes(Rewrite, DropEffects)
)]
#[dialect(setup = |context| context.provide(Sampler(|ty, draw| Boxed::admits(ty).then(|| Datum::object(Content(draw()))))))]
pub struct Toy;

/// A number in a box.
#[derive(Type)]
#[ty(name = "toy.box")]
struct Boxed;

struct Content(i64);

impl Object for Content {
    fn to_attribute(&self) -> Option<Attribute> {
        Some(Attribute::integer(Type::I64, self.0))
    }
}

/// Doubles what is in the box.
#[derive(Op)]
#[op(
    name = "toy.twice",
    format = "$input attr-dict",
    traits(Pure),
    implements(Semantics)
)]
struct Twice {
    input: Operand<Boxed>,
    output: Output<Boxed>,
}

impl Semantics for Twice {
    fn decode(&self, d: &mut Decoder) -> Step {
        let input = d.slot(self.input);
        d.result_from(move |m| {
            Ok(Datum::object(Content(
                m.object::<Content>(input, "a box")?.0.wrapping_mul(2),
            )))
        })
    }
}

/// Its verifier panics.
#[derive(Op)]
#[op(name = "toy.fragile", format = "attr-dict", verify = |_, _| panic!("crack"))]
struct Fragile {}

patterns! {
    PATTERNS;
    // Right, and refining: the old code is undefined for 0.
    divide_by_self: DivUI { lhs: x, rhs: x, .. } => Attribute::integer(rw.type_of(x), 1);
    // Wrong only for the least integer.
    maximum_of_negations: MaxSI(SubI(0, a), SubI(0, b)) => SubI(rw.integer(rw.type_of(a), 0), MinSI(a, b));
    // Wrong only for NaN and the infinities.
    subtract_self: SubF(x, x) => Attribute::zero(rw.type_of(x))?;
    // It divides where the old code did not.
    or_self: OrI(x, x) => DivSI(MulI(x, x), x);
    idempotent: Twice(inner @ Twice(_)) => inner.output;
    guarded: AndI(x, y) if rw.type_of(x) == Type::I1 && x == y => x;
    ill_typed: ShLI(x, 7) => AddI(x, rw.index(1));
    explode;
}

/// Panics at a remainder of a sum.
fn explode(op: &View<RemSI>, rw: &mut Rewriter) -> Option<()> {
    rw.producer::<AddI>(op.lhs)?;
    panic!("boom")
}

#[derive(Default)]
struct Rewrite;

impl Pass for Rewrite {
    const NAME: &str = "toy-rewrite";
    const SUMMARY: &str = "Apply the toy patterns";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut driver = Greedy::new(&PATTERNS);
        driver.fold = false;
        cx.apply(&driver)
    }
}

#[derive(Default)]
struct DropEffects;

impl Pass for DropEffects {
    const NAME: &str = "toy-drop-effects";
    const SUMMARY: &str = "Erase stores, prints, and calls that give nothing";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.each_body(|cx| {
            let has_effect = |op| {
                cx.is::<memref::Store>(op)
                    || cx.is::<func::Call>(op)
                    || cx.is::<laminir::vector::Print>(op)
            };
            let ops: Vec<Op> = cx
                .walk(cx.root())
                .filter(|&op| has_effect(op) && cx.results(op).is_empty())
                .collect();
            cx.rewrite(|rw| rw.erase_all(&ops));
            Ok(())
        })
    }
}
