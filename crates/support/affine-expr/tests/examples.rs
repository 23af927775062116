//! The exact forms and answers that callers rely on.

use laminir_affine_expr::{AffineExpr, AffineExprKind, AffineMap, Bounds, Constraint, IntegerSet};

const D0: AffineExpr = AffineExpr::dim(0);
const D1: AffineExpr = AffineExpr::dim(1);
const S0: AffineExpr = AffineExpr::symbol(0);

#[test]
fn constructors_simplify_locally() {
    for (expr, text) in [
        (D1 + 2 + S0 + 3, "d1 + s0 + 5"),
        (S0 + 2 + D1 + 3, "d1 + s0 + 2 + 3"),
        (D1 + D0, "d0 + d1"),
        (D0 * 3 - D0, "d0 * 2"),
        (D0 * 2 * S0, "(d0 * s0) * 2"),
        (-D0 - (D1 + S0) - 1, "-d0 - (d1 + s0) - 1"),
        (D0 - D0.floor_div(4) * 4, "d0 mod 4"),
        (D0 - D0.floor_div(S0) * S0, "d0 mod s0"),
        (D0 + D1 - D1.floor_div(4) * 4, "d0 + d1 mod 4"),
        ((D0 * 8 + D1) % 4 % 2, "d1 mod 2"),
        (D0 % 4 % 3, "(d0 mod 4) mod 3"),
        ((D0 * 8 + D1).ceil_div(4), "(d0 * 8 + d1) ceildiv 4"),
        (D0.floor_div(0), "d0 floordiv 0"),
        (D0 + i64::MAX + 1, "d0 + 9223372036854775807 + 1"),
        (
            AffineExpr::constant(i64::MIN).ceil_div(1024),
            "-9007199254740992",
        ),
    ] {
        assert_eq!(expr.to_string(), text);
    }
}

#[test]
fn simplify_collects_and_orders_terms() {
    for (expr, text) in [
        ((D1 + S0) * 2 + D0 - D1, "d0 + d1 + s0 * 2"),
        (D0.floor_div(4) * 4 + D0 % 4, "d0"),
        ((D0 * 2 + 2).ceil_div(4), "(d0 + 1) ceildiv 2"),
        (D1 + D0 * S0 + D0, "d0 + d0 * s0 + d1"),
        ((D0 * S0 + S0).floor_div(S0), "d0 + 1"),
        ((D0 * S0).ceil_div(3).ceil_div(S0), "d0 ceildiv 3"),
        (D0 * S0 % S0, "0"),
    ] {
        assert_eq!(expr.simplify(2, 1).to_string(), text);
    }
}

#[test]
fn a_symbol_does_not_cancel_through_a_rounded_quotient() {
    let results = [
        ((S0 * 3).ceil_div(8) * 7).ceil_div(S0),
        ((S0 * 3).floor_div(8) + (S0 * 5).floor_div(8)).floor_div(S0),
        (S0 * 9).ceil_div(8).floor_div(S0),
    ];
    let map = AffineMap::new(0, 1, results).simplify();
    assert_eq!(map.evaluate(&[16]), Some(vec![3, 1, 1]));
    assert_eq!(map.evaluate(&[1]), Some(vec![7, 0, 2]));
}

#[test]
fn nested_remainders_do_not_blow_up() {
    let expr = (0..200).fold(D0, |inner, level| (inner * 3 + D1) % (1000 + level));
    assert!(expr.simplify(2, 0).size() <= 16 * expr.size());
}

#[test]
fn linear_forms_have_no_divisions() {
    assert_eq!(
        ((D1 - S0) * 3 + 7).linear_form(2, 1),
        Some(vec![0, 3, -3, 7])
    );
    assert_eq!((D0 % 2).linear_form(2, 1), None);
    assert_eq!((D0 * S0).linear_form(2, 1), None);
    assert_eq!(D1.linear_form(1, 1), None);
}

#[test]
fn bounds_are_useful() {
    let dims = [Bounds::new(0, None), Bounds::new(4, 7)];
    assert_eq!(
        (D0 * 4 + D1).floor_div(2).bounds(&dims, &[]),
        Bounds::new(2, None)
    );
    assert_eq!((D1 - D0).bounds(&dims, &[]), Bounds::new(None, 7));
    assert_eq!(((D1 + 9) % 12).bounds(&dims, &[]), Bounds::new(1, 4));
    assert_eq!((S0 % 8).bounds(&dims, &[]), Bounds::new(0, 7));
}

#[test]
fn callers_name_the_leaves() {
    let mut text = String::new();
    (D0 + S0 * 2).write_with(&mut text, &mut |out, leaf| {
        out.push_str(if leaf == AffineExprKind::Dim(0) {
            "%i"
        } else {
            "symbol(%n)"
        });
    });
    assert_eq!(text, "%i + symbol(%n) * 2");
}

#[test]
fn permutations() {
    let rotate = AffineMap::permutation(&[1, 2, 0]);
    assert!(rotate.is_permutation() && !rotate.is_identity() && !rotate.is_minor_identity());
    assert!(
        rotate
            .inverse_permutation()
            .unwrap()
            .compose(&rotate)
            .is_identity()
    );
    let tail = rotate.slice(0..2);
    assert!(
        tail.is_minor_identity() && tail.is_projected_permutation(false) && !tail.is_permutation()
    );
    assert_eq!(tail.inverse_permutation(), None);
    let broadcast = AffineMap::new(2, 0, [0.into(), D0]);
    assert!(broadcast.is_projected_permutation(true) && !broadcast.is_projected_permutation(false));
    assert!(!AffineMap::new(2, 0, [D0, D0]).is_projected_permutation(true));
}

#[test]
fn sets() {
    let constraints = [
        Constraint {
            expr: D0,
            is_equality: false,
        },
        Constraint {
            expr: S0,
            is_equality: true,
        },
    ];
    let set = IntegerSet::new(1, 1, constraints);
    assert_eq!(set.to_string(), "(d0)[s0] : (d0 >= 0, s0 == 0)");
    assert_eq!(
        [[0, 0], [-1, 0], [0, 1]].map(|point| set.contains(&point)),
        [true, false, false].map(Some)
    );
    assert_eq!(
        set.replace(&[D0.floor_div(D1)], &[D1], 2, 0)
            .contains(&[1, 0]),
        None
    );
}
