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
    ensure!(v, op.coefficients.len() <= terms.into(), "has more than {terms} terms");
    Ok(())
}

#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($result)", traits(Pure, Commutative, SameType))]
#[op(members(Add(name = "poly.add", fold = add_zero), Mul(name = "poly.mul")))]
pub struct Binary {
    pub lhs: Operand<Poly>,
    pub rhs: Operand<Poly>,
    pub result: Output<Poly>,
}

fn add_zero(op: &View<Add>, f: &Folder) -> Option<Value> {
    f.producer::<Constant>(op.rhs)?.coefficients.is_empty().then_some(op.lhs)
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
    eval_once: AddI(Eval(p, x), Eval(q, x)) where type_of(p) == type_of(q) => Eval(Add(p, q), x);
}

#[derive(Dialect)]
#[dialect(name = "poly", types(Poly), ops(Constant, Binary, Eval), patterns(SIMPLIFY))]
pub struct Basic;

pub fn main() -> std::process::ExitCode {
    laminir::Driver::standard().dialect(Basic).main()
}
