use laminir::arith::{AddI, MulI, SubI};
use laminir::prelude::*;
use laminir::scf::For;
use laminir::vector::{Extract, Insert};

use crate::basic::{Add, Constant, Eval, Mul, Poly};
use crate::map::{Map, terms};

#[derive(Default)]
pub struct LowerPoly;

impl Pass for LowerPoly {
    const NAME: &str = "lower-poly";
    const SUMMARY: &str = "Turn polynomials into vectors and loops";

    fn run(&self, cx: &mut PassContext) -> Result {
        // A vector cannot be empty, so a polynomial with no terms gets one, which stays zero.
        let vector = |poly: &Poly| VectorType::new([poly.terms.max(1).into()], Type::I32).into();
        let types = TypeConverter::default().rule(move |ty, _| ty.get().map(vector));
        cx.apply(&Conversion::new(&LOWER).illegal_dialect("poly").types(types))
    }
}

patterns! {
    LOWER;
    add: Add(a, b) => AddI(a, b);
    constant;
    eval;
    mul;
    map;
}

fn get(vector: Value, index: Value, rw: &mut Rewriter) -> Value {
    rw.value(Extract::at(vector, &[Mixed::Dynamic(index)], rw))
}

fn set(vector: Value, index: Value, term: Value, rw: &mut Rewriter) -> Value {
    rw.value(Insert::at(term, vector, &[Mixed::Dynamic(index)]))
}

fn constant(op: &View<Constant>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.converted_type(rw.type_of(op.poly));
    let term = |power: usize| Int::new(32, op.coefficients.get(power).map_or(0, |&term| term.into()));
    let terms = DenseElements::from_ints(ty, (0..ty.element_count()? as usize).map(term));
    rw.replace(op, Attribute::from(terms))
}

/// Horner's rule.
fn eval(op: &View<Eval>, rw: &mut Rewriter) -> Option<()> {
    let count = rw.type_of(op.poly).element_count()?;
    let last = rw.index(count - 1);
    let zero = rw.zero(Type::I32)?;
    let [y] = For::build(rw, 0..count, [zero], |rw, i, [y]| {
        let power = rw.value(SubI::new(last, i));
        let scaled = rw.value(MulI::new(y, op.x));
        let term = get(op.poly, power, rw);
        [rw.value(AddI::new(scaled, term))]
    });
    rw.replace(op, y)
}

fn mul(op: &View<Mul>, rw: &mut Rewriter) -> Option<()> {
    let count = terms(op.result, rw).into();
    let zeros = rw.zero(rw.type_of(op.lhs))?;
    let [product] = For::build(rw, 0..count, [zeros], |rw, i, partial| {
        For::build(rw, Mixed::Dynamic(i)..Mixed::Static(count), partial, |rw, power, [partial]| {
            let j = rw.value(SubI::new(power, i));
            let a = get(op.lhs, i, rw);
            let b = get(op.rhs, j, rw);
            let old = get(partial, power, rw);
            let part = rw.value(MulI::new(a, b));
            [set(partial, power, rw.value(AddI::new(old, part)), rw)]
        })
    });
    rw.replace(op, product)
}

fn map(op: &View<Map>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.entry(op.body)?;
    let span = i64::from(op.span.start)..op.span.end.into();
    let [mapped] = For::build(rw, span, [op.poly], |rw, power, [poly]| {
        let old = get(poly, power, rw);
        let new = rw.splice_block(block, rw.insertion_point(), &[old])[0];
        [set(poly, power, new, rw)]
    });
    rw.replace(op, mapped)
}
