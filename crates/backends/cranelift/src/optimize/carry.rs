//! Carries in a register what a counted loop stores to a fixed address and loads again in its next
//! iteration. The store stays, so other accesses may alias it freely.
//!
//! ```text
//! for i { c[0] = c[0] + a[i] }
//! ```
//!
//! becomes
//!
//! ```text
//! sum = c[0]
//! for i { sum = sum + a[i]; c[0] = sum }
//! ```

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Function, Inst, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind,
};

use super::counted::CountedLoop;
use super::edit::{Access, at_end, only_reads, replace};

/// Each takes a register for the whole loop.
const MOST_CARRIED: usize = 8;

/// Each load is compared with each store.
const MOST_STORES: usize = 32;

pub fn run(function: &mut Function, counted: CountedLoop) {
    let Some(pairs) = find_pairs(function, &counted) else {
        return;
    };
    for (load, store) in pairs.into_iter().take(MOST_CARRIED) {
        // A loop that does not run must not touch the address, and reads a spare slot instead.
        let spare = function.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            16,
            0,
        ));
        let start = counted.initial_values(function)[counted.counter_index];
        let cursor = &mut at_end(function, counted.preheader);
        let runs = cursor
            .ins()
            .icmp(IntCC::SignedLessThan, start, counted.bound);
        let spare = cursor.ins().stack_addr(I64, spare, 0);
        let address = cursor
            .ins()
            .iadd_imm_s(store.address, i64::from(store.offset));
        let address = cursor.ins().select(runs, address, spare);
        let initial = cursor
            .ins()
            .load(store.ty, MemFlagsData::new().with_notrap(), address, 0);

        let carried = counted.add_parameter(function, store.ty);
        counted.pass_parameter(function, initial, store.value);
        replace(function, load, carried);
    }
}

/// The loads that nothing before them may overwrite, each with the last store that may, if that is
/// to the very same place.
fn find_pairs(function: &Function, counted: &CountedLoop) -> Option<Vec<(Inst, Access)>> {
    let mut stores: Vec<Access> = Vec::new();
    let mut loads = Vec::new();
    for inst in counted.work(function) {
        match Access::of(function, inst) {
            Some(store) if store.is_store && stores.len() < MOST_STORES => stores.push(store),
            Some(load) if !load.is_store => {
                if counted.is_invariant(function, load.address)
                    && stores.iter().all(|store| store.is_apart_from(&load))
                {
                    loads.push((inst, load));
                }
            }
            _ if only_reads(function, inst) => {}
            _ => return None,
        }
    }

    let pair = |(inst, load): (Inst, Access)| {
        let store = stores.iter().rfind(|store| !store.is_apart_from(&load))?;
        store.is_at(&load).then_some((inst, *store))
    };
    Some(loads.into_iter().filter_map(pair).collect())
}
