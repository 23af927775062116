//! The ops of `vector` that read and write buffers and tensors.

use laminir::prelude::*;
use laminir_terms::Term;
use laminir_vector::{Load, MaskedLoad, MaskedStore, Store, Transfer, TransferRead, TransferWrite};

use super::vector::listed;
use crate::symbolic::{Array, Encoded, Execution, Lane, Symbolic, known_sizes, positions};

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Load, dyn Symbolic>()
        .attach::<Store, dyn Symbolic>()
        .attach::<MaskedLoad, dyn Symbolic>()
        .attach::<MaskedStore, dyn Symbolic>()
        .attach::<TransferRead, dyn Symbolic>()
        .attach::<TransferWrite, dyn Symbolic>()
}

/// The subscripts of each lane of a vector of type `ty` that starts at `indices`.
fn subscripts<'t>(
    e: &mut Execution<'_, 't>,
    indices: &[Value],
    ty: Type,
) -> Encoded<Vec<Vec<Term<'t>>>> {
    let first = e.indices(indices)?;
    let shape = known_sizes(&e.known_indices(ty.shape().unwrap_or_default()));
    let shape = shape
        .filter(|it| it.len() <= first.len())
        .ok_or_else(|| e.obstacle("has too many lanes or dimensions"))?;
    let moved = |position: &Vec<i64>| {
        let distances = vec![0; first.len() - shape.len()]
            .into_iter()
            .chain(position.iter().copied());
        first
            .iter()
            .zip(distances)
            .map(|(&index, distance)| index + e.index(distance))
            .collect()
    };
    Ok(positions(&shape).iter().map(moved).collect())
}

const RUNS_ON: &str = "may pass the end of a row";

impl Symbolic for Load {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.result);
        let view = e.memref(self.base)?;
        let mut lanes = Vec::new();
        for at in subscripts(e, &self.indices, ty)? {
            let is_inside = view.contains(&at);
            e.give_up_if(!is_inside & e.terms().truth(at.len() > 1), RUNS_ON);
            lanes.push(
                e.under(is_inside, |e| e.load(&view, ty.element(), &at))?
                    .poison_if(!is_inside),
            );
        }
        e.set_result(Array::listed(ty.shape().unwrap_or_default(), lanes))
    }
}

impl Symbolic for Store {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.value);
        let view = e.memref(self.base)?;
        for (at, lane) in subscripts(e, &self.indices, ty)?
            .into_iter()
            .zip(listed(e, self.value)?)
        {
            e.give_up_if(!view.contains(&at) & e.terms().truth(at.len() > 1), RUNS_ON);
            e.store(&view, ty.element(), &at, lane)?;
        }
        Ok(())
    }
}

/// Whether `lane` of a mask is set.
fn is_set<'t>(e: &mut Execution<'_, 't>, lane: Lane<'t>) -> Term<'t> {
    e.give_up_if(lane.is_poison, "may get a mask with poison");
    lane.bits
}

impl Symbolic for MaskedLoad {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.result);
        let view = e.memref(self.base)?;
        let mask = listed(e, self.mask)?;
        let mut lanes = listed(e, self.passthru)?;
        for (number, at) in subscripts(e, &self.indices, ty)?.iter().enumerate() {
            let is_read = is_set(e, mask[number]);
            e.give_up_if(
                is_read & !view.contains(at) & e.terms().truth(at.len() > 1),
                RUNS_ON,
            );
            let lane = e.under(is_read, |e| e.load(&view, ty.element(), at))?;
            lanes[number] = lane.or_else(is_read, lanes[number]);
        }
        e.set_result(Array::listed(ty.shape().unwrap_or_default(), lanes))
    }
}

impl Symbolic for MaskedStore {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.value);
        let view = e.memref(self.base)?;
        let mask = listed(e, self.mask)?;
        let lanes = listed(e, self.value)?;
        for (number, at) in subscripts(e, &self.indices, ty)?.iter().enumerate() {
            let is_written = is_set(e, mask[number]);
            e.give_up_if(
                is_written & !view.contains(at) & e.terms().truth(at.len() > 1),
                RUNS_ON,
            );
            e.under(is_written, |e| {
                e.store(&view, ty.element(), at, lanes[number])
            })?;
        }
        Ok(())
    }
}

