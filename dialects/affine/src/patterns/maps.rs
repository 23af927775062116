//! `affine.apply`, `affine.min` and `affine.max`.

use laminir::prelude::*;

use crate::applied::{Applied, Inputs};
use crate::simplify::{Choice, MAX_SIZE, simplified, simplified_choice, without_unused};
use crate::{Apply, Max, Min};

patterns! {
    pub PATTERNS;
    /// The map takes in constants and other `affine.apply`s.
    simplify_apply;
    /// The map takes in constants, `affine.apply`s and other minima, and drops what cannot be
    /// least.
    simplify_min;
    /// The map takes in constants, `affine.apply`s and other maxima, and drops what cannot be
    /// greatest.
    simplify_max;
    /// The least of one expression is that.
    min_of_one: Min(map, operands) if map.results().len() == 1 => Apply(map, &operands);
    /// The greatest of one expression is that.
    max_of_one: Max(map, operands) if map.results().len() == 1 => Apply(map, &operands);
}

pub(super) fn simplify_apply(op: &View<Apply>, rw: &mut Rewriter) -> Option<()> {
    let Applied { map, operands } = simplified(rw, op.id, op.map, &op.operands);
    rw.update(
        op,
        rw.copy_of(op)
            .with(Apply::MAP, &map)
            .with(Apply::OPERANDS, &operands),
    )
}

pub(super) fn simplify_min(op: &View<Min>, rw: &mut Rewriter) -> Option<()> {
    let inner = |value| {
        rw.producer::<Min>(value)
            .map(|inner| (inner.map, inner.into_fields().operands))
    };
    let Applied { map, operands } = merged(
        simplified_choice(rw, op.id, op.map, &op.operands, Choice::Least),
        inner,
    );
    rw.update(
        op,
        rw.copy_of(op)
            .with(Min::MAP, &map)
            .with(Min::OPERANDS, &operands),
    )
}

pub(super) fn simplify_max(op: &View<Max>, rw: &mut Rewriter) -> Option<()> {
    let inner = |value| {
        rw.producer::<Max>(value)
            .map(|inner| (inner.map, inner.into_fields().operands))
    };
    let Applied { map, operands } = merged(
        simplified_choice(rw, op.id, op.map, &op.operands, Choice::Greatest),
        inner,
    );
    rw.update(
        op,
        rw.copy_of(op)
            .with(Max::MAP, &map)
            .with(Max::OPERANDS, &operands),
    )
}

/// `min(a, min(b, c))` is `min(a, b, c)`. `inner` gives the map and operands of a nested choice.
fn merged(
    outer: Applied,
    inner: impl Fn(Value) -> Option<(&'static AffineMap, Vec<Value>)>,
) -> Applied {
    let mut inputs = Inputs::default();
    let imported = inputs.import(&outer.map, &outer.operands);
    let mut results = Vec::new();
    let mut nested = Vec::new();
    for (old, new) in outer.map.results().iter().zip(imported) {
        let choice = outer
            .map
            .input_position(old)
            .and_then(|position| inner(outer.operands[position]));
        match choice.filter(|(map, _)| size(&outer.map) + size(map) <= MAX_SIZE) {
            Some((map, operands)) => nested.extend(inputs.import(map, &operands)),
            None => results.push(new),
        }
    }
    let Applied { map, operands } = inputs.finish([results, nested].concat());
    without_unused(sorted(map), operands)
}

fn size(map: &AffineMap) -> usize {
    map.results()
        .iter()
        .take(MAX_SIZE + 1)
        .map(AffineExpr::size)
        .sum()
}

/// Orders linear results by their coefficients, so that equal choices are spelt alike.
fn sorted(map: AffineMap) -> AffineMap {
    let form = |result: &AffineExpr| {
        Some((
            result.linear_form(map.num_dims(), map.num_symbols())?,
            result.clone(),
        ))
    };
    let forms = (size(&map) <= MAX_SIZE)
        .then(|| map.results().iter().map(form).collect::<Option<Vec<_>>>());
    let Some(mut forms) = forms.flatten() else {
        return map;
    };
    forms.sort_by(|a, b| a.0.cmp(&b.0));
    AffineMap::new(
        map.num_dims(),
        map.num_symbols(),
        forms.into_iter().map(|(_, result)| result),
    )
}
