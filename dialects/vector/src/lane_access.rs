//! The one description of an op that moves the lanes of a vector to or from memory.
//!
//! From its [`Lanes`] follow what such an op touches, what the interpreter does, how it moves from
//! a view to its source, and how `--vector-legalize` cuts it into rows.

use laminir::prelude::*;

/// An op that only reads or writes the lanes of one vector, along the last dimensions of a buffer.
#[interface]
pub trait LaneAccess {
    /// Which lanes go where.
    fn lanes(&self) -> Lanes<'_>;
}

/// What a [`LaneAccess`] moves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lanes<'a> {
    /// The buffer or tensor.
    pub base: Value,
    /// Where the access starts.
    pub indices: &'a [Value],
    /// The result of a read, or the value that is written.
    pub vector: Value,
    /// Whether `vector` is written, rather than read.
    pub is_write: bool,
    /// The lanes that are moved, unless they all are.
    pub mask: Option<Value>,
    /// What a read gives in the other lanes, unless that is poison.
    pub passthru: Option<Value>,
    /// Where the lanes that are moved lie.
    pub placement: Placement,
}

/// Where the selected lanes of a row lie in memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Placement {
    /// Each at its own coordinates.
    InPlace,
    /// Next to each other.
    Packed,
    /// At the distances along the last dimension that this vector gives.
    Scattered(Value),
}

impl<'a> Lanes<'a> {
    /// A read of all the lanes of `result`, from `indices` on.
    pub fn read(base: Value, indices: &'a [Value], result: Value) -> Self {
        Self {
            base,
            indices,
            vector: result,
            is_write: false,
            mask: None,
            passthru: None,
            placement: Placement::InPlace,
        }
    }

    /// A write of all the lanes of `value`, from `indices` on.
    pub fn write(base: Value, indices: &'a [Value], value: Value) -> Self {
        Self {
            is_write: true,
            ..Self::read(base, indices, value)
        }
    }

    /// The same for only the lanes that `mask` selects, which lie as `placement` says.
    pub fn selected(self, mask: Value, placement: Placement) -> Self {
        Self {
            mask: Some(mask),
            placement,
            ..self
        }
    }

    /// The same read, with the lanes that are not selected taken from `passthru`.
    pub fn over(self, passthru: Value) -> Self {
        Self {
            passthru: Some(passthru),
            ..self
        }
    }

    /// What it touches, for [`MemoryAccess`].
    pub fn footprint(self, body: &Body) -> Option<Footprint> {
        if let Placement::Scattered(_) = self.placement {
            return None;
        }
        let rows = Footprint::element(self.base, self.indices)
            .of_vector(body, body.type_of(self.vector))
            .running_on();
        // A read may pass the end of the buffer.
        let is_whole = self.is_write && self.mask.is_none();
        Some(if is_whole { rows } else { rows.partly() })
    }

    /// `op`, which this describes, as [`laminir_memref::IndexedAccess::redirect`] asks for it. The
    /// indices of `op` must follow its buffer, and be its only operands that vary in number.
    pub fn redirect(
        self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp> {
        if let Placement::Scattered(_) = self.placement {
            return None;
        }
        // The dimensions of the vector must be the last ones of the new memref too.
        let rank = body.type_of(self.mask.unwrap_or(self.vector)).rank()?;
        let along = &steps[steps.len().checked_sub(rank)?..];
        let last_dimensions = indices.len().checked_sub(rank)?..indices.len();
        require(along.iter().copied().eq(last_dimensions.map(Some)))?;
        let layout = body.type_of(memref).as_memref()?.strides_and_offset()?;
        require(layout.strides.last() == Some(&1))?;

        let mut operands = body.operands(op).to_vec();
        let start = operands.iter().position(|&value| value == self.base)?;
        let place = [&[memref], indices].concat();
        operands.splice(start..=start + self.indices.len(), place);
        Some(body.blueprint(op).with_operands(&operands))
    }
}
