//! Reductions, scans and products, as one elementwise op for each step.

use laminir::prelude::*;
use laminir_arith::{
    AtomicKind, ExtF, ExtSI, FastMath, IndexCast, MulF, MulI, OrI, Select, TruncF, TruncI,
};

use super::lanes::{assemble, poison, scalar, select};
use super::{row_type, unwrap_mask};
use crate::layout::Layout;
use crate::shape::{coordinates, dot, is_vector, lane_count, shape, strides};
use crate::*;

patterns! {
    pub PATTERNS;
    // Upstream lets LLVM choose whether to round the product.
    fused: Fma { lhs, rhs, acc, .. } => laminir_math::Fma::new(lhs, rhs, acc);
    reduction;
    multi_reduction;
    scan;
    outer_product;
    contract;
}

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    match body.cast::<Reduction>(op) {
        Some(op) => Mask::around(&op, body).is_some() || !has_instruction(&op, body),
        None => [
            Fma::kind(),
            MultiReduction::kind(),
            Scan::kind(),
            OuterProduct::kind(),
            Contract::kind(),
        ]
        .contains(&body.kind(op)),
    }
}

/// Whether LLVM's reduction gives the same bits, or the op's flags allow others.
fn has_instruction(op: &Reduction, body: &Body) -> bool {
    let ty = body.type_of(op.source);
    let any_zero = op.fastmath.contains(FastMath::Nsz);
    let is_exact = match op.kind {
        // Upstream starts a sum from +0, which loses the sign of a sum of negative zeros.
        CombiningKind::Add => op.acc.is_some() || any_zero,
        CombiningKind::Minnumf | CombiningKind::Maxnumf => any_zero,
        _ => true,
    };
    Row::admits(ty)
        && (ty.element().is_signless_or_index()
            || [Type::F32, Type::F64].contains(&ty.element()) && is_exact)
}

/// The same bits, with lanes of type `element`.
fn reinterpret(value: Value, element: Type, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(value);
    if ty.element() == element {
        value
    } else if is_vector(ty) {
        rw.value(BitCast::new(value, ty.with_element(element)))
    } else {
        let row = rw.value(Broadcast::new(value, row_type(1, ty)));
        let cast = reinterpret(row, element, rw);
        scalar(cast, 0, rw)
    }
}

/// `value` in a type that `arith` takes: its integers have no sign.
pub(super) fn signless(value: Value, rw: &mut Rewriter) -> Value {
    let element = rw.type_of(value).element();
    let width = element.width().filter(|_| element.is_integer());
    width.map_or(value, |width| reinterpret(value, Type::integer(width), rw))
}

/// Replaces `root` with what was computed in signless integers.
fn finish(root: Op, values: &[Value], rw: &mut Rewriter) -> Option<()> {
    let types = rw.types_of(rw.results(root));
    let cast = |(&value, ty): (&Value, Type)| reinterpret(value, ty.element(), rw);
    let values: Vec<Value> = values.iter().zip(types).map(cast).collect();
    rw.replace(root, values)
}

fn combine(kind: AtomicKind, old: Value, new: Value, rw: &mut Rewriter) -> Value {
    rw.value(kind.op(old, new).expect("a combining kind has an op"))
}

fn where_selected(mask: Option<Value>, new: Value, old: Value, rw: &mut Rewriter) -> Value {
    mask.map_or(new, |mask| rw.value(Select::new(mask, new, old)))
}

fn reduction(op: &View<Reduction>, rw: &mut Rewriter) -> Option<()> {
    let (root, mask) = unwrap_mask(op.id, rw);
    let source = signless(op.source, rw);
    let acc = op.acc.map(|acc| signless(acc, rw));
    let ty = rw.type_of(source);
    let kind = op.kind.on(rw.type_of(source))?;
    let row = select(
        source,
        &Layout::consecutive(0, lane_count(ty)),
        row_type(lane_count(ty), ty.element()),
        rw,
    );
    let identity_is_neutral = match op.kind {
        CombiningKind::Add | CombiningKind::Mul if ty.element().is_float() => {
            op.fastmath.contains(FastMath::Nsz) && has_instruction(op, rw)
        }
        _ => !ty.element().is_float(),
    };
    let total = if identity_is_neutral {
        let filler = rw.literal(kind.identity(rw.type_of(row))?);
        let lanes = where_selected(mask, row, filler, rw);
        rw.value(Reduction::new(op.kind, lanes, acc).with(Reduction::FASTMATH, op.fastmath))
    } else {
        reduce_in_order(kind, row, acc, mask, rw)
    };
    finish(root, &[total], rw)
}

