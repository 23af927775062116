//! Every transformation keeps the value that plain arithmetic gives.

use laminir_affine_expr::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use laminir_affine_expr::{AffineExpr, AffineMap, Bounds};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// An expression over two dimensions and two symbols that is never simplified.
#[derive(Clone, Debug)]
enum Tree {
    Input(u32),
    Constant(i64),
    Binary(AffineOp, Box<Tree>, Box<Tree>),
}

impl Tree {
    fn build(&self) -> AffineExpr {
        match self {
            Self::Input(position @ 0..2) => AffineExpr::dim(*position),
            Self::Input(position) => AffineExpr::symbol(position - 2),
            Self::Constant(value) => AffineExpr::constant(*value),
            Self::Binary(op, lhs, rhs) => AffineExpr::binary(*op, lhs.build(), rhs.build()),
        }
    }

    fn value(&self, point: &[i64; 4]) -> Option<i64> {
        match self {
            Self::Input(position) => Some(point[*position as usize]),
            Self::Constant(value) => Some(*value),
            Self::Binary(op, lhs, rhs) => {
                let lhs = i128::from(lhs.value(point)?);
                let rhs = i128::from(rhs.value(point)?);
                let exact = match op {
                    Add => lhs + rhs,
                    Mul => lhs * rhs,
                    _ if rhs <= 0 => return None,
                    Mod => lhs.rem_euclid(rhs),
                    FloorDiv => lhs.div_euclid(rhs),
                    CeilDiv => (lhs + rhs - 1).div_euclid(rhs),
                };
                exact.try_into().ok()
            }
        }
    }
}

const SMALL: &[i64] = &[-4, -2, -1, 0, 1, 2, 2, 3, 4, 4, 6, 8];
const EXTREME: &[i64] = &[
    i64::MIN,
    i64::MIN + 1,
    -(1 << 62),
    -2,
    -1,
    1,
    2,
    3,
    1 << 32,
    1 << 62,
    i64::MAX,
];

fn tree(constants: &'static [i64]) -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        (0..4u32).prop_map(Tree::Input),
        select(constants).prop_map(Tree::Constant)
    ];
    leaf.clone().prop_recursive(5, 64, 2, move |inner| {
        let op = select(&[Add, Add, Add, Mul, Mul, Mod, FloorDiv, CeilDiv][..]);
        (op, inner.clone(), prop_oneof![inner, leaf.clone()])
            .prop_map(|(op, lhs, rhs)| Tree::Binary(op, lhs.into(), rhs.into()))
    })
}

fn point() -> impl Strategy<Value = [i64; 4]> {
    [-20..20i64, -20..20, -2..12, 1..12]
}

fn at(expr: &AffineExpr, point: &[i64; 4]) -> Option<i64> {
    expr.evaluate(&point[..2], &point[2..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn building_and_simplifying_keep_the_value(tree in tree(SMALL), point in point()) {
        let Some(value) = tree.value(&point) else { return Ok(()) };
        let expr = tree.build();
        prop_assert_eq!(at(&expr, &point), Some(value), "{}", expr);
        prop_assert_eq!(at(&expr.simplify(2, 2), &point), Some(value), "{}", expr);
        prop_assert!(value.unsigned_abs().is_multiple_of(expr.largest_known_divisor().unsigned_abs()));
        if let Some(form) = expr.linear_form(2, 2) {
            prop_assert_eq!(form.iter().zip(point).map(|(c, x)| c * x).sum::<i64>() + form[4], value);
        }
    }

    /// Regrouping may move an overflow, but never yields another number.
    #[test]
    fn extreme_constants_never_wrap(tree in tree(EXTREME), point in point()) {
        let expr = tree.build();
        for rewritten in [expr.simplify(2, 2), expr] {
            if let (Some(actual), Some(expected)) = (at(&rewritten, &point), tree.value(&point)) {
                prop_assert_eq!(actual, expected, "{}", rewritten);
            }
        }
    }

    #[test]
    fn composing_applies_one_map_after_the_other(
        outer in tree(SMALL), inner in [tree(SMALL), tree(SMALL)], point in point(), symbols in [1..9i64, 1..9],
    ) {
        let [Some(x), Some(y)] = inner.each_ref().map(|tree| tree.value(&point)) else { return Ok(()) };
        let Some(value) = outer.value(&[x, y, symbols[0], symbols[1]]) else { return Ok(()) };
        let inner = AffineMap::new(2, 2, inner.iter().map(Tree::build));
        let composed = AffineMap::new(2, 2, [outer.build()]).compose(&inner);
        prop_assert_eq!(composed.evaluate(&[&point[..2], &symbols, &point[2..]].concat()), Some(vec![value]));
    }

    #[test]
    fn bounds_contain_the_value(
        tree in prop_oneof![tree(SMALL), tree(EXTREME)], point in point(), slack in any::<[[Option<u8>; 2]; 4]>(),
    ) {
        let ranges: Vec<_> = point.iter().zip(slack).map(|(x, slack)| {
            let [below, above] = slack.map(|side| side.map(|distance| i64::from(distance % 8)));
            Bounds::new(below.map(|distance| x - distance), above.map(|distance| x + distance))
        }).collect();
        let expr = tree.build();
        let bounds = expr.bounds(&ranges[..2], &ranges[2..]);
        prop_assert!(at(&expr, &point).is_none_or(|value| bounds.contains(value)), "{} in {:?}", expr, bounds);
    }
}
