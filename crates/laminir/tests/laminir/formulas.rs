//! Arithmetic on symbols, against the same on numbers.

use std::collections::HashSet;

use laminir::Term;
use laminir::prelude::*;

use crate::{context, seeds};

/// The ops whose arithmetic is a loop, and so is plain Rust.
const WITHOUT_FORMULA: [&str; 2] = ["math.fpowi", "math.ipowi"];

fn number(ty: Type, random: &mut fastrand::Rng) -> Number {
    let Some(format) = ty.as_float() else {
        let width = ty.width().unwrap();
        let edges = [
            Int::signed_min(width),
            Int::signed_max(width),
            Int::new(width, random.i64(-3..10)),
            Int::new(width, random.i64(..)),
        ];
        return random.choice(edges).unwrap().into();
    };
    let edges = [
        0.0,
        -0.0,
        f64::NAN,
        f64::INFINITY,
        1e30,
        random.f64(),
        20.0 * random.f64() - 10.0,
    ];
    Float::from_f64(format, random.choice(edges).unwrap()).into()
}

/// Compares the two for `op`, and returns whether it has a formula.
fn agree(op: Op, body: &Body, random: &mut fastrand::Rng) -> Option<bool> {
    let arithmetic = body.interface::<dyn Arithmetic>(op)?;
    let types: Vec<_> = body
        .operands(op)
        .iter()
        .map(|&it| body.type_of(it).element())
        .collect();
    let symbols: Vec<_> = types
        .iter()
        .enumerate()
        .map(|(index, &ty)| Term::symbol(index, ty))
        .collect();
    for (position, &result) in body.results(op).iter().enumerate() {
        let ty = body.type_of(result).element();
        let Some(formula) = arithmetic.formula(&symbols, position, ty) else {
            return Some(false);
        };
        assert_eq!(formula.value.ty().width(), ty.width(), "{}", body.kind(op));
        for _ in seeds(100) {
            let numbers: Vec<_> = types.iter().map(|&ty| number(ty, random)).collect();
            let expected = arithmetic.compute(&numbers, position, ty);
            assert_eq!(
                format!("{:?}", formula.evaluate(&numbers)),
                format!("{expected:?}"),
                "{} of {numbers:?}",
                body.kind(op)
            );
        }
    }
    Some(true)
}

#[test]
fn each_formula_gives_what_its_op_computes() {
    let context = context();
    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = HashSet::new();
    for text in [
        include_str!("../../../../tests/arith/ops.mlir"),
        include_str!("../../../../tests/math/ops.mlir"),
    ] {
        let module = context.parse("ops.mlir", text).unwrap();
        for function in module
            .nested_ops()
            .into_iter()
            .filter_map(|op| module.nested(op))
        {
            for op in function.walk(function.root()) {
                if agree(op, function, &mut random) == Some(true) {
                    compared.insert(function.kind(op).name());
                }
            }
        }
    }
    let mut missing: Vec<_> = context
        .op_kinds()
        .filter(|kind| ["arith", "math"].contains(&kind.dialect()))
        .map(OpKind::name)
        .collect();
    missing.retain(|name| {
        !compared.contains(name) && !["arith.constant", "arith.select"].contains(name)
    });
    missing.sort_unstable();
    assert_eq!(missing, WITHOUT_FORMULA);
}

#[test]
fn a_formula_has_the_conditions_of_its_flags() {
    let text = "func.func @f(%x: i8, %y: i8) { %0 = arith.divui %x, %y exact : i8  return }";
    let module = context().parse("in.mlir", text).unwrap();
    let body = module.nested(module.nested_ops()[0]).unwrap();
    let arithmetic = body
        .walk(body.root())
        .find_map(|op| body.interface::<dyn Arithmetic>(op))
        .unwrap();
    let symbols = [0, 1].map(|index| Term::symbol(index, Type::I8));
    let formula = arithmetic.formula(&symbols, 0, Type::I8).unwrap();
    assert_eq!(formula.value.to_string(), "udiv(%0, %1)");
    assert_eq!(formula.flagged[0].to_string(), "not(is_zero(urem(%0, %1)))");
    assert_eq!(formula.undefined[0].0.to_string(), "is_zero(%1)");
}
