//! One allocation for all the temporaries of a graph. Those that are never alive together share a slot.

use laminir::prelude::*;
use laminir_arith::{
    AddF, AddI, AndI, CmpF, FloatPredicate, IndexCast, MaxUI, MulF, SIToFP, Select,
};
use laminir_kernels::{Bindings, Polynomial, Variable};
use laminir_memref::Alloc;

use crate::draft::{Home, Storage};

pub const ALIGNMENT: i64 = 64;

/// Slots of equal sizes would otherwise compete for the same sets of the cache.
const STAGGER: i64 = 5 * ALIGNMENT;

pub struct Arena {
    /// A memref of bytes.
    pub buffer: Value,
    /// Where each storage starts in it, if it is there.
    pub offsets: Vec<Option<Value>>,
}

/// The sizes in bytes of what it holds at one time or another.
#[derive(Default)]
struct Slot(Vec<Polynomial>);

impl Slot {
    fn estimate(&self) -> f64 {
        self.0.iter().map(Polynomial::estimate).fold(0.0, f64::max)
    }
}

/// `uses` lists the storage of each kernel, in order. `None` if none is a temporary.
pub fn allocate(
    rw: &mut Rewriter,
    storage: &[Storage],
    uses: &[&[usize]],
    bindings: &Bindings,
) -> Option<Arena> {
    let (slots, slot_of) = assign(storage, uses);
    require(!slots.is_empty())?;

    let mut starts = Vec::new();
    let mut end = rw.index(0);
    for slot in &slots {
        starts.push(end);
        let sizes: Vec<Value> = slot.0.iter().map(|it| bindings.value(rw, it)).collect();
        let largest = sizes
            .into_iter()
            .reduce(|most, it| rw.folded(MaxUI::new(most, it)))?;
        let [slack, mask] = [STAGGER + ALIGNMENT - 1, -ALIGNMENT].map(|it| rw.index(it));
        let padded = rw.folded(AddI::new(largest, slack));
        let rounded = rw.folded(AndI::new(padded, mask));
        end = rw.folded(AddI::new(end, rounded));
    }
    let bytes = unless_wrapped(rw, end, &slots, bindings);

    let ty = MemRefType::new([DYNAMIC], Type::I8).into();
    let allocation = Alloc::new(&[bytes], &[], ty).with(Alloc::ALIGNMENT, Some(ALIGNMENT as u64));
    Some(Arena {
        buffer: rw.value(allocation),
        offsets: slot_of
            .into_iter()
            .map(|slot| Some(starts[slot?]))
            .collect(),
    })
}

/// The slots, and that of each storage.
fn assign(storage: &[Storage], uses: &[&[usize]]) -> (Vec<Slot>, Vec<Option<usize>>) {
    let mut last_use = vec![0; storage.len()];
    for (time, numbers) in uses.iter().enumerate() {
        numbers.iter().for_each(|&it| last_use[it] = time);
    }

    let mut slots: Vec<Slot> = Vec::new();
    let mut slot_of = vec![None; storage.len()];
    let mut free: Vec<usize> = Vec::new();
    for (time, numbers) in uses.iter().enumerate() {
        let temporaries = || {
            numbers
                .iter()
                .copied()
                .filter(|&it| matches!(storage[it].home, Home::Arena))
        };
        for number in temporaries() {
            if slot_of[number].is_some() {
                continue;
            }
            let element_bytes = storage[number].element.element_bytes().unwrap_or(8);
            let bytes = &storage[number].length * &element_bytes.into();

            // The one that was freed last is the most likely to be in the cache.
            let fits =
                |&slot: &usize| (1.0..=8.0).contains(&(slots[slot].estimate() / bytes.estimate()));
            let is_smaller = |&slot: &usize| slots[slot].estimate() < bytes.estimate();
            let slot = match free
                .iter()
                .rposition(fits)
                .or_else(|| free.iter().rposition(is_smaller))
            {
                Some(position) => free.remove(position),
                None => {
                    slots.push(Slot::default());
                    slots.len() - 1
                }
            };
            if !slots[slot].0.contains(&bytes) {
                slots[slot].0.push(bytes);
            }
            slot_of[number] = Some(slot);
        }
        free.extend(
            temporaries()
                .filter(|&it| last_use[it] == time)
                .filter_map(|it| slot_of[it]),
        );
    }
    (slots, slot_of)
}

/// `bytes`, or more than can be allocated if computing it may have wrapped around.
fn unless_wrapped(rw: &mut Rewriter, bytes: Value, slots: &[Slot], bindings: &Bindings) -> Value {
    let real = |rw: &mut Rewriter, value: f64| rw.literal(Float::from(value).into());
    let mut total = real(rw, 0.0);
    for (product, factor) in slots
        .iter()
        .flat_map(|slot| &slot.0)
        .flat_map(Polynomial::terms)
    {
        let mut term = real(rw, factor as f64);
        for variable in product {
            if let Variable::Parameter(number) = variable {
                let integer = rw.folded(IndexCast::new(bindings.parameters[number], Type::I64));
                let size = rw.folded(SIToFP::new(integer, Type::F64));
                term = rw.folded(MulF::new(term, size));
            }
        }
        total = rw.folded(AddF::new(total, term));
    }
    let limit = real(rw, 2f64.powi(60));
    let fits = rw.folded(CmpF::new(FloatPredicate::Olt, total, limit));
    let too_many = rw.index(i64::MAX);
    rw.folded(Select::new(fits, bytes, too_many))
}
