use laminir::{arith::AddI, prelude::*};

/// A polynomial over `i32` that keeps its lowest `terms` coefficients.
#[derive(Type)]
#[ty(name = "poly.poly")]
pub struct Poly {
    pub terms: u8,
}

#[derive(Op)]
#[op(name = "poly.constant", traits(Pure, ConstantLike), verify = has_room)]
#[op(format = "$coefficients attr-dict `:` type($poly)")]
pub struct Constant {
    pub coefficients: Prop<[i32]>,
    pub poly: Output<Poly>,
}

fn has_room(op: &View<Constant>, v: &Verifier) -> Result {
    let terms = v.type_of(op.poly).get::<Poly>().unwrap().terms;
    let fits = op.coefficients.len() <= terms.into();
    ensure!(v, fits, "has more than {terms} terms");
    Ok(())
}

#[derive(Op)]
#[op(name = "poly.add", traits(Pure, Commutative, SameType))]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($sum)")]
#[op(fold = |op, f| f.producer::<Constant>(op.rhs)?.coefficients.is_empty().then_some(op.lhs))]
pub struct Add {
    pub lhs: Operand<Poly>,
    pub rhs: Operand<Poly>,
    pub sum: Output<Poly>,
}

#[derive(Op)]
#[op(name = "poly.mul", traits(Pure, Commutative, SameType))]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($product)")]
pub struct Mul {
    pub lhs: Operand<Poly>,
    pub rhs: Operand<Poly>,
    pub product: Output<Poly>,
}

#[derive(Op)]
#[op(name = "poly.eval", traits(Pure))]
#[op(format = "$poly `at` $x attr-dict `:` type($poly)")]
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
#[dialect(name = "poly", types(Poly), patterns(SIMPLIFY))]
#[dialect(ops(Constant, Add, Mul, Eval))]
pub struct Basic;

pub fn main() -> std::process::ExitCode {
    laminir::Driver::standard().dialect(Basic).main()
}
