//! Reading and writing elements.

use laminir::interpreter::{Element, MemRef, Place};
use laminir::prelude::*;

use crate::*;

fn place(memref: Value, indices: &[Value], d: &mut Decoder) -> Place<Slot> {
    Place::new(memref, d.slots(indices), d)
}

impl Semantics for Load {
    fn decode(&self, d: &mut Decoder) -> Step {
        place(self.memref, &self.indices, d).load_step(d.slot(self.result))
    }
}

impl Semantics for Store {
    fn decode(&self, d: &mut Decoder) -> Step {
        place(self.memref, &self.indices, d).store_step(d.slot(self.value))
    }
}

impl Semantics for MemCopy {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let target = d.slot(self.target);
        let element = d.element(self.source);
        Step::new(move |m| {
            let source = m.memref(source)?;
            let target = m.memref(target)?;
            if source.sizes() != target.sizes() {
                return Err(Fault::new(format_args!(
                    "copies the shape {:?} to {:?}",
                    source.sizes(),
                    target.sizes()
                )));
            }
            source
                .positions()
                .zip(target.positions())
                .try_for_each(|(from, to)| {
                    target.store(to, &element, &source.load(from, &element)?)
                })
        })
    }
}

impl Semantics for Prefetch {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}

impl Semantics for AtomicRmw {
    fn decode(&self, d: &mut Decoder) -> Step {
        let place = place(self.memref, &self.indices, d);
        let value = d.slot(self.value);
        let kind = self.kind;
        let ty = d.type_of(self.value);
        Step::set(d.slot(self.result), move |m| {
            let old = place.load(m)?;
            place
                .store(m, &kind.combine_data(&old, m.get(value), ty))
                .map(|()| old)
        })
    }
}

impl Semantics for GenericAtomicRmw {
    fn decode(&self, d: &mut Decoder) -> Step {
        let place = place(self.memref, &self.indices, d);
        let body = d.region(self.body);
        Step::set(d.slot(self.result), move |m| {
            let old = place.load(m)?;
            m.set(body.arguments()[0], old.clone());
            let new = m.run(&body)?[0];
            place.store(m, m.get(new)).map(|()| old)
        })
    }
}

/// Does a whole DMA transfer at once, between these buffers and positions.
///
/// `amounts` is the number of elements, and optionally a stride and the number of elements in each.
/// The stride applies to the buffer in the slower memory space, which is the one with the lower
/// number.
pub fn run_transfer(
    ends: [(&MemRef, i64); 2],
    types: [Type; 2],
    amounts: &[i64],
) -> Result<(), Fault> {
    if types[0].element() != types[1].element() {
        return Err(Fault::new(
            "cannot be interpreted between different element types",
        ));
    }
    let (stride, run) = if let [_, stride, run] = *amounts {
        (stride, run)
    } else {
        (1, 1)
    };
    Fault::unless_positive(run, "number of elements for each stride")?;
    let [from, to] = types.map(|ty| ty.memory_space().and_then(Attribute::as_i64).unwrap_or(0));
    let [(source, source_start), (target, target_start)] = ends;
    let element = Element::of(types[0].element());
    (0..amounts[0]).try_for_each(|index| {
        let strided = (index / run).wrapping_mul(stride).wrapping_add(index % run);
        let (read, written) = if from <= to {
            (strided, index)
        } else {
            (index, strided)
        };
        target.store(
            target_start.wrapping_add(written),
            &element,
            &source.load(source_start.wrapping_add(read), &element)?,
        )
    })
}

impl Semantics for DmaStart {
    fn decode(&self, d: &mut Decoder) -> Step {
        let transfer = self.transfer(d).expect("the op is verified");
        let types = [transfer.source, transfer.target].map(|end| d.type_of(end.0));

        let [source, target] =
            [transfer.source, transfer.target].map(|(memref, indices)| place(memref, indices, d));
        let amounts = d.slots(&[&[transfer.count], transfer.stride].concat());
        Step::new(move |m| {
            run_transfer(
                [source.find(m)?, target.find(m)?],
                types,
                &m.indices(&amounts).collect::<Result<Vec<_>, _>>()?,
            )
        })
    }
}

impl Semantics for DmaWait {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}
