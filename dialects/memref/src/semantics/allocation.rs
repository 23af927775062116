//! Making and freeing buffers.

use laminir::interpreter::{Element, Lifetime, MemRef};
use laminir::prelude::*;

use crate::ops::memref;
use crate::*;

/// Makes a buffer of type `ty` with this shape, and these symbols for its layout.
fn allocate(
    m: &mut Machine,
    ty: &MemRefType,
    shape: &[i64],
    symbols: &[i64],
    lifetime: Lifetime,
    here: Location,
) -> Result<MemRef, Fault> {
    if shape.iter().any(|&size| size < 0) {
        return Err(Fault::new(format_args!(
            "has a negative size in the shape {shape:?}"
        )));
    }
    let element = Element::of(ty.element);
    let count = shape
        .iter()
        .fold(1u64, |count, &size| count.saturating_mul(size as u64));
    let Some((offset, strides)) = ty
        .layout
        .and_then(|_| concrete_layout(ty, symbols))
        .filter(|_| count > 0)
    else {
        // No op can tell another layout that is not strided from the row-major one.
        return Ok(m.allocate(&element, count, lifetime, here)?.reshaped(shape));
    };
    let last = shape
        .iter()
        .zip(&strides)
        .fold(offset, |last, (size, stride)| {
            last.saturating_add((size - 1).saturating_mul(*stride).max(0))
        });
    Ok(
        m.allocate(&element, last.max(0) as u64 + 1, lifetime, here)?
            .view(offset, shape, &strides),
    )
}

/// The offset and strides of a strided layout, given its symbols.
fn concrete_layout(ty: &MemRefType, symbols: &[i64]) -> Option<(i64, Vec<i64>)> {
    let layout = ty.strides_and_offset()?;
    if let Some(map) = ty.layout?.as_affine_map() {
        let rank = ty.shape.len();
        let [position] = map.results() else {
            return None;
        };
        let at = |unit| {
            position.evaluate(
                &(0..rank)
                    .map(|dimension| i64::from(dimension == unit))
                    .collect::<Vec<_>>(),
                symbols,
            )
        };
        let offset = at(rank)?;
        return Some((
            offset,
            (0..rank)
                .map(|unit| at(unit)?.checked_sub(offset))
                .collect::<Option<_>>()?,
        ));
    }
    let mut symbols = symbols.iter().copied();
    let mut fill = |item| {
        if item == DYNAMIC {
            symbols.next()
        } else {
            Some(item)
        }
    };
    Some((
        fill(layout.offset)?,
        layout
            .strides
            .iter()
            .copied()
            .map(fill)
            .collect::<Option<_>>()?,
    ))
}

fn allocation(
    result: Value,
    sizes: &[Value],
    symbols: &[Value],
    lifetime: Lifetime,
    d: &mut Decoder,
) -> Step {
    let ty = memref(result, d);
    let symbols = d.slots(symbols);
    let here = d.here();
    let shape = d.indices(&Mixed::join(sizes, &ty.shape), "a size");
    Step::set(d.slot(result), move |m| {
        let shape = shape(m)?;
        let symbols = m.indices(&symbols).collect::<Result<Vec<_>, _>>()?;
        allocate(m, ty, &shape, &symbols, lifetime, here)
    })
}

impl Semantics for Alloc {
    fn decode(&self, d: &mut Decoder) -> Step {
        allocation(self.memref, &self.sizes, &self.symbols, Lifetime::Heap, d)
    }
}

impl Semantics for Alloca {
    fn decode(&self, d: &mut Decoder) -> Step {
        allocation(self.memref, &self.sizes, &self.symbols, Lifetime::Stack, d)
    }
}

impl Semantics for Realloc {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = memref(self.result, d);
        let source = d.slot(self.source);
        let element = d.element(self.source);
        let here = d.here();
        let shape = d.indices(&Mixed::join(self.size.as_slice(), &ty.shape), "a size");
        Step::set(d.slot(self.result), move |m| {
            let old = m.memref(source)?.clone();
            let shape = shape(m)?;
            let new = allocate(m, ty, &shape, &[], Lifetime::Heap, here)?;
            old.positions()
                .zip(new.positions())
                .try_for_each(|(from, to)| new.store(to, &element, &old.load(from, &element)?))?;
            m.free(&old, here).map(|()| new)
        })
    }
}

impl Semantics for Dealloc {
    fn decode(&self, d: &mut Decoder) -> Step {
        let memref = d.slot(self.memref);
        let here = d.here();
        Step::new(move |m| {
            let freed = m.get(memref);
            let allocation = freed.allocation().cloned();
            let allocation = allocation.ok_or_else(|| freed.unusable("a buffer"))?;
            m.free(&allocation, here)
        })
    }
}

impl Semantics for AllocaScope {
    fn decode(&self, d: &mut Decoder) -> Step {
        d.one_region(|_| Ok(0))
    }
}

impl Semantics for GetGlobal {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (body, op) = d.symbol(self.name).expect("the verifier found the global");
        let (global, cell) = body
            .cast::<Global>(op)
            .zip(d.symbol_cell(self.name))
            .expect("it is a global");
        let Some(initial) = global.initial_value else {
            return Step::unsupported(format_args!(
                "refers to @{}, which is defined outside the module",
                self.name
            ));
        };
        let ty = memref(self.result, d);
        let element = d.element(self.result);
        let location = body.location(op);
        Step::set(d.slot(self.result), move |m| {
            if let Some(buffer) = cell.get() {
                return Ok(buffer.clone());
            }
            let buffer = allocate(m, ty, &ty.shape, &[], Lifetime::Static, location)?;
            if initial != Attribute::unit() {
                buffer.fill(&element, initial)?;
            }
            if global.constant {
                buffer.freeze();
            }
            Ok(cell.get_or_init(|| buffer.into()).clone())
        })
    }
}
