//! Ops that access a memref at affine subscripts.

use laminir::interpreter::{MemRef, Place, Subscript};
use laminir::prelude::*;

use super::Formula;
use crate::{Access, DmaStart, DmaWait, Load, Prefetch, Store, VectorLoad, VectorStore};

fn place(access: Access, d: &mut Decoder) -> Place<Formula> {
    Place::new(
        access.memref,
        Formula::of_map(access.map, access.operands, d),
        d,
    )
}

/// The positions of a block of `shape`, which spans the last dimensions from `place` on.
fn block<'m>(
    place: &Place<Formula>,
    shape: &[i64],
    m: &'m Machine,
) -> Result<(&'m MemRef, Vec<i64>), Fault> {
    let (memref, start) = place.find(m)?;
    let count = shape
        .iter()
        .fold(1i64, |count, &size| count.saturating_mul(size));
    m.check_room((count as usize).saturating_mul(size_of::<Datum>()))?;
    let Some(outer) = place.subscripts().len().checked_sub(shape.len()) else {
        return Ok((
            memref,
            (0..count).map(|lane| start.wrapping_add(lane)).collect(),
        ));
    };
    let extents = std::iter::repeat_n(&1, outer).chain(shape);
    let last =
        |(subscript, extent): (&Formula, &i64)| Ok(subscript.evaluate(m)?.wrapping_add(extent - 1));
    memref.position(place.subscripts().iter().zip(extents).map(last))?;
    Ok((
        memref,
        memref
            .view(start, shape, &memref.strides()[outer..])
            .positions()
            .collect(),
    ))
}

impl Semantics for Load {
    fn decode(&self, d: &mut Decoder) -> Step {
        place(self.access(), d).load_step(d.slot(self.result))
    }
}

impl Semantics for Store {
    fn decode(&self, d: &mut Decoder) -> Step {
        place(self.access(), d).store_step(d.slot(self.value))
    }
}

impl Semantics for VectorLoad {
    fn decode(&self, d: &mut Decoder) -> Step {
        let place = place(self.access(), d);
        let shape = d.type_of(self.result).shape().unwrap_or_default();
        Step::set(d.slot(self.result), move |m| {
            let (memref, positions) = block(&place, shape, m)?;
            positions
                .into_iter()
                .map(|position| memref.load(position, place.element()))
                .collect::<Result<Datum, _>>()
        })
    }
}

impl Semantics for VectorStore {
    fn decode(&self, d: &mut Decoder) -> Step {
        let place = place(self.access(), d);
        let value = d.slot(self.value);
        let shape = d.type_of(self.value).shape().unwrap_or_default();
        Step::new(move |m| {
            let (memref, positions) = block(&place, shape, m)?;
            positions
                .into_iter()
                .enumerate()
                .try_for_each(|(lane, position)| {
                    memref.store(position, place.element(), &m.get(value).lane(lane))
                })
        })
    }
}

impl Semantics for DmaStart {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ([source, target, _], amounts) = self.parts(d.op(), d).expect("the op is verified");
        let types = [source, target].map(|end| d.type_of(end.memref));
        let source = place(source, d);
        let target = place(target, d);
        let amounts = d.slots(amounts);
        Step::new(move |m| {
            let amounts = m.indices(&amounts).collect::<Result<Vec<_>, _>>()?;
            laminir_memref::run_transfer([source.find(m)?, target.find(m)?], types, &amounts)
        })
    }
}

impl Semantics for DmaWait {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}

impl Semantics for Prefetch {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}
