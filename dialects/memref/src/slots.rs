//! What `--sroa` and `--mem2reg` need to know of stack buffers and their accesses.

use laminir::prelude::*;
use laminir::{AggregateSlot, OnPart, PartAccess};

use crate::{Alloca, Load, Store};

impl MemorySlot for Alloca {
    fn content(&self, body: &Body) -> Option<Type> {
        let ty = body.type_of(self.memref);
        (ty.element_count()? == 1).then(|| ty.element())
    }
}

impl SlotAccess for Load {
    fn access(&self, _: Value) -> Option<SlotUse> {
        Some(SlotUse::Load)
    }
}

impl SlotAccess for Store {
    fn access(&self, slot: Value) -> Option<SlotUse> {
        (self.value != slot).then_some(SlotUse::Store(self.value))
    }
}

/// The parts are the elements, in row-major order.
impl AggregateSlot for Alloca {
    fn part(&self, body: &Body, part: usize) -> Option<NewOp> {
        let ty = body.type_of(self.memref);
        let count = usize::try_from(ty.element_count()?).ok()?;
        // A layout may give one element several subscripts.
        let whole = ty.as_memref().filter(|whole| whole.layout.is_none())?;
        require(count > 1 && part < count)?;

        let mut one = whole.clone();
        one.shape = Default::default();
        Some(Self::new(&[], &[], one.into()).untyped())
    }
}

/// The [part](PartAccess::part) of a stack buffer `slot` that `footprint`, which is one element,
/// reaches. `None` unless its subscripts are constants and in bounds.
pub fn element_number(footprint: &Footprint, slot: Value, body: &Body) -> Option<usize> {
    require(footprint.memref == slot && body.producer::<Alloca>(slot).is_some())?;
    let constants = footprint
        .operands
        .iter()
        .map(|&operand| body.constant_int(operand));
    let mut subscripts: Vec<i64> = constants.collect::<Option<_>>()?;
    if let Some(map) = &footprint.map {
        let inputs: Vec<AffineExpr> = subscripts.into_iter().map(AffineExpr::from).collect();
        let (dims, symbols) = inputs.split_at(map.num_dims() as usize);
        let results = map
            .results()
            .iter()
            .map(|result| result.replace(dims, symbols).as_constant());
        subscripts = results.collect::<Option<_>>()?;
    }

    let mut number: i64 = 0;
    for (&subscript, &size) in subscripts.iter().zip(body.type_of(slot).shape()?) {
        require((0..size).contains(&subscript))?;
        number = number.checked_mul(size)?.checked_add(subscript)?;
    }
    usize::try_from(number).ok()
}

impl PartAccess for Load {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        element_number(&self.footprint(body, slot)?, slot, body)
    }

    fn on_part(&self, _: &Body, _: Op, part: Value) -> OnPart {
        Self::new(part, &[]).into()
    }
}

impl PartAccess for Store {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        element_number(&self.footprint(body, slot)?, slot, body)
    }

    fn on_part(&self, _: &Body, _: Op, part: Value) -> OnPart {
        Self::new(self.value, part, &[]).into()
    }
}
