//! Each operation on random small sets, against a list of their points.

use std::collections::BTreeSet;

use fastrand::Rng;
use laminir_presburger::{
    Budget, IntegerProgram, Linear, Optimum, Polyhedron, Relation, Set, Unknown,
};

const REACH: i64 = 3;
type Points = BTreeSet<Vec<i64>>;

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    (0..std::env::var("LAMINIR_SEEDS").map_or(count, |text| text.parse().unwrap()))
        .map(|seed| (seed, Rng::with_seed(seed)))
}

fn cube(variables: usize) -> Vec<Vec<i64>> {
    (0..variables).fold(vec![Vec::new()], |points, _| {
        points
            .iter()
            .flat_map(|point| (-REACH..=REACH).map(move |last| [&point[..], &[last]].concat()))
            .collect()
    })
}

fn expression(random: &mut Rng, variables: usize) -> Linear {
    let coefficients: Vec<i64> = (0..variables).map(|_| random.i64(-3..=3)).collect();
    Linear::new(coefficients, random.i64(-2..=6))
}

/// A piece of the cube, and its points.
fn polyhedron(random: &mut Rng, variables: usize) -> (Polyhedron, Points) {
    let mut set = Polyhedron::universe(variables);
    let mut points = cube(variables);
    for variable in (0..variables).map(Linear::variable) {
        set = set
            .with_non_negative(&variable + REACH)
            .with_non_negative(-variable + REACH);
    }
    for _ in 0..random.usize(1..4) {
        let plain = expression(random, variables);
        let dividend = expression(random, variables);
        let divisor = random.i64(2..4);
        let factor = if random.u8(..3) == 0 {
            random.i64(-3..=3)
        } else {
            0
        };
        let row = if factor == 0 {
            plain.clone()
        } else {
            &plain + set.floor_div(&dividend, divisor) * factor
        };
        let value = |point: &[i64]| {
            plain.evaluate(point).unwrap()
                + dividend.evaluate(point).unwrap().div_euclid(divisor) * factor
        };
        let is_equation = random.u8(..5) == 0;
        set = if is_equation {
            set.with_zero(row)
        } else {
            set.with_non_negative(row)
        };
        points.retain(|point| value(point) == 0 || !is_equation && value(point) > 0);
    }
    (set, points.into_iter().collect())
}

fn set(random: &mut Rng, variables: usize) -> (Set, Points) {
    let (pieces, points): (Vec<_>, Vec<_>) = (0..random.usize(1..3))
        .map(|_| polyhedron(random, variables))
        .unzip();
    (
        Set::new(variables, pieces),
        points.into_iter().flatten().collect(),
    )
}

fn budget() -> Budget {
    Budget::new(200_000_000)
}

fn points(set: &Set) -> Points {
    cube(set.variables())
        .into_iter()
        .filter(|point| set.contains(point, &budget()).unwrap())
        .collect()
}

#[test]
fn emptiness_and_optima() {
    for (seed, mut random) in seeds(300) {
        let (set, points) = set(&mut random, 3);
        let objective = expression(&mut random, 3);
        assert_eq!(
            set.is_empty(&budget()),
            Ok(points.is_empty()),
            "seed {seed}"
        );
        let least = points
            .iter()
            .map(|point| objective.evaluate(point).unwrap())
            .min();
        assert_eq!(
            set.minimum(&objective, &budget()),
            Ok(least.map_or(Optimum::Empty, Optimum::Reached)),
            "seed {seed}"
        );
        assert_eq!(
            set.lexicographic_minimum(&budget())
                .unwrap()
                .reached()
                .as_ref(),
            points.first(),
            "seed {seed}"
        );
    }
}

