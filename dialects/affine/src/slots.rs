//! What `--sroa` and `--mem2reg` need to know of the accesses.

use laminir::prelude::*;
use laminir::{OnPart, PartAccess};
use laminir_memref::element_number;

use crate::{Load, Store};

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

impl PartAccess for Load {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        element_number(&self.footprint(body, slot)?, slot, body)
    }

    fn on_part(&self, _: &Body, _: Op, part: Value) -> OnPart {
        Self::element(part, &[]).into()
    }
}

impl PartAccess for Store {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        element_number(&self.footprint(body, slot)?, slot, body)
    }

    fn on_part(&self, _: &Body, _: Op, part: Value) -> OnPart {
        Self::element(self.value, part, &[]).into()
    }
}
