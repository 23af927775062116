//! The functions of `mlir-runner` that take other types once memrefs and small floats are lowered.

use std::sync::Arc;

use laminir::interpreter::{External, MemRef, scalar_named, write_memref, write_number};
use laminir::prelude::*;

use super::number;
use crate::semantics::memory::{Access, copy_bytes};

pub fn function(name: &str, letters: &str) -> Option<Arc<External>> {
    let bare = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
    let after = |prefix| bare.strip_prefix(prefix).and_then(scalar_named);
    Some(match letters {
        "h:" if let Some(ty) =
            after("print").filter(|ty| ty.is_float() && ty.width() == Some(16)) =>
        {
            printer(move |_, out, arguments| write_number(out, &arguments[0], ty))
        }
        "lp:" if let Some(ty) = after("printMemref") => printer(move |m, out, arguments| {
            let descriptor = Descriptor::read(m, number(&arguments[0])?, number(&arguments[1])?)?;
            write_memref(out, &descriptor.view(m)?, ty)
        }),
        "p:" if let Some(ty) = after("printMemref") => printer(move |m, out, arguments| {
            write_memref(out, &Descriptor::unranked(m, &arguments[0])?.view(m)?, ty)
        }),
        "lpp:" if name == "memrefCopy" => {
            Arc::new(|m, arguments| copy(m, arguments).map(|()| Vec::new()))
        }
        _ => return None,
    })
}

fn printer(
    write: impl Fn(&Machine, &mut String, &[Datum]) -> Result<(), Fault> + Send + Sync + 'static,
) -> Arc<External> {
    Arc::new(move |m, arguments| {
        let mut text = String::new();
        write(m, &mut text, arguments)?;
        m.output().write_all(text.as_bytes())?;
        Ok(Vec::new())
    })
}

/// A lowered memref.
struct Descriptor {
    base: u64,
    offset: i64,
    sizes: Vec<i64>,
    strides: Vec<i64>,
}

/// Number `index` of the 64-bit words at `address`.
fn word(m: &Machine, address: u64, index: u64) -> Result<u64, Fault> {
    number(&Access::new(Type::I64, None)?.load(m, address.wrapping_add(index.wrapping_mul(8)))?)
}

impl Descriptor {
    /// The one that `pointer` leads to by way of a rank and another pointer.
    fn unranked(m: &Machine, pointer: &Datum) -> Result<Self, Fault> {
        let address = number(pointer)?;
        Self::read(m, word(m, address, 0)?, word(m, address, 1)?)
    }

    fn read(m: &Machine, rank: u64, address: u64) -> Result<Self, Fault> {
        let list = |first: u64| -> Result<Vec<i64>, Fault> {
            (0..rank)
                .map(|at| Ok(word(m, address, first + at)? as i64))
                .collect()
        };
        let sizes = list(3)?;
        if sizes.iter().any(|&size| size < 0) {
            return Err(Fault::new("is given a memref with a negative size"));
        }
        Ok(Self {
            base: word(m, address, 1)?,
            offset: word(m, address, 2)? as i64,
            sizes,
            strides: list(3 + rank)?,
        })
    }

    fn view(&self, m: &Machine) -> Result<MemRef, Fault> {
        Ok(m.memref_at(self.base)?
            .view(self.offset, &self.sizes, &self.strides))
    }
}

fn copy(m: &Machine, arguments: &[Datum]) -> Result<(), Fault> {
    let size = number(&arguments[0])?;
    let source = Descriptor::unranked(m, &arguments[1])?;
    let target = Descriptor::unranked(m, &arguments[2])?;
    if source.sizes != target.sizes {
        return Err(Fault::new(format_args!(
            "copies a memref of shape {:?} to one of {:?}",
            source.sizes, target.sizes
        )));
    }
    if source.sizes.contains(&0) {
        return Ok(());
    }
    let element = |of: &Descriptor, position: i64| {
        Datum::Bits(of.base.wrapping_add((position as u64).wrapping_mul(size)))
    };
    let from = source.view(m)?;
    let to = target.view(m)?;
    let mut pairs = from.positions().zip(to.positions());
    pairs.try_for_each(|(from, to)| {
        copy_bytes(
            m,
            &element(&target, to),
            &element(&source, from),
            size,
            true,
        )
    })
}