#[test]
fn projection_union_and_difference() {
    for (seed, mut random) in seeds(60) {
        let (solid, solid_points) = set(&mut random, 3);
        let (flat, flat_points) = set(&mut random, 2);
        let shadow = solid.rearranged(2, |at| (at < 2).then_some(at));
        let shadow_points: Points = solid_points
            .iter()
            .map(|point| point[..2].to_vec())
            .collect();
        assert_eq!(
            points(&shadow.eliminated(&budget()).unwrap()),
            shadow_points,
            "seed {seed}"
        );
        assert_eq!(
            points(&flat.union(&shadow)),
            &flat_points | &shadow_points,
            "seed {seed}"
        );
        assert_eq!(
            points(&flat.intersection(&shadow, &budget()).unwrap()),
            &flat_points & &shadow_points,
            "seed {seed}"
        );
        assert_eq!(
            points(&flat.difference(&shadow, &budget()).unwrap()),
            &flat_points - &shadow_points,
            "seed {seed}"
        );
        let relaxed = Set::new(
            2,
            shadow
                .pieces()
                .iter()
                .filter_map(|piece| piece.relaxed(&budget()).unwrap()),
        );
        assert!(points(&relaxed).is_superset(&shadow_points), "seed {seed}");
    }
}

#[test]
fn composition_and_parametric_minimum() {
    for (seed, mut random) in seeds(60) {
        let (first, a) = set(&mut random, 2);
        let (second, b) = set(&mut random, 2);
        let first = Relation::new(1, 1, first);
        let second = Relation::new(1, 1, second);
        let joined = a
            .iter()
            .flat_map(|a| b.iter().filter(|b| b[1] == a[1]).map(|b| vec![a[0], b[0]]));
        assert_eq!(
            points(first.then(&second.inverse(), &budget()).unwrap().pairs()),
            joined.collect(),
            "seed {seed}"
        );
        let least = a.iter().filter(|point| {
            a.iter()
                .all(|other| other[0] != point[0] || other[1] >= point[1])
        });
        assert_eq!(
            points(first.lexicographic_minimum(&budget()).unwrap().pairs()),
            least.cloned().collect(),
            "seed {seed}"
        );
    }
}

#[test]
fn integer_programs() {
    for (seed, mut random) in seeds(300) {
        let mut program = IntegerProgram::new(3);
        let mut points = cube(3);
        points.retain(|point| point.iter().all(|&coordinate| coordinate >= 0));
        let limits = (0..3).map(|at| -Linear::variable(at) + REACH);
        for row in limits.chain((0..4).map(|_| expression(&mut random, 3) - 3)) {
            program.require_non_negative(&row).unwrap();
            points.retain(|point| row.evaluate(point).unwrap() >= 0);
            assert_eq!(
                program.lexicographic_minimum(&budget()).unwrap().as_ref(),
                points.first(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn limits_give_no_answer_instead_of_a_wrong_one() {
    let x = Linear::variable(0);
    let y = Linear::variable(1);
    let huge = Polyhedron::universe(1).with_non_negative(&x * i64::MAX * 2 - 1);
    assert_eq!(huge.is_empty(&budget()), Err(Unknown::Overflow));
    let thin = Polyhedron::universe(2).with_non_negative(&x * 1_000_003 - &y * 999_983);
    let thin = thin
        .with_non_negative(&y * 999_979 - &x * 1_000_033)
        .with_non_negative(&x - 1);
    assert_eq!(thin.is_empty(&Budget::new(3)), Err(Unknown::OutOfBudget));
    assert_eq!(
        Polyhedron::universe(1).minimum(&x, &budget()),
        Ok(Optimum::Unbounded)
    );
}

#[test]
fn generators_are_inside_and_span_all_points() {
    for (seed, mut random) in seeds(300) {
        // Some sides of the cube are left out, so that there are rays and lines too.
        let rows: Vec<Linear> = (0..random.usize(..7))
            .map(|_| expression(&mut random, 3))
            .collect();
        let set = rows
            .iter()
            .cloned()
            .fold(Polyhedron::universe(3), Polyhedron::with_non_negative);
        let all = set.generators(&budget()).unwrap();
        let holds_at_all = |row: &Linear| {
            all.iter().all(|generator| {
                row.evaluate(&generator.coordinates).unwrap()
                    + row.constant() * (generator.denominator - 1)
                    >= 0
            })
        };
        assert!(rows.iter().all(holds_at_all), "seed {seed}");
        for row in (0..20)
            .map(|_| expression(&mut random, 3))
            .filter(holds_at_all)
        {
            assert_eq!(set.implies(&row, &budget()), Ok(true), "seed {seed}");
        }
    }
}