fn reduce_in_order(
    kind: AtomicKind,
    row: Value,
    acc: Option<Value>,
    mask: Option<Value>,
    rw: &mut Rewriter,
) -> Value {
    let ty = rw.type_of(row);
    let mut total = acc.or_else(|| Some(rw.literal(kind.identity(ty.element())?)));
    // Without an accumulator, the first selected lane is taken as it is.
    let mut has_begun = rw.literal(Attribute::bool(acc.is_some()));
    for lane in 0..lane_count(ty) {
        let old = total.unwrap_or_else(|| poison(ty.element(), rw));
        let next = scalar(row, lane, rw);
        let combined = combine(kind, old, next, rw);
        let counts = mask.map(|mask| scalar(mask, lane, rw));
        let new = rw.folded(Select::new(has_begun, combined, next));
        total = Some(where_selected(counts, new, old, rw));
        let counts = counts.unwrap_or_else(|| rw.literal(Attribute::bool(true)));
        has_begun = rw.folded(OrI::new(counts, has_begun));
    }
    total.expect("a vector has a lane")
}

/// An iteration space, whose `kept` dimensions are those of a result. Each point in the others is
/// one step.
struct Steps {
    sizes: Vec<i64>,
    kept: Vec<usize>,
    stepped: Vec<usize>,
    result: Type,
}

fn pick(items: &[i64], places: &[usize]) -> Vec<i64> {
    places.iter().map(|&place| items[place]).collect()
}

impl Steps {
    fn new(sizes: &[i64], kept: Vec<usize>, result: Type) -> Self {
        let stepped = (0..sizes.len())
            .filter(|dimension| !kept.contains(dimension))
            .collect();
        Self {
            sizes: sizes.to_vec(),
            kept,
            stepped,
            result,
        }
    }

    fn count(&self) -> i64 {
        pick(&self.sizes, &self.stepped).iter().product()
    }

    /// What one step reads of `operand`, which lies along `dimensions` of the space, in the
    /// result's shape.
    fn slice(&self, operand: Value, dimensions: &[usize], step: i64, rw: &mut Rewriter) -> Value {
        let ty = rw.type_of(operand);
        let mut along = vec![0; self.sizes.len()];
        for (&dimension, stride) in dimensions.iter().zip(strides(shape(ty))) {
            along[dimension] = stride;
        }
        let offset = dot(
            &coordinates(step, &pick(&self.sizes, &self.stepped)),
            &pick(&along, &self.stepped),
        );
        let layout = Layout::new(
            offset,
            self.kept.iter().map(|&at| (self.sizes[at], along[at])),
        );
        select(operand, &layout, self.result.with_element(ty.element()), rw)
    }

    /// As [`slice`](Self::slice), for an operand that spans the space.
    fn layer(&self, operand: Value, step: i64, rw: &mut Rewriter) -> Value {
        self.slice(operand, &Vec::from_iter(0..self.sizes.len()), step, rw)
    }
}

fn multi_reduction(op: &View<MultiReduction>, rw: &mut Rewriter) -> Option<()> {
    let (root, mask) = unwrap_mask(op.id, rw);
    let source = signless(op.source, rw);
    let acc = signless(op.acc, rw);
    let steps = Steps::new(shape(rw.type_of(source)), op.kept(rw), rw.type_of(acc));
    let kind = op.kind.on(steps.result)?;
    let total = (0..steps.count()).fold(acc, |total, step| {
        let next = steps.layer(source, step, rw);
        let mask = mask.map(|mask| steps.layer(mask, step, rw));
        where_selected(mask, combine(kind, total, next, rw), total, rw)
    });
    finish(root, &[total], rw)
}

