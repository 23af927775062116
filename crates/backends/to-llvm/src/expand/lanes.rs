//! Shorthands for code that works alike on scalars and on vectors.

use laminir::prelude::*;
use laminir_arith::{ExtF, TruncF};
use laminir_vector::{FromElements, ToElements};

pub(super) fn format_of(body: &Body, value: Value) -> Option<FloatFormat> {
    body.type_of(value).element().as_float()
}

pub(super) fn real(rw: &mut Rewriter, ty: Type, value: f64) -> Value {
    let format = ty.element().as_float().expect("the type is of floats");
    rw.literal(Attribute::float(ty, Float::from_f64(format, value)))
}

/// A copy of `op`, which has one result and no regions, with other operands and another type.
pub(super) fn like(rw: &mut Rewriter, op: Op, operands: &[Value], ty: Type) -> Value {
    rw.value(
        rw.blueprint(op)
            .with_operands(operands)
            .with_result_types(&[ty]),
    )
}

/// What `compute` gives for each lane of `operands`, which are scalars or vectors of one shape.
pub(super) fn each_lane(
    rw: &mut Rewriter,
    operands: &[Value],
    mut compute: impl FnMut(&mut Rewriter, &[Value]) -> Value,
) -> Value {
    let ty = rw.type_of(operands[0]);
    let Some(count) = ty.element_count() else {
        return compute(rw, operands);
    };
    let split: Vec<Op> = operands
        .iter()
        .map(|&operand| rw.build(ToElements::new(operand)))
        .collect();
    let lane = |index| {
        let scalars: Vec<Value> = split
            .iter()
            .map(|&lanes| rw.results(lanes)[index])
            .collect();
        compute(rw, &scalars)
    };
    let lanes: Vec<Value> = (0..count as usize).map(lane).collect();
    rw.value(FromElements::new(
        &lanes,
        ty.with_element(rw.type_of(lanes[0])),
    ))
}

/// `value` with elements of the float type `element`, rounded to the nearest.
pub(crate) fn convert(rw: &mut Rewriter, value: Value, element: Type) -> Value {
    let from = rw.type_of(value).element();
    let to = rw.type_of(value).with_element(element);
    if from == element {
        value
    } else if from.width() < element.width() {
        rw.value(ExtF::new(value, to))
    } else if from.width() > element.width() {
        rw.value(TruncF::new(value, to))
    } else {
        let wide = convert(rw, value, Type::F64);
        convert(rw, wide, element)
    }
}

/// `op` again, with each float in the format `working`, and its result converted back.
pub(super) fn compute_in(working: Type, op: Op, rw: &mut Rewriter) -> Option<()> {
    let widen = |rw: &mut Rewriter, value| {
        if format_of(rw, value).is_some() {
            convert(rw, value, working)
        } else {
            value
        }
    };
    let operands: Vec<Value> = rw
        .operands(op)
        .to_vec()
        .into_iter()
        .map(|value| widen(rw, value))
        .collect();
    let ty = rw.type_of(rw.result(op));
    if !ty.element().is_float() {
        let result = like(rw, op, &operands, ty);
        return rw.replace(op, result);
    }
    let wide = like(rw, op, &operands, ty.with_element(working));
    let result = convert(rw, wide, ty.element());
    rw.replace(op, result)
}
