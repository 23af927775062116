//! `linalg.transpose` and `linalg.broadcast`, which only move elements.

use laminir::prelude::*;

use super::syntax::{Operands, parse_numbers, print_numbers, print_operands};
use super::{Shaped, distinct_dimensions, effects, expect_shape, is_speculatable, shape_of};
use crate::outline::{argument_type, projection};
use crate::payload::Term;
use crate::{Outline, Structured};

/// The elements of its input, with the dimensions in another order.
#[derive(Op)]
#[op(name = "linalg.transpose", syntax, verify = verify_transpose)]
#[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
pub struct Transpose {
    /// What is read.
    pub input: Operand<Shaped>,
    /// The tensor that gives the result its shape, or the buffer that is written.
    pub init: Operand<Shaped>,
    /// For each dimension of the init, the one of the input that it is.
    pub permutation: Prop<[i64]>,
    /// It yields the element of the input. The custom form leaves it out.
    #[op(needs_block)]
    pub body: Region,
    /// The outcome, if the init is a tensor.
    #[op(name = "transposed")]
    pub results: Vec<Output<RankedTensor>>,
}

impl Transpose {
    /// Builds one, with its region.
    pub fn build(rw: &mut Rewriter, input: Value, init: Value, permutation: &[i64]) -> Op {
        build_moving(rw, Self::new(input, init, permutation, &[]).untyped())
    }
}

impl Structured for Transpose {
    fn outline(&self, _: Op, _: &Body) -> Option<Outline> {
        let rank = self.permutation.len();
        let order = distinct_dimensions(self.permutation, rank)?;
        let maps = vec![
            projection(rank, order).inverse_permutation()?,
            projection(rank, 0..rank),
        ];
        Some(Outline::new(&[self.input], &[self.init], maps))
    }
}

fn verify_transpose(op: &View<Transpose>, v: &Verifier) -> Result {
    let shape = shape_of(op.input, v);
    let rank = shape.len();
    let Some(order) = distinct_dimensions(op.permutation, rank).filter(|order| order.len() == rank)
    else {
        return Err(v.error(format_args!(
            "needs a permutation of the {rank} dimensions of its input"
        )));
    };
    let transposed: Vec<i64> = order
        .into_iter()
        .map(|dimension| shape[dimension])
        .collect();
    expect_shape("its init", op.init, &transposed, v)
}

impl Syntax for Transpose {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        parse_moving(p, "permutation", Self::new)
    }

    fn has_custom_form(op: &View<Self>, body: &Body) -> bool {
        Term::argument(0, argument_type(body.type_of(op.input))).is_body_of(op.id, body)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_operands(p, &[op.input], &[op.init]);
        print_numbers(p, "permutation", op.permutation);
        p.attributes(op, &["permutation"]);
    }
}

/// Its input, repeated along new dimensions.
#[derive(Op)]
#[op(name = "linalg.broadcast", syntax, verify = verify_broadcast)]
#[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
pub struct Broadcast {
    /// What is read.
    pub input: Operand<Shaped>,
    /// The tensor that gives the result its shape, or the buffer that is written.
    pub init: Operand<Shaped>,
    /// The dimensions of the init that the input lacks.
    pub dimensions: Prop<[i64]>,
    /// It yields the element of the input. The custom form leaves it out.
    #[op(needs_block)]
    pub body: Region,
    /// The outcome, if the init is a tensor.
    #[op(name = "broadcasted")]
    pub results: Vec<Output<RankedTensor>>,
}

impl Broadcast {
    /// Builds one, with its region.
    pub fn build(rw: &mut Rewriter, input: Value, init: Value, dimensions: &[i64]) -> Op {
        build_moving(rw, Self::new(input, init, dimensions, &[]).untyped())
    }

    /// The dimensions of the init that are those of the input.
    pub fn kept_dimensions(&self, body: &Body) -> Vec<usize> {
        let all = 0..body.type_of(self.init).rank().unwrap_or(0);
        all.filter(|&dimension| !self.dimensions.contains(&(dimension as i64)))
            .collect()
    }
}

impl Structured for Broadcast {
    fn outline(&self, _: Op, body: &Body) -> Option<Outline> {
        let rank = body.type_of(self.init).rank()?;
        let maps = vec![
            projection(rank, self.kept_dimensions(body)),
            projection(rank, 0..rank),
        ];
        Some(Outline::new(&[self.input], &[self.init], maps))
    }
}

fn verify_broadcast(op: &View<Broadcast>, v: &Verifier) -> Result {
    let shape = shape_of(op.init, v);
    ensure!(
        v,
        distinct_dimensions(op.dimensions, shape.len()).is_some(),
        "needs its dimensions to differ, and to be less than {}",
        shape.len()
    );
    let kept: Vec<i64> = op
        .kept_dimensions(v)
        .into_iter()
        .map(|dimension| shape[dimension])
        .collect();
    expect_shape("its input", op.input, &kept, v)
}

impl Syntax for Broadcast {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        parse_moving(p, "dimensions", Self::new)
    }

    fn has_custom_form(op: &View<Self>, body: &Body) -> bool {
        Term::argument(0, argument_type(body.type_of(op.input))).is_body_of(op.id, body)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_operands(p, &[op.input], &[op.init]);
        print_numbers(p, "dimensions", op.dimensions);
        p.attributes(op, &["dimensions"]);
    }
}

/// Builds an op of an input and an init, with its results and a body that yields the input.
fn build_moving(rw: &mut Rewriter, new: NewOp) -> Op {
    let types = rw.types_of(new.operands());
    let result_type = Some(types[1]).filter(|ty| ty.is_tensor());
    let op = rw.build(new.with_result_types(result_type.as_slice()));
    let elements = [types[0].element(), types[1].element()];
    Term::argument(0, elements[0]).fill(rw, rw.regions(op)[0], &elements);
    op
}

/// Takes `ins(...) outs(...) name = [...] {attributes}`.
fn parse_moving<T>(
    p: &mut OpParser,
    name: &str,
    new: fn(Value, Value, &[i64], &[Type]) -> NewOp<T>,
) -> Result<NewOp<T>> {
    let mut operands = Operands::parse(p)?;
    let numbers = parse_numbers(p, name)?;
    operands.attributes.extend(p.attributes()?);
    let (&[input], &[init]) = (&operands.inputs[..], &operands.inits[..]) else {
        return Err(p.op_error("needs 1 in 'ins' and 1 in 'outs'"));
    };
    let types = [input, init].map(|operand| argument_type(p.body().type_of(operand)));
    let region = Term::argument(0, types[0]).implied_region(p, &types);
    let new = new(input, init, &numbers, &operands.result_types(p.body()));
    Ok(new
        .with_attributes(&operands.attributes)
        .with_regions([region]))
}