fn scan(op: &View<Scan>, rw: &mut Rewriter) -> Option<()> {
    let source = signless(op.source, rw);
    let initial = signless(op.initial, rw);
    let ty = rw.type_of(source);
    let dimension = op.reduction_dim as usize;
    let kind = op.kind.on(rw.type_of(source))?;
    let kept = (0..shape(ty).len())
        .filter(|&other| other != dimension)
        .collect();
    let steps = Steps::new(shape(ty), kept, rw.type_of(initial));
    let mut totals = vec![if op.inclusive {
        steps.layer(source, 0, rw)
    } else {
        initial
    }];
    for step in 1..steps.count() {
        let next = steps.layer(source, step - i64::from(!op.inclusive), rw);
        totals.push(combine(kind, *totals.last()?, next, rw));
    }
    let size = steps.count();
    let stride = strides(shape(ty))[dimension];
    let origin = |lane| {
        (
            totals[(lane / stride % size) as usize],
            lane / stride / size * stride + lane % stride,
        )
    };
    let all = assemble(ty, |lane| Some(origin(lane)), rw);
    finish(op.id, &[all, *totals.last()?], rw)
}

fn product(lhs: Value, rhs: Value, rw: &mut Rewriter) -> Value {
    if rw.type_of(lhs).element().is_float() {
        rw.value(MulF::new(lhs, rhs))
    } else {
        rw.value(MulI::new(lhs, rhs))
    }
}

fn accumulate(kind: AtomicKind, acc: Value, [lhs, rhs]: [Value; 2], rw: &mut Rewriter) -> Value {
    match kind {
        AtomicKind::Addf => rw.value(laminir_math::Fma::new(lhs, rhs, acc)),
        _ => combine(kind, product(lhs, rhs, rw), acc, rw),
    }
}

fn outer_product(op: &View<OuterProduct>, rw: &mut Rewriter) -> Option<()> {
    let (root, mask) = unwrap_mask(op.id, rw);
    let ty = rw.type_of(op.result);
    let lhs = signless(op.lhs, rw);
    let rhs = signless(op.rhs, rw);
    let ty = ty.with_element(rw.type_of(lhs).element());
    let columns = lane_count(rw.type_of(rhs));
    let lhs = assemble(ty, |lane| Some((lhs, lane / columns)), rw);
    let rhs = rw.value(Broadcast::new(rhs, ty));
    let result = match op.acc.map(|acc| signless(acc, rw)) {
        Some(acc) => where_selected(
            mask,
            accumulate(op.kind.on(ty)?, acc, [lhs, rhs], rw),
            acc,
            rw,
        ),
        None => product(lhs, rhs, rw),
    };
    finish(root, &[result], rw)
}

/// A factor with the lanes of a contraction's result.
fn promote(factor: Value, element: Type, rw: &mut Rewriter) -> Value {
    let from = rw.type_of(factor).element();
    let to = rw.type_of(factor).with_element(element);
    match (from.is_float(), from.width().cmp(&element.width())) {
        _ if from == element => factor,
        _ if from == Type::INDEX || element == Type::INDEX => rw.value(IndexCast::new(factor, to)),
        (false, order) if order.is_lt() => rw.value(ExtSI::new(factor, to)),
        (false, _) => rw.value(TruncI::new(factor, to)),
        (true, order) if order.is_lt() => rw.value(ExtF::new(factor, to)),
        (true, order) if order.is_gt() => rw.value(TruncF::new(factor, to)),
        // Only formats that are narrower than `f64` share a width.
        (true, _) => promote(promote(factor, Type::F64, rw), element, rw),
    }
}

fn contract(op: &View<Contract>, rw: &mut Rewriter) -> Option<()> {
    let factor = rw.type_of(op.lhs).element();
    let ty = rw.type_of(op.acc);
    require(factor.is_float() == ty.element().is_float() && factor.width().is_some())?;
    let (root, mask) = unwrap_mask(op.id, rw);
    let kind = op.kind.on(ty)?;
    let [left, right, kept] = op.iterators();
    let acc = signless(op.acc, rw);
    let steps = Steps::new(shape(op.mask_type(rw)), kept, rw.type_of(acc));
    let [lhs, rhs] = [op.lhs, op.rhs].map(|factor| promote(factor, steps.result.element(), rw));
    let total = (0..steps.count()).fold(acc, |total, step| {
        let factors = [
            steps.slice(lhs, &left, step, rw),
            steps.slice(rhs, &right, step, rw),
        ];
        let mask = mask.map(|mask| steps.layer(mask, step, rw));
        where_selected(mask, accumulate(kind, total, factors, rw), total, rw)
    });
    finish(root, &[total], rw)
}
