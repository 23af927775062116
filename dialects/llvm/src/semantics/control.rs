//! Branches.

use std::hash::BuildHasher;

use foldhash::HashMap;
use laminir::prelude::*;

use crate as llvm;

pub fn branch(op: &llvm::CondBr, d: &mut Decoder) -> Step {
    let condition = d.slot(op.condition);
    Step::new(move |m| {
        m.condition(condition)
            .map(|is_true| m.jump(usize::from(!is_true)))
    })
}

pub fn switch(op: &llvm::Switch, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.value);
    let value = d.slot(op.value);
    // In reverse, so that the first of two equal cases wins.
    let cases = op.cases().into_iter().enumerate().rev();
    let successors: HashMap<Int, usize> = cases.map(|(index, case)| (case.0, index + 1)).collect();
    Step::new(move |m| {
        m.int(value, ty, "a condition")
            .map(|value| m.jump(successors.get(&value).map_or(0, |&it| it)))
    })
}

/// A made-up address of a block, which is in no buffer.
fn address_of_block(function: &str, tag: Attribute) -> u64 {
    let id = llvm::metadata::Node::of(tag).and_then(|tag| tag.number("id"));
    foldhash::fast::FixedState::default().hash_one((function, id)) | 1 << 63
}

pub fn block_address(op: &llvm::BlockAddress, d: &mut Decoder) -> Step {
    let (function, tag) = op.target();
    let address = address_of_block(function.as_str(), tag);
    d.result_from(move |_| Ok(Datum::Bits(address)))
}

pub fn indirect_branch(op: &llvm::IndirectBr, d: &mut Decoder) -> Step {
    let function = d.symbol_name(d.root()).unwrap_or_default();
    let mut successors = HashMap::default();
    for (position, &block) in op.dests.iter().enumerate().rev() {
        let tags = d.ops(block).filter_map(|op| d.cast::<llvm::BlockTag>(op));
        successors.extend(tags.map(|op| (address_of_block(function, op.tag), position)));
    }
    let address = d.slot(op.address);
    Step::new(move |m| {
        let found = successors.get(&m.bits(address, "an address")?);
        found
            .map(|&position| m.jump(position))
            .ok_or_else(|| Fault::new("goes to an address that is none of its successors"))
    })
}

pub fn assume(op: &llvm::Assume, d: &mut Decoder) -> Step {
    let condition = d.slot(op.condition);
    Step::new(move |m| {
        m.condition(condition)?
            .then_some(())
            .ok_or_else(|| Fault::new("assumes what is false"))
    })
}
