//! What the ops do in the interpreter.

use laminir::interpreter::{Element, Lanes, Lifetime, MemRef, Poison};
use laminir::prelude::*;

use crate::*;

impl Semantics for AllocTensor {
    fn decode(&self, d: &mut Decoder) -> Step {
        if let Some(copy) = self.copy {
            let copy = d.slot(copy);
            return d.result_from(move |m| Ok(m.get(copy).clone()));
        }
        let shape = d.type_of(self.result).shape().unwrap_or_default();
        let shape = d.indices(&Mixed::join(&self.sizes, shape), "a size");
        let nothing = Datum::Poison(Poison::uninitialized(d.here()));
        d.result_from(move |m| {
            let shape = shape(m)?;
            m.count_lanes(&shape)?;
            Ok(Lanes::splat(&shape, nothing.clone()))
        })
    }
}

impl Semantics for DeallocTensor {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}

fn read(m: &Machine, buffer: &MemRef, element: &Element) -> Result<Lanes, Fault> {
    m.count_lanes(buffer.sizes())?;
    let lanes = buffer
        .positions()
        .map(|position| buffer.load(position, element));
    Ok(lanes
        .collect::<Result<Lanes, _>>()?
        .with_shape(buffer.sizes()))
}

fn write(lanes: &Lanes, buffer: &MemRef, element: &Element) -> Result<(), Fault> {
    check_same_shape(lanes.shape(), buffer.sizes())?;
    let mut pairs = buffer.positions().zip(lanes.iter());
    pairs.try_for_each(|(position, lane)| buffer.store(position, element, &lane))
}

fn check_same_shape(source: &[i64], dest: &[i64]) -> Result<(), Fault> {
    if source == dest {
        Ok(())
    } else {
        Err(Fault::new(format_args!(
            "cannot copy the shape {source:?} to the shape {dest:?}"
        )))
    }
}

/// A step that gives `result` a new row-major buffer, which holds what `contents` gives.
fn new_buffer(
    result: Value,
    lifetime: Lifetime,
    d: &mut Decoder,
    contents: impl Fn(&Machine) -> Result<Lanes, Fault> + 'static,
) -> Step {
    let ty = d.type_of(result);
    if !has_layout_of(plain_buffer(ty, ty.memory_space()), ty) {
        return Step::unsupported(
            "cannot be interpreted with a layout that rules out row-major order",
        );
    }
    let element = d.element(result);
    let here = d.here();
    Step::set(d.slot(result), move |m| {
        let lanes = contents(m)?;
        let buffer = m
            .allocate(&element, lanes.len() as u64, lifetime, here)?
            .reshaped(lanes.shape());
        write(&lanes, &buffer, &element)?;
        Ok(buffer)
    })
}

impl Semantics for ToTensor {
    fn decode(&self, d: &mut Decoder) -> Step {
        let element = d.element(self.buffer);
        let buffer = d.slot(self.buffer);
        d.result_from(move |m| read(m, m.memref(buffer)?, &element))
    }
}

impl Semantics for ToBuffer {
    fn decode(&self, d: &mut Decoder) -> Step {
        let tensor = d.slot(self.tensor);
        new_buffer(self.buffer, Lifetime::Static, d, move |m| {
            m.tensor(tensor, "a tensor").cloned()
        })
    }
}

impl Semantics for CloneBuffer {
    fn decode(&self, d: &mut Decoder) -> Step {
        let element = d.element(self.source);
        let source = d.slot(self.source);
        new_buffer(self.result, Lifetime::Heap, d, move |m| {
            read(m, m.memref(source)?, &element)
        })
    }
}

impl Semantics for MaterializeInDestination {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [source, dest] = [self.source, self.dest].map(|value| d.slot(value));
        if self.result.is_some() {
            return d.result_from(move |m| {
                let source = m.tensor(source, "a source")?;
                check_same_shape(source.shape(), m.tensor(dest, "a destination")?.shape())?;
                Ok(source.clone())
            });
        }
        let element = d.element(self.dest);
        Step::new(move |m| write(m.tensor(source, "a source")?, m.memref(dest)?, &element))
    }
}

impl Semantics for Dealloc {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [memrefs, conditions, retained, results] =
            [&self.memrefs, &self.conditions, &self.retained, &self.owned]
                .map(|values| d.slots(values));
        let here = d.here();
        Step::new(move |m| {
            let mut owned: Vec<std::rc::Rc<MemRef>> = Vec::new();
            for (&buffer, &condition) in memrefs.iter().zip(&conditions) {
                if m.condition(condition)? {
                    let buffer = m.memref(buffer)?;
                    owned.retain(|other| other.address() != buffer.address());
                    owned.push(buffer.clone());
                }
            }
            let kept = retained
                .iter()
                .map(|&buffer| Ok(m.memref(buffer)?.address()));
            let kept = kept.collect::<Result<Vec<u64>, Fault>>()?;
            let is_owned = |address: &u64| owned.iter().any(|buffer| buffer.address() == *address);
            m.set_all(
                &results,
                kept.iter()
                    .map(|address| Datum::Bits(is_owned(address).into())),
            );
            owned.retain(|buffer| !kept.contains(&buffer.address()));
            owned.iter().try_for_each(|buffer| m.free(buffer, here))
        })
    }
}