/// For each lane of `transfer`, whether it is moved, and its subscripts in a base of these `sizes`.
fn places<'t>(
    e: &mut Execution<'_, 't>,
    transfer: Transfer,
    sizes: &[Term<'t>],
) -> Encoded<Vec<(Term<'t>, Vec<Term<'t>>)>> {
    let ty = e.type_of(transfer.vector);
    let shape = known_sizes(&e.known_indices(ty.shape().unwrap_or_default()));
    let shape = shape
        .filter(|_| e.type_of(transfer.base).element() == ty.element())
        .ok_or_else(|| e.obstacle("has too many lanes, or lanes that are not elements"))?;
    let first = e.indices(transfer.indices)?;
    let mask = transfer.mask.map(|it| e.array(it)).transpose()?;
    // A mask has the dimensions that are no broadcasts, in the order of the base.
    let axes = transfer.axes().into_iter().enumerate();
    let mut axes: Vec<(usize, usize)> = axes
        .filter_map(|(dimension, axis)| Some((axis?, dimension)))
        .collect();
    axes.sort_unstable();

    let mut places = Vec::new();
    for position in positions(&shape) {
        let mut is_moved = e.terms().truth(true);
        let mut at = first.clone();
        for &(axis, dimension) in &axes {
            at[axis] = at[axis] + e.index(position[dimension]);
            is_moved &= at[axis].ult(sizes[axis]) | e.terms().truth(transfer.in_bounds[dimension]);
        }
        if let Some(mask) = &mask {
            let in_mask: Vec<Term> = axes.iter().map(|it| e.index(position[it.1])).collect();
            is_moved &= is_set(e, mask.at(&in_mask));
        }
        places.push((is_moved, at));
    }
    Ok(places)
}

impl Symbolic for TransferRead {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.result);
        let padding = e.lane(self.padding)?;
        let mut lanes = Vec::new();
        if e.type_of(self.base).is_memref() {
            let view = e.memref(self.base)?;
            for (is_read, at) in places(e, self.transfer(), &view.sizes)? {
                let lane = e.under(is_read, |e| e.load(&view, ty.element(), &at))?;
                lanes.push(lane.or_else(is_read, padding));
            }
        } else {
            let tensor = e.array(self.base)?;
            for (is_read, at) in places(e, self.transfer(), &tensor.sizes)? {
                e.undefined_if(is_read & !tensor.contains(&at));
                lanes.push(tensor.at(&at).or_else(is_read, padding));
            }
        }
        e.set_result(Array::listed(ty.shape().unwrap_or_default(), lanes))
    }
}

impl Symbolic for TransferWrite {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let terms = e.terms();
        let element = e.type_of(self.value).element();
        let lanes = listed(e, self.value)?;
        if e.type_of(self.base).is_memref() {
            let view = e.memref(self.base)?;
            for ((is_written, at), lane) in places(e, self.transfer(), &view.sizes)?
                .into_iter()
                .zip(lanes)
            {
                e.under(is_written, |e| e.store(&view, element, &at, lane))?;
            }
            return Ok(());
        }

        let tensor = e.array(self.base)?;
        let places = places(e, self.transfer(), &tensor.sizes)?;
        e.undefined_if(
            terms.any(
                places
                    .iter()
                    .map(|(is_written, at)| *is_written & !tensor.contains(at)),
            ),
        );
        e.set_result(Array::new(terms, tensor.sizes.clone(), move |wanted| {
            let mut content = tensor.at(wanted);
            for ((is_written, at), lane) in places.iter().zip(&lanes) {
                let is_there = terms.all(at.iter().zip(wanted).map(|(a, &b)| a.equals(b)));
                content = lane.or_else(*is_written & is_there, content);
            }
            content
        }))
    }
}
