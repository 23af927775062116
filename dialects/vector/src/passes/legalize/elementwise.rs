//! Arithmetic on several dimensions, row by row.

use laminir::prelude::*;

use super::lanes::{assemble, select};
use super::{row_length, row_type};
use crate::layout::Layout;
use crate::shape::{is_vector, lane_count, shape};

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    let kind = body.kind(op);
    kind.has(Trait::Elementwise)
        && matches!(kind.dialect(), "arith" | "math")
        && shape(body.type_of(body.results(op)[0])).len() > 1
}

/// Replaces an elementwise op on vectors by one for each row of them.
pub fn split_into_rows(op: Op, rw: &mut Rewriter) {
    rw.focus(op);
    let operands = rw.operands(op).to_vec();
    let types = rw.types_of(rw.results(op));
    let length = row_length(types[0]);
    let row_types: Vec<Type> = types
        .iter()
        .map(|ty| row_type(length, ty.element()))
        .collect();
    let row = |first: i64| {
        let lanes = Layout::consecutive(first, length);
        let part = |&operand: &Value| match rw.type_of(operand) {
            ty if is_vector(ty) => select(operand, &lanes, row_type(length, ty.element()), rw),
            _ => operand,
        };
        let parts: Vec<Value> = operands.iter().map(part).collect();
        let row = rw.build(
            rw.blueprint(op)
                .with_operands(&parts)
                .with_result_types(&row_types),
        );
        rw.results(row).to_vec()
    };
    let rows: Vec<Vec<Value>> = (0..lane_count(types[0]))
        .step_by(length as usize)
        .map(row)
        .collect();
    let whole = |(result, &ty): (usize, &Type)| {
        assemble(
            ty,
            |lane| Some((rows[(lane / length) as usize][result], lane % length)),
            rw,
        )
    };
    let results: Vec<Value> = types.iter().enumerate().map(whole).collect();
    rw.replace(op, results);
}
