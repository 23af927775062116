//! The passes that lower a part of `math`, or prepare it.
//!
//! ```mlir
//! %y = math.tanh %x : f32      ==>      %y = llvm.call @tanhf(%x) : (f32) -> f32
//! ```

use laminir::prelude::*;
use laminir_arith::{AddF, FastMath, MulF};
use laminir_math::{FPowI, Fma, IPowI};

use super::whole::lower;
use crate::steps::Lowerer;

#[derive(Default)]
pub(super) struct MathToLibm;

impl Pass for MathToLibm {
    const NAME: &str = "convert-math-to-libm";
    const SUMMARY: &str =
        "Lower the float functions of math to calls of the C library, or to exact ops of llvm";

    fn run(&self, cx: &mut PassContext) -> Result {
        lower_some(Self::NAME, cx, |op, body| {
            is_in_reach(op, body)
                && !is_power(op, body)
                && body.type_of(body.results(op)[0]).element().is_float()
        })
    }
}

#[derive(Default)]
pub(super) struct MathToFuncs;

impl Pass for MathToFuncs {
    const NAME: &str = "convert-math-to-funcs";
    const SUMMARY: &str = "Lower powers with integer exponents to calls of new functions";

    fn run(&self, cx: &mut PassContext) -> Result {
        lower_some(Self::NAME, cx, |op, body| {
            is_power(op, body) && is_in_reach(op, body)
        })
    }
}

fn lower_some(pass: &str, cx: &mut PassContext, takes: fn(Op, &Body) -> bool) -> Result {
    let lowerer = Lowerer::new(cx.context()).only(|dialect| dialect == "math");
    lower(pass, &lowerer.only_ops(takes), cx)
}

fn is_power(op: Op, body: &Body) -> bool {
    body.is::<IPowI>(op) || body.is::<FPowI>(op)
}

/// Tensors and scalable vectors are left to later passes.
fn is_in_reach(op: Op, body: &Body) -> bool {
    let ty = body.type_of(body.operands(op)[0]);
    !ty.is_tensor() && !ty.as_vector().is_some_and(VectorType::is_scalable)
}

#[derive(Default)]
pub(super) struct UpliftToFma;

impl Pass for UpliftToFma {
    const NAME: &str = "math-uplift-to-fma";
    const SUMMARY: &str = "Fuse a product and a sum that both have the flag contract";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&UPLIFT))
    }
}

patterns! {
    UPLIFT;
    fuse_multiply_add;
}

fn fuse_multiply_add(sum: &View<AddF>, rw: &mut Rewriter) -> Option<()> {
    require(sum.fastmath.contains(FastMath::Contract))?;
    let orders = [(sum.lhs, sum.rhs), (sum.rhs, sum.lhs)];
    let (product, addend) = orders.into_iter().find_map(|(first, second)| {
        let product = rw.producer::<MulF>(first)?;
        (product.fastmath.contains(FastMath::Contract)).then_some((product, second))
    })?;
    let fused = Fma::new(product.lhs, product.rhs, addend);
    rw.replace(
        sum,
        fused.with(Fma::FASTMATH, sum.fastmath & product.fastmath),
    )
}
