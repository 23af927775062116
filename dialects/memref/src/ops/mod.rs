//! The ops of `memref`, by family, and the `alignment` that several of them take.

mod access;
mod allocation;
mod cast;
mod dma;
mod global;
mod query;
mod reshape;
mod slice;

pub use access::*;
pub use allocation::*;
pub use cast::*;
pub use dma::*;
pub use global::*;
use laminir::prelude::*;
pub use query::*;
pub use reshape::*;
pub use slice::*;

constraint! {
    pub Strided = "a ranked memref with a strided layout",
        |ty| ty.as_memref().is_some_and(|m| m.layout.is_none() || m.strides_and_offset().is_some());
    pub Flat = "a memref of one dimension", |ty| ty.is_memref() && ty.rank() == Some(1);
}

/// A number of bytes that an address is a multiple of.
pub struct Alignment;

impl Property for Alignment {
    type Value<'a> = u64;

    fn describe() -> String {
        "an i64 that is a power of two".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<u64> {
        u64::try_from(i64::decode(attribute)?)
            .ok()
            .filter(|bytes| bytes.is_power_of_two())
    }

    fn encode(bytes: u64) -> Attribute {
        i64::encode(bytes as i64)
    }
}

/// The type of a value whose constraint admits only ranked memrefs.
pub(crate) fn memref(value: Value, body: &Body) -> &'static MemRefType {
    body.type_of(value)
        .as_memref()
        .expect("the op admits only ranked memrefs")
}

fn verify_indices(buffer: Value, indices: &[Value], v: &Verifier) -> Result {
    let rank = memref(buffer, v).shape.len();
    ensure!(
        v,
        indices.len() == rank,
        "needs {rank} indices for {}, but has {}",
        v.type_of(buffer),
        indices.len()
    );
    Ok(())
}

fn verify_dynamic_sizes(buffer: Value, sizes: &[Value], v: &Verifier) -> Result {
    let dynamic = memref(buffer, v)
        .shape
        .iter()
        .filter(|&&size| size == DYNAMIC)
        .count();
    ensure!(
        v,
        sizes.len() == dynamic,
        "needs {dynamic} sizes for {}, but has {}",
        v.type_of(buffer),
        sizes.len()
    );
    Ok(())
}

fn verify_same_space(from: Value, to: Value, v: &Verifier) -> Result {
    let from = v.type_of(from);
    let to = v.type_of(to);
    ensure!(
        v,
        from.memory_space() == to.memory_space(),
        "cannot change the memory space, as from {from} to {to}"
    );
    Ok(())
}

/// Checks that `to` has the element type and memory space of `from`.
fn verify_same_elements(from: Value, to: Value, v: &Verifier) -> Result {
    let from_type = v.type_of(from);
    let to_type = v.type_of(to);
    ensure!(
        v,
        from_type.element() == to_type.element(),
        "cannot change the element type, as from {from_type} to {to_type}"
    );
    verify_same_space(from, to, v)
}

fn verify_no_layouts(values: [Value; 2], v: &Verifier) -> Result {
    for ty in values.map(|value| v.type_of(value)) {
        ensure!(
            v,
            ty.as_memref().is_none_or(crate::layout::is_row_major),
            "cannot work on a layout, as in {ty}"
        );
    }
    Ok(())
}
