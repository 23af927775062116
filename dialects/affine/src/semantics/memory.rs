//! Ops that access a memref at affine subscripts.

use laminir::interpreter::{Element, MemRef};
use laminir::prelude::*;

use super::Formula;
use crate::{Access, DmaStart, DmaWait, Load, Prefetch, Store, VectorLoad, VectorStore};

/// A decoded [`Access`].
struct Place {
    memref: Slot,
    subscripts: Vec<Formula>,
    element: Element,
}

impl Place {
    fn new(access: Access, d: &mut Decoder) -> Self {
        let subscripts = Formula::of_map(access.map, access.operands, d);
        Self { memref: d.slot(access.memref), subscripts, element: d.element(access.memref) }
    }

    #[inline]
    fn find<'m>(&self, m: &'m Machine) -> Result<(&'m MemRef, i64), Fault> {
        let memref = m.memref(self.memref)?;
        Ok((memref, memref.position(self.subscripts.iter().map(|subscript| subscript.evaluate(m)))?))
    }

    /// The positions of a block of `shape`, which spans the last dimensions from here on.
    fn block<'m>(&self, shape: &[i64], m: &'m Machine) -> Result<(&'m MemRef, Vec<i64>), Fault> {
        let (memref, start) = self.find(m)?;
        let count = shape.iter().fold(1i64, |count, &size| count.saturating_mul(size));
        m.check_room((count as usize).saturating_mul(size_of::<Datum>()))?;
        let Some(outer) = self.subscripts.len().checked_sub(shape.len()) else {
            return Ok((memref, (0..count).map(|lane| start.wrapping_add(lane)).collect()));
        };
        let extents = std::iter::repeat_n(&1, outer).chain(shape);
        let last =
            |(subscript, extent): (&Formula, &i64)| Ok(subscript.evaluate(m)?.wrapping_add(extent - 1));
        memref.position(self.subscripts.iter().zip(extents).map(last))?;
        Ok((memref, memref.view(start, shape, &memref.strides()[outer..]).positions().collect()))
    }
}

impl Semantics for Load {
    fn decode(&self, d: &mut Decoder) -> Step {
        let place = Place::new(self.access(), d);
        Step::set(d.slot(self.result), move |m| {
            place.find(m).and_then(|(memref, position)| memref.load(position, &place.element))
        })
    }
}

impl Semantics for Store {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (place, value) = (Place::new(self.access(), d), d.slot(self.value));
        Step::new(move |m| {
            place.find(m).and_then(|(memref, position)| memref.store(position, &place.element, m.get(value)))
        })
    }
}

impl Semantics for VectorLoad {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (place, shape) =
            (Place::new(self.access(), d), d.type_of(self.result).shape().unwrap_or_default());
        Step::set(d.slot(self.result), move |m| {
            let (memref, positions) = place.block(shape, m)?;
            positions
                .into_iter()
                .map(|position| memref.load(position, &place.element))
                .collect::<Result<_, _>>()
                .map(Datum::Lanes)
        })
    }
}

impl Semantics for VectorStore {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (place, value) = (Place::new(self.access(), d), d.slot(self.value));
        let shape = d.type_of(self.value).shape().unwrap_or_default();
        Step::new(move |m| {
            let (memref, positions) = place.block(shape, m)?;
            positions.into_iter().enumerate().try_for_each(|(lane, position)| {
                memref.store(position, &place.element, m.get(value).lane(lane))
            })
        })
    }
}

impl Semantics for DmaStart {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ([source, target, _], amounts) = self.parts(d.op(), d).expect("the op is verified");
        let types = [source, target].map(|end| d.type_of(end.memref));
        let (source, target, amounts) = (Place::new(source, d), Place::new(target, d), d.slots(amounts));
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
