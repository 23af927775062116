//! The simplifier and the gates, against plain arithmetic on random expressions.

use fastrand::Rng;
use laminir_number::Int;
use laminir_terms::{Answer, Function, Solver, Term, Terms};

/// A term, and the value that it should have.
type Valued<'t> = (Term<'t>, Int);

fn combine<'t>(random: &mut Rng, (a, x): &Valued<'t>, (b, y): &Valued<'t>) -> Valued<'t> {
    let a = *a;
    let b = *b;
    let width = x.width();
    let test = |term: Term<'t>, holds| (term.sext(width), Int::from_bool(holds).sext(width));
    let short = random.u32(1..=width);
    let long = width + short;
    match random.u8(..20) {
        0 | 1 => (a + b, x.add(y)),
        2 => (a - b, x.sub(y)),
        3 | 4 => (a * b, x.mul(y)),
        5 => (a & b, x.and(y)),
        6 => (a | !b, x.or(&y.not())),
        7 => (a ^ b, x.xor(y)),
        8 => (a.udiv(b), x.udiv(y).unwrap_or(Int::all_ones(width))),
        9 => (a.urem(b), x.urem(y).unwrap_or(x.clone())),
        10 => (a.shl(b), x.shl(y).unwrap_or(Int::zero(width))),
        11 => (a.lshr(b), x.lshr(y).unwrap_or(Int::zero(width))),
        12 => (
            a.ashr(b),
            x.ashr(y)
                .unwrap_or(Int::new(width, -i64::from(x.is_negative()))),
        ),
        13 => test(a.equals(b), x == y),
        14 => test(a.slt(b), x.cmp_signed(y).is_lt()),
        15 => (a.ult(b).select(a, b), x.umin(y)),
        16 => (a.zext(short).sext(width), x.zext(short).sext(width)),
        17 => (a.smul_high(b), x.smul_high(y)),
        18 => ((a.sext(long) * b.zext(long)).zext(width), x.mul(y)),
        _ => (a.concat(b).extract(width, width), x.clone()),
    }
}

#[test]
fn the_solver_agrees_with_arithmetic() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let width = [1, 2, 3, 5, 8, 13][random.usize(..6)];
        let terms = Terms::default();
        let mut pool: Vec<Valued> = Vec::new();
        let mut is_at_point = terms.truth(true);
        for _ in 0..3 {
            let variable = terms.variable("x", width);
            let value = Int::new(width, random.i64(..) >> random.u32(..64));
            // In this form it is not substituted, so the gates have the work.
            let known = terms.constant(value.clone());
            is_at_point &= !(variable.ult(known) | known.ult(variable));
            pool.push((variable, value));
            let constant = Int::new(width, random.i64(-2..5));
            pool.push((terms.constant(constant.clone()), constant));
        }
        for _ in 0..8 {
            let [first, second] = [
                pool.len() - 1 - random.usize(..4),
                random.usize(..pool.len()),
            ];
            let [first, second] = if random.bool() {
                [first, second]
            } else {
                [second, first]
            };
            pool.push(combine(random, &pool[first], &pool[second]));
        }

        let (term, value) = pool.pop().unwrap();
        let is_right = term.equals(terms.constant(value));
        let solve = |condition| Solver::default().solve(is_at_point & condition);
        assert!(matches!(solve(!is_right), Answer::Never), "seed {seed}");
        assert!(matches!(solve(is_right), Answer::Example(_)), "seed {seed}");
    }
}

#[test]
fn a_function_has_one_value_for_equal_arguments() {
    let terms = Terms::default();
    let [x, y] = ["x", "y"].map(|name| terms.variable(name, 32));
    let table = Function::unknown("table");
    let differ = !terms
        .apply(&table, &[x], 8)
        .equals(terms.apply(&table, &[y], 8));
    assert!(matches!(
        Solver::default().solve(differ & (x ^ y).is_zero()),
        Answer::Never
    ));
    assert!(
        matches!(Solver::default().solve(differ), Answer::Example(model) if model.holds(differ))
    );
}

#[test]
fn a_guess_at_a_computed_function_is_no_example() {
    let terms = Terms::default();
    let double = Function::computed("double", |arguments| arguments[0].add(&arguments[0]));
    let is_odd = |width| {
        terms
            .apply(&double, &[terms.variable("x", width)], width)
            .bit(0)
    };
    assert!(matches!(Solver::default().solve(is_odd(8)), Answer::Never));
    assert!(
        matches!(Solver::default().solve(is_odd(64)), Answer::Unknown(reason) if reason.contains("double"))
    );
}

#[test]
fn a_hard_condition_ends_with_its_time() {
    let terms = Terms::default();
    let [a, b] = ["a", "b"].map(|name| terms.variable(name, 64));
    let mut solver = Solver::default();
    solver.time = std::time::Duration::from_millis(100);
    let is_wrong = !b.is_zero() & a.ult(a.udiv(b) * b);
    assert!(
        matches!(solver.solve(is_wrong), Answer::Unknown(reason) if reason.contains("ran out"))
    );
}

#[test]
fn a_remainder_is_what_its_quotient_leaves() {
    let terms = Terms::default();
    let [a, b] = ["a", "b"].map(|name| terms.variable(name, 64));
    let never = |condition| matches!(Solver::default().solve(condition), Answer::Never);
    assert!(never(!(a.udiv(b) * b + a.urem(b)).equals(a)));
    assert!(never(!(a.sdiv(b) * b + a.srem(b)).equals(a)));
    assert!(!never(!(a.sdiv(b) * b + a.urem(b)).equals(a)));
}
