//! The canonical form of an applied map, which every op with a map shares.
//!
//! Each call takes one step towards it, looking only at the definitions of the operands themselves;
//! the greedy driver repeats that. So nothing recurses along a chain of definitions.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp, Bounds, MAX_NESTING};
use num_integer::Integer;

use crate::applied::{Applied, Inputs, inputs, substitute};
use crate::ranges::Ranges;
use crate::roles::{Role, Roles};
use crate::{Apply, DelinearizeIndex, Radix};

/// No expression grows past this many nodes. Composing `n` maps could otherwise give `2^n`.
pub(crate) const MAX_SIZE: usize = 256;

/// A simpler equal of `map` at `operands`, which belong to `user`, or else a copy.
///
/// A divisor that turns out not to be positive stays an operand. The code may never run, and with
/// such a constant in a map it could not be lowered.
pub(crate) fn simplified(body: &Body, user: Op, map: &AffineMap, operands: &[Value]) -> Applied {
    let has_bad_divisor = |map: &AffineMap| {
        let divisors = map.results().iter().flat_map(crate::ops::divisors);
        divisors
            .filter_map(AffineExpr::as_constant)
            .any(|divisor| divisor <= 0)
    };
    let simpler = simplify_once(body, user, map, operands);
    if has_bad_divisor(&simpler.map) && !has_bad_divisor(map) {
        return Applied {
            map: map.clone(),
            operands: operands.to_vec(),
        };
    }
    simpler
}

fn simplify_once(body: &Body, user: Op, map: &AffineMap, operands: &[Value]) -> Applied {
    let composed = rebind(body, user, map, operands, true)
        .or_else(|| rebind(body, user, map, operands, false));
    let Applied { map, operands } = composed.unwrap_or_else(|| Applied {
        map: map.clone(),
        operands: operands.to_vec(),
    });
    let ranges = std::cell::LazyCell::new(|| Ranges::of(body, &operands, map.num_dims()));
    let results = map.results().iter().map(|result| {
        let result = collect_terms(result, &map);
        if crate::ops::divisors(&result).is_empty() {
            result
        } else {
            narrow(&result, &ranges)
        }
    });
    let applied = without_unused(
        AffineMap::new(map.num_dims(), map.num_symbols(), results),
        operands.clone(),
    );
    let last_digits = applied
        .operands
        .iter()
        .take(MAX_SIZE)
        .filter_map(|&operand| {
            body.defining_op(operand).filter(|&op| {
                body.results(op).last() == Some(&operand) && body.results(op).len() <= MAX_SIZE
            })
        });
    let mut splits = last_digits.filter_map(|op| body.cast::<DelinearizeIndex>(op));
    splits
        .find_map(|split| rejoin_digits(body, user, &applied, &split))
        .unwrap_or(applied)
}

/// Puts constants into the map, merges equal operands, and makes symbols of those that can be. With
/// `compose`, results of `affine.apply` give way to their expressions. `None` if that is no affine
/// map.
fn rebind(
    body: &Body,
    user: Op,
    map: &AffineMap,
    operands: &[Value],
    compose: bool,
) -> Option<Applied> {
    let producer = |value| body.producer::<Apply>(value).filter(|_| compose);
    let is_symbol = |value, was_symbol| match Roles::nearby(body, user, value) {
        Some(Role::Symbol) => true,
        Some(Role::Dim) => false,
        Some(Role::Opaque) | None => was_symbol,
    };
    let mut new = Inputs::default();
    let mut leaf = |value, was_symbol| match body.constant_int(value) {
        Some(constant) => AffineExpr::constant(constant),
        None => new.leaf(value, is_symbol(value, was_symbol)),
    };
    // Inputs keep their order, and newcomers follow them.
    for (value, _) in
        inputs(map, operands).filter(|&(value, is_symbol)| is_symbol && producer(value).is_none())
    {
        leaf(value, true);
    }
    let kept: Vec<_> = inputs(map, operands)
        .map(|(value, is_symbol)| producer(value).ok_or_else(|| leaf(value, is_symbol)))
        .collect();
    let replacements = kept.into_iter().zip(inputs(map, operands)).map(
        |(producer, (_, was_symbol))| match producer {
            Err(leaf) => leaf,
            Ok(inner) => {
                let leaves = inputs(inner.map, &inner.operands)
                    .map(|(value, is_symbol)| leaf(value, is_symbol || was_symbol));
                substitute(inner.map, &leaves.collect::<Vec<_>>()).remove(0)
            }
        },
    );
    let results = substitute(map, &replacements.collect::<Vec<_>>());
    let fits = |(new, old): (&AffineExpr, &AffineExpr)| {
        new.size() <= old.size().max(MAX_SIZE) && is_affine(new)
    };
    results
        .iter()
        .zip(map.results())
        .all(fits)
        .then(|| new.finish(results))
}

