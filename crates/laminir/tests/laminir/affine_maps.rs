//! Random affine expressions, on values of every sign and at the extremes.

use fastrand::Rng;
use laminir::AffineOp;
use laminir::prelude::*;

use crate::{context, optimized};

/// Over `d0`, `s0`, and the positive `s1`.
fn expression(rng: &mut Rng, depth: u32) -> AffineExpr {
    if depth == 0 {
        return if rng.bool() {
            AffineExpr::dim(0)
        } else {
            AffineExpr::symbol(0)
        };
    }
    let inner = expression(rng, depth - 1);
    let divisor = if rng.u8(..4) == 0 {
        AffineExpr::symbol(1)
    } else {
        [2, 3, 4, 7, 8, 12][rng.usize(..6)].into()
    };
    match rng.u8(..7) {
        0 => inner + expression(rng, depth - 1),
        1 => inner - expression(rng, depth - 1),
        2 => inner + rng.i64(-9..9),
        3 => inner * rng.i64(-4..9),
        4 => inner.floor_div(divisor),
        5 => inner.ceil_div(divisor),
        _ => inner % divisor,
    }
}

/// Checks `expr` where `d0` counts from `first` and the symbols are given, unless it overflows
/// there.
fn check(context: &Context, expr: &AffineExpr, first: i64, symbols: [i64; 2], pipelines: &[&str]) {
    let values = (first..first + 9).map(|counter| {
        expr.evaluate(&[counter], &symbols)
            .map(|value| format!("{}\n", value as u64))
    });
    let Some(expected) = values.collect::<Option<String>>() else {
        return;
    };
    let map = AffineMap::new(1, 2, [expr.clone()]);
    let end = first + 9;
    let text = format!(
        "func.func @f(%x: index, %n: index) {{
           affine.for %i = {first} to {end} {{
             %value = affine.apply affine_map<{map}>(%i)[%x, %n]
             vector.print %value : index
           }}
           return
         }}"
    );
    for passes in pipelines {
        let module = optimized(context, &text, passes);
        let mut output = Vec::new();
        Interpreter::default()
            .call(
                &module,
                "f",
                &symbols.map(OwnedAttribute::index),
                &mut output,
            )
            .unwrap()
            .unwrap();
        assert_eq!(
            String::from_utf8(output).unwrap(),
            expected,
            "{passes} at {symbols:?}:\n{text}"
        );
    }
}

#[test]
fn lowering_and_canonicalizing_keep_values() {
    let context = context();
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let depth = rng.u32(1..5);
        let expr = expression(&mut rng, depth);
        let symbols = [rng.i64(-50..50), rng.i64(1..9)];
        check(
            &context,
            &expr,
            rng.i64(-12..12),
            symbols,
            &[
                "",
                "canonicalize",
                "lower-affine",
                "canonicalize,lower-affine,canonicalize",
            ],
        );
    }
}

#[test]
fn divisions_are_right_at_the_extremes() {
    let context = context();
    let constants = [1, 2, 3, 1 << 62, i64::MAX].map(AffineExpr::constant);
    for op in [AffineOp::FloorDiv, AffineOp::CeilDiv, AffineOp::Mod] {
        for divisor in constants.iter().chain([&AffineExpr::symbol(1)]) {
            for (dividend, edge) in [AffineExpr::dim(0), AffineExpr::symbol(0)]
                .iter()
                .flat_map(|leaf| [(leaf, i64::MIN + 1), (leaf, i64::MAX - 9)])
            {
                let expr = AffineExpr::binary(op, dividend.clone(), divisor.clone());
                let symbol = if edge < 0 { i64::MIN } else { i64::MAX };
                check(
                    &context,
                    &expr,
                    edge,
                    [symbol, 5],
                    &["", "lower-affine", "lower-affine,canonicalize"],
                );
            }
        }
    }
}
