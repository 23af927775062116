use laminir::prelude::*;

use crate::basic::Poly;

/// The powers from `start` up to, but not including, `end`.
#[derive(Attribute)]
#[attr(name = "poly.span", verify = verify_span)]
pub struct Span {
    pub start: u8,
    pub end: u8,
}

fn verify_span(span: &Span) -> Result<(), String> {
    if span.start <= span.end { Ok(()) } else { Err("a span cannot end before it starts".into()) }
}

/// Replaces some coefficients by what its region makes of each.
#[derive(Op)]
#[op(name = "poly.map", format = "$poly `over` $span attr-dict `:` type($poly) $body")]
#[op(traits(RecursiveEffects, SameType), terminator = Yield, verify = verify_map)]
pub struct Map {
    /// The polynomial.
    pub poly: Operand<Poly>,
    /// The powers whose coefficients change.
    pub span: Prop<Span>,
    /// From an old coefficient to the new one.
    #[op(needs_block)]
    pub body: Region,
    /// The changed polynomial.
    pub result: Output<Poly>,
}

fn verify_map(op: &View<Map>, v: &Verifier) -> Result {
    ensure!(v, op.span.end <= terms(op.poly, v), "reaches beyond its polynomial");
    v.expect_types("the arguments of its region", v.arguments(v.entry(op.body).unwrap()), &[Type::I32])
}

/// Ends the region of a `poly.map`.
#[derive(Op)]
#[op(name = "poly.yield", format = "$value attr-dict", traits(Pure, ReturnLike), parent(Map))]
pub struct Yield {
    pub value: Operand<I32>,
}

/// The number of terms of a polynomial.
pub fn terms(poly: Value, body: &Body) -> u8 {
    body.type_of(poly).get::<Poly>().expect("the op's declaration demands it").terms
}