/// Whether no dimension is in a divisor, or is multiplied by another.
pub(crate) fn is_affine(expr: &AffineExpr) -> bool {
    match expr.kind() {
        AffineExprKind::Binary(op, lhs, rhs) if !expr.is_pure_affine() => {
            let is_linear = op == AffineOp::Add
                || rhs.is_symbolic_or_constant()
                || op == AffineOp::Mul && lhs.is_symbolic_or_constant();
            is_linear && is_affine(lhs) && is_affine(rhs)
        }
        _ => true,
    }
}

/// [`AffineExpr::simplify`], where that is sure not to lead in a circle.
fn collect_terms(expr: &AffineExpr, map: &AffineMap) -> AffineExpr {
    if expr.depth() == 1 {
        return expr.clone();
    }
    let simplify = |expr: &AffineExpr| expr.simplify(map.num_dims(), map.num_symbols());
    let new = simplify(expr);
    let is_better =
        new == *expr || new.size() < expr.size() || new.size() <= MAX_SIZE && simplify(&new) == new;
    if is_better && new.depth() <= MAX_NESTING {
        new
    } else {
        expr.clone()
    }
}

/// Drops the divisions and remainders whose outcome the ranges of the inputs decide.
fn narrow(expr: &AffineExpr, ranges: &Ranges) -> AffineExpr {
    let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else {
        return expr.clone();
    };
    let lhs = narrow(lhs, ranges);
    let rhs = narrow(rhs, ranges);
    let divisor = rhs
        .as_constant()
        .filter(|&by| by > 0 && !matches!(op, AffineOp::Add | AffineOp::Mul));
    divisor
        .and_then(|by| narrow_division(op, &lhs, by, ranges))
        .unwrap_or_else(|| AffineExpr::binary(op, lhs, rhs))
}

fn narrow_division(
    op: AffineOp,
    dividend: &AffineExpr,
    by: i64,
    ranges: &Ranges,
) -> Option<AffineExpr> {
    let rounding = if op == AffineOp::Mod {
        AffineOp::FloorDiv
    } else {
        op
    };
    let Bounds { lower, upper } = ranges.bounds(dividend);
    let quotient = |end: Option<i64>| rounding.evaluate(end?, by);
    if let Some(quotient) = quotient(lower).filter(|&least| Some(least) == quotient(upper)) {
        return Some(if op == AffineOp::Mod {
            dividend + quotient.checked_mul(-by)?
        } else {
            quotient.into()
        });
    }
    if op == AffineOp::Mod && ranges.divisor(dividend) % by == 0 {
        return Some(0.into());
    }
    // The start of a tile, and an offset in it.
    let (left, right) = dividend.as_binary(AffineOp::Add)?;
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(start, offset)| {
            let size = ranges.divisor(start);
            let Bounds { lower, upper } = ranges.bounds(offset);
            match op {
                AffineOp::Mod => (size % by == 0).then(|| offset % by),
                AffineOp::FloorDiv => {
                    (lower? >= 0 && upper? < size.gcd(&by)).then(|| start.floor_div(by))
                }
                _ => None,
            }
        })
}

