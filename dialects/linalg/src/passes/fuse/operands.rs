//! Removing the operands that a `linalg.generic` does not need, which would keep others from being
//! fused into it.

use laminir::prelude::*;
use laminir_tensor as tensor;

use super::on_tensors;
use crate::edit::{filled_with, retained};
use crate::{Generic, Outline, Structure};

patterns! {
    pub PATTERNS;
    /// Inputs that are unused, repeated or the same everywhere go.
    remove_needless_inputs;
    /// A result that nothing uses goes, with its init.
    remove_unused_results;
    /// An init that is overwritten need not be computed.
    forget_overwritten_inits;
}

/// Where the elements of an input can be had without it.
#[derive(Clone, Copy)]
enum Substitute {
    /// They are not used.
    Nothing,
    /// From the input at this earlier position.
    Input(usize),
    Everywhere(Fold),
}

fn remove_needless_inputs(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let op = on_tensors(op.id, rw)?;
    let mut rest = op.outline.clone();
    let mut substitutes = vec![None; op.inputs.len()];
    for position in (0..op.inputs.len()).rev() {
        let Some(substitute) = substitute_for(&op, position, rw) else {
            continue;
        };
        // An input may be all that gives the size of a loop.
        let mut fewer = rest.clone();
        fewer.inputs.remove(position);
        fewer.maps.remove(position);
        if fewer.is_consistent(rw) {
            rest = fewer;
            substitutes[position] = Some(substitute);
        }
    }
    let removed: Vec<usize> = (0..substitutes.len())
        .filter(|&it| substitutes[it].is_some())
        .collect();

    let types = op.argument_types(rw);
    op.remove_inputs(rw, &removed, |rw, position, earlier| {
        match substitutes[position] {
            Some(Substitute::Input(other)) => earlier[other],
            Some(Substitute::Everywhere(fold)) => rw
                .materialize(fold, types[position])
                .expect("it is a number"),
            Some(Substitute::Nothing) | None => op.inputs[position],
        }
    })
}

fn substitute_for(op: &Structure, position: usize, body: &Body) -> Option<Substitute> {
    let input = op.inputs[position];
    if !op.reads(position, body) {
        return Some(Substitute::Nothing);
    }
    if !body.type_of(input).is_tensor() {
        return Some(Substitute::Everywhere(input.into()));
    }
    let splat = body
        .constant(input)
        .and_then(Attribute::as_dense)
        .filter(|dense| dense.is_splat());
    let number = splat
        .and_then(|splat| splat.element(0))
        .filter(|element| element.ty().is_some());
    let is_number = |element: &Attribute| {
        body.context()
            .constant_op(*element, body.type_of(input).element(), None)
            .is_some()
    };
    if let Some(fold) = number
        .filter(is_number)
        .map(Fold::from)
        .or(filled_with(input, body).map(Fold::from))
    {
        return Some(Substitute::Everywhere(fold));
    }
    let is_same = |&other: &usize| {
        op.inputs[other] == input && op.maps[other] == op.maps[position] && op.reads(other, body)
    };
    (0..position).find(is_same).map(Substitute::Input)
}

fn remove_unused_results(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let results = op.results.clone();
    require(results.len() > 1)?;
    let op = on_tensors(op.id, rw)?;
    let inputs = op.inputs.len();
    let is_needed = |init: usize| !rw.is_unused(results[init]) || op.reads(inputs + init, rw);
    let is_kept: Vec<bool> = (0..results.len()).map(is_needed).collect();
    require(is_kept.contains(&false) && is_kept.contains(&true))?;

    let is_operand_kept = [vec![true; inputs], is_kept.clone()].concat();
    let outline = Outline {
        inits: retained(&op.inits, &is_kept),
        maps: retained(&op.maps, &is_operand_kept),
        ..op.outline.clone()
    };
    require(outline.is_consistent(rw))?;

    op.retain_yielded(rw, &is_kept);
    let new = op.move_to_generic(rw, &outline, |_, kept| {
        let mut next = kept.iter().copied();
        let argument =
            |&is_kept: &bool| if is_kept { next.next() } else { None }.unwrap_or(kept[0]);
        is_operand_kept.iter().map(argument).collect()
    });
    for (old, new) in retained(&results, &is_kept)
        .into_iter()
        .zip(rw.results(new).to_vec())
    {
        rw.replace_uses(old, new);
    }
    rw.erase(op.op)
}

fn forget_overwritten_inits(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let op = on_tensors(op.id, rw)?;
    let (number, &init) = op.inits.iter().enumerate().find(|&(number, &init)| {
        let is_computed = rw
            .defining_op(init)
            .is_some_and(|it| Structure::of(it, rw).is_some());
        is_computed && op.overwrites(number, rw)
    })?;

    // Its sizes are those of the init that it was computed from.
    let origin = std::iter::successors(Some(init), |&it| tensor::tied_init(it, rw))
        .take(MAX_CHAIN)
        .last()?;
    let ty = rw.type_of(init);
    let empty = if rw.producer::<tensor::Empty>(origin).is_some() {
        origin
    } else {
        let sizes = tensor::sizes_of(rw, origin);
        let sizes = tensor::dynamic_sizes(rw, &sizes, ty.shape()?);
        rw.value(tensor::Empty::new(&sizes, ty))
    };
    rw.set_operand(op.op, op.inputs.len() + number, empty)
}

/// How far the inits of inits are followed.
const MAX_CHAIN: usize = 16;
