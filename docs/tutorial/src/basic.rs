use laminir::{arith::AddI, prelude::*};

/// A polynomial over `i32` that keeps its lowest `terms` coefficients.
#[derive(Type)]
#[ty(name = "poly.poly")]
pub struct Poly {
    pub terms: u8,
}

#[derive(Op)]
#[op(name = "poly.constant", format = "$coefficients attr-dict `:` type($poly)")]
#[op(traits(Pure, ConstantLike), verify = verify_constant)]
pub struct Constant {
    pub coefficients: Prop<[i32]>,
    pub poly: Output<Poly>,
}

fn verify_constant(op: &View<Constant>, v: &Verifier) -> Result {
    let terms = v.type_of(op.poly).get::<Poly>().unwrap().terms;
    ensure!(v, op.coefficients.len() <= terms.into(), "has more than {terms} terms");
    Ok(())
}

#[derive(Op)]
#[op(name = "poly.add", format = "$lhs `,` $rhs attr-dict `:` type($sum)")]
#[op(traits(Pure, Commutative, SameType))]
#[op(fold = |op, f| f.producer::<Constant>(op.rhs)?.coefficients.is_empty().then_some(op.lhs))]
pub struct Add {
    pub lhs: Operand<Poly>,
    pub rhs: Operand<Poly>,
    pub sum: Output<Poly>,
}

#[derive(Op)]
#[op(name = "poly.mul", format = "$lhs `,` $rhs attr-dict `:` type($product)")]
#[op(traits(Pure, Commutative, SameType))]
pub struct Mul {
    pub lhs: Operand<Poly>,
    pub rhs: Operand<Poly>,
    pub product: Output<Poly>,
}

#[derive(Op)]
#[op(name = "poly.eval", format = "$poly `at` $x attr-dict `:` type($poly)", traits(Pure))]
pub struct Eval {
    pub poly: Operand<Poly>,
    pub x: Operand<I32>,
    pub y: Output<I32>,
}

patterns! {
    pub SIMPLIFY;
    factor: Add(Mul(a, b), Mul(a, c)) => Mul(a, Add(b, c));
    eval_once: AddI(Eval(p, x), Eval(q, x)) if rw.type_of(p) == rw.type_of(q) => Eval(Add(p, q), x);
}

#[derive(Dialect)]
#[dialect(name = "poly", types(Poly), ops(Constant, Add, Mul, Eval), patterns(SIMPLIFY))]
pub struct Basic;

pub fn main() -> std::process::ExitCode {
    laminir::Driver::standard().dialect(Basic).main()
}