/// `applied` with the index that `split` takes in the place of its digits, if the results use those
/// only to put that index together again.
fn rejoin_digits(
    body: &Body,
    user: Op,
    applied: &Applied,
    split: &DelinearizeIndex,
) -> Option<Applied> {
    let (&last, others) = split.digits.split_last()?;
    let mut new = Inputs::default();
    let mut leaves: Vec<_> = inputs(&applied.map, &applied.operands)
        .map(|(value, is_symbol)| new.leaf(value, is_symbol))
        .collect();
    let position = |digit| {
        applied
            .operands
            .iter()
            .position(|&operand| operand == digit)
    };
    // The last digit is the index less all the others, times their strides. Those must then cancel.
    let mut rest = new.leaf(
        split.index,
        Roles::nearby(body, user, split.index)? == Role::Symbol,
    );
    let mut stride = 1i64;
    for (&digit, &radix) in others.iter().rev().zip(split.radices().iter().rev()) {
        let Radix::Static(radix) = radix else {
            return None;
        };
        stride = stride.checked_mul(radix)?;
        rest = rest - &leaves[position(digit)?] * stride;
    }
    leaves[position(last)?] = rest;
    let Applied { map, operands } = new.finish(substitute(&applied.map, &leaves));
    let joined = without_unused(map.simplify(), operands);
    let fits = |result: &AffineExpr| result.size() <= MAX_SIZE && is_affine(result);
    let is_rid_of_digits = joined
        .operands
        .iter()
        .all(|operand| !split.digits.contains(operand));
    (is_rid_of_digits && joined.map.results().iter().all(fits)).then_some(joined)
}

/// `map` at `operands`, without the inputs that no result uses.
pub(crate) fn without_unused(map: AffineMap, operands: Vec<Value>) -> Applied {
    let mut is_used = vec![false; operands.len()];
    for result in map.results() {
        result.walk(|part| {
            if let Some(position) = map.input_position(part) {
                is_used[position] = true;
            }
        });
    }
    if !is_used.contains(&false) {
        return Applied { map, operands };
    }
    let mut new = Inputs::default();
    let leaf = |((value, is_symbol), is_used)| {
        if is_used {
            new.leaf(value, is_symbol)
        } else {
            0.into()
        }
    };
    let leaves: Vec<_> = inputs(&map, &operands).zip(is_used).map(leaf).collect();
    new.finish(substitute(&map, &leaves))
}

/// Which of several results counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    Least,
    Greatest,
}

/// As [`simplified`], and without the results that can never be chosen over another.
pub(crate) fn simplified_choice(
    body: &Body,
    user: Op,
    map: &AffineMap,
    operands: &[Value],
    choice: Choice,
) -> Applied {
    let applied @ Applied { map, operands } = &simplified(body, user, map, operands);
    if map.results().len() == 1 {
        return applied.clone();
    }
    let results = contenders(
        map.results(),
        &Ranges::of(body, operands, map.num_dims()),
        choice,
    );
    without_unused(
        AffineMap::new(map.num_dims(), map.num_symbols(), results),
        operands.clone(),
    )
}

/// Those of `results` that could be the only one to be chosen. At least one stays.
pub(crate) fn contenders(
    results: &[AffineExpr],
    ranges: &Ranges,
    choice: Choice,
) -> Vec<AffineExpr> {
    // In terms of cost, the least is chosen.
    let cost = |value: i64| {
        if choice == Choice::Least {
            value
        } else {
            !value
        }
    };
    let costs = |expr| {
        let Bounds { lower, upper } = ranges.bounds(expr);
        let (best, worst) = if choice == Choice::Least {
            (lower, upper)
        } else {
            (upper, lower)
        };
        (best.map(cost), worst.map(cost))
    };
    // Of results that differ by a constant, only one matters.
    let mut best_offsets = HashMap::default();
    for (base, offset) in results.iter().map(split_offset) {
        let best = best_offsets.entry(base).or_insert(offset);
        *best = std::cmp::min_by_key(*best, offset, |&offset| cost(offset));
    }
    let mut kept: Vec<&AffineExpr> = results.iter().collect();
    kept.retain(|result| {
        let (base, offset) = split_offset(result);
        best_offsets.get(&base) == Some(&offset) && best_offsets.remove(&base).is_some()
    });
    let safest = kept
        .iter()
        .filter_map(|&result| Some((costs(result).1?, result)))
        .min_by_key(|&(worst, _)| worst);
    if let Some((worst, safest)) = safest {
        kept.retain(|&result| result == safest || costs(result).0.is_none_or(|best| best < worst));
    }
    kept.into_iter().cloned().collect()
}

/// `expr` as something that may be missing, plus a constant.
fn split_offset(expr: &AffineExpr) -> (Option<&AffineExpr>, i64) {
    match (
        expr.as_constant(),
        expr.as_binary_with_constant(AffineOp::Add),
    ) {
        (Some(constant), _) => (None, constant),
        (_, Some((base, offset))) => (Some(base), offset),
        _ => (Some(expr), 0),
    }
}
