//! Shorthands for the code that the rules build.

use laminir::prelude::*;
use laminir_func::Func;
use laminir_scf::{For, If, Yield};

/// A function with no block yet.
pub(super) fn private_function(
    context: &Context,
    name: &str,
    signature: Type,
    location: Location,
) -> Body {
    Body::new(
        context,
        Func::new(name, signature)
            .with(Func::VISIBILITY, Some("private"))
            .at(location),
    )
}

/// An op of upstream's that Laminir does not know.
pub(super) fn foreign(name: &str, operands: &[Value], results: &[Type]) -> NewOp {
    NewOp::of_kind(OpKind::unregistered(name))
        .with_operands(operands)
        .with_result_types(results)
}

/// `value`, as a type that is the same to LLVM.
pub(super) fn reinterpret(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    if rw.type_of(value) == ty {
        value
    } else {
        rw.value(UnrealizedCast::new(&[value], &[ty]))
    }
}

pub(super) fn real(rw: &mut Rewriter, ty: Type, value: f64) -> Value {
    let format = ty.element().as_float().expect("the type is of floats");
    rw.literal(Attribute::float(ty, Float::from_f64(format, value)))
}

/// A loop from `lower` to below `upper`. `fill` gets the counter and the carried values, and
/// returns the next.
pub(super) fn repeat(
    rw: &mut Rewriter,
    [lower, upper]: [Value; 2],
    inits: &[Value],
    fill: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let counter = rw.type_of(lower);
    let types = rw.types_of(inits);
    let step = rw.integer(counter, 1);
    let op = rw.build(For::new(lower, upper, step, inits, &types));
    rw.block(
        rw.regions(op)[0],
        &[&[counter], &types[..]].concat(),
        |rw, arguments| {
            let next = fill(rw, arguments[0], &arguments[1..]);
            rw.build(Yield::new(&next));
        },
    );
    rw.results(op).to_vec()
}

/// An `scf.if`. `fill` is told which arm it builds.
pub(super) fn branch(
    rw: &mut Rewriter,
    condition: Value,
    types: &[Type],
    mut fill: impl FnMut(&mut Rewriter, bool) -> Vec<Value>,
) -> Vec<Value> {
    let op = rw.build(If::new(condition, types));
    for (index, holds) in [(0, true), (1, false)] {
        rw.block(rw.regions(op)[index], &[], |rw, _| {
            let values = fill(rw, holds);
            rw.build(Yield::new(&values));
        });
    }
    rw.results(op).to_vec()
}

/// A copy of `op`, which has no regions, with other operands and result types.
pub(super) fn like(rw: &mut Rewriter, op: Op, operands: &[Value], types: &[Type]) -> Vec<Value> {
    let copy = rw.build(
        rw.blueprint(op)
            .with_operands(operands)
            .with_result_types(types),
    );
    rw.results(copy).to_vec()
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
    let rows: Vec<Value> = operands
        .iter()
        .map(|&operand| flatten(rw, operand))
        .collect();
    let mut lane = |index| {
        let scalars: Vec<Value> = rows
            .iter()
            .map(|&row| extract(rw, row, Mixed::Static(index)))
            .collect();
        compute(rw, &scalars)
    };
    let lanes: Vec<Value> = (0..count).map(&mut lane).collect();
    rw.value(foreign(
        "vector.from_elements",
        &lanes,
        &[ty.with_element(rw.type_of(lanes[0]))],
    ))
}

/// The lanes of a vector in one dimension.
pub(super) fn flatten(rw: &mut Rewriter, vector: Value) -> Value {
    let ty = rw.type_of(vector);
    let row = VectorType::new([ty.element_count().expect("it is a vector")], ty.element()).into();
    if row == ty {
        vector
    } else {
        rw.value(foreign("vector.shape_cast", &[vector], &[row]))
    }
}

pub(super) fn extract(rw: &mut Rewriter, row: Value, lane: Mixed) -> Value {
    let (values, integers) = Mixed::split(&[lane]);
    let position = [("static_position".into(), <[i64]>::encode(&integers))];
    rw.value(
        foreign(
            "vector.extract",
            &[&[row], &values[..]].concat(),
            &[rw.type_of(row).element()],
        )
        .with_attributes(&position),
    )
}
