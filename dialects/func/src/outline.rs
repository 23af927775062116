//! Moving code into a function of its own.
//!
//! ```mlir
//!                                          func.func private @f_part(%a: i32) -> i32 {
//!                                            %s = arith.addi %a, %a : i32
//! %s = arith.addi %x, %x : i32     ==>       return %s : i32
//!                                          }
//!                                          %s = call @f_part(%x) : (i32) -> i32
//! ```

use std::collections::HashSet;

use laminir::prelude::*;

use crate::{Call, Func, Return};

/// A function that [`outline_region`] has made.
#[non_exhaustive]
pub struct Outlined {
    /// Its symbol.
    pub name: Ident,
    /// The values from outside the region, which it takes after the arguments of that.
    pub captured: Vec<Value>,
    /// The types that it returns.
    pub results: Vec<Type>,
}

/// Moves `ops`, which follow each other in one block, into a new private function, and puts a call
/// in their place. The function is named after the present one and `suffix`.
///
/// `None` if the ops hold a terminator or a symbol, allocate on the stack of the present function, or
/// have no symbol table around them.
pub fn outline_ops(rw: &mut Rewriter, ops: &[Op], suffix: &str) -> Option<View<Call>> {
    let first = *ops.first()?;
    assert!(
        ops.windows(2)
            .all(|pair| rw.next_op(pair[0]) == Some(pair[1])),
        "the ops to outline must follow each other in one block"
    );
    if ops
        .iter()
        .any(|&op| rw.kind(op).has(Trait::Terminator) || rw.kind(op).has(Trait::Symbol))
    {
        return rw.decline(
            first,
            "a terminator or a symbol cannot move into a function",
        );
    }
    let inner: Vec<Op> = ops.iter().flat_map(|&op| rw.walk(op)).collect();
    check_stack(&inner, rw)?;

    let is_inner: HashSet<Op> = inner.iter().copied().collect();
    let mut known: HashSet<Value> = ops.iter().flat_map(|&op| rw.values_in(op)).collect();
    known.extend(ops.iter().flat_map(|&op| rw.results(op)));
    let used = inner.iter().flat_map(|&op| rw.operands(op)).copied();
    let captured: Vec<Value> = used.filter(|&value| known.insert(value)).collect();
    let (constants, captured) = split_constants(captured, rw);
    let mut results: Vec<Value> = ops.iter().flat_map(|&op| rw.results(op)).copied().collect();
    results.retain(|&result| rw.users(result).any(|user| !is_inner.contains(&user)));

    let input_types = rw.types_of(&captured);
    let result_types = rw.types_of(&results);
    let head = head(rw, first, suffix, &input_types, &result_types);
    let name = rw.define(first, head, |rw, source| {
        rw.block(rw.regions(rw.root())[0], &input_types, |rw, arguments| {
            let mut mapping = Mapping::default();
            mapping.insert_all(&captured, arguments);
            for &op in constants.iter().chain(ops) {
                rw.clone_op(Some(source), op, &mut mapping);
            }
            let returned: Vec<Value> = results.iter().map(|&result| mapping.get(result)).collect();
            rw.build(Return::new(&returned));
        });
    })?;

    let call = Call::new(name, &captured, &result_types).at(rw.location(first));
    let call = rw.at(InsertPoint::Before(first), |rw| rw.build(call));
    for (position, &old) in results.iter().enumerate() {
        let new = rw.results(call)[position];
        rw.replace_uses_where(old, new, |_, found| !is_inner.contains(&found.op));
    }
    rw.erase_all(ops);
    rw.cast(call)
}

/// Copies `region` into a new private function, which returns what the region yields. The region
/// stays as it is, for the caller to replace with a call or a launch.
///
/// `None` in the cases of [`outline_ops`], and if the region is empty or its exits differ in their
/// types.
pub fn outline_region(rw: &mut Rewriter, region: Region, suffix: &str) -> Option<Outlined> {
    let owner = rw.owner_of(region)?;
    let entry = rw.entry(region)?;
    let exits: Vec<Op> = rw.region_exits(region).collect();
    let types_at = |exit: &Op| rw.types_of(rw.operands(*exit));
    let results = exits.first().map(types_at).unwrap_or_default();
    if exits.iter().any(|exit| types_at(exit) != results) {
        return rw.decline(owner, "the exits of its region differ in their types");
    }
    let ends_otherwise = |block| {
        rw.last_op(block)
            .is_none_or(|last| rw.successors(last).is_empty() && !exits.contains(&last))
    };
    if rw.blocks(region).any(ends_otherwise) {
        return rw.decline(
            owner,
            "a block of its region ends in neither a branch nor a return",
        );
    }
    if !rw.kind(owner).has(Trait::AllocationScope) {
        let ops = rw.blocks(region).flat_map(|block| rw.ops(block));
        check_stack(&ops.flat_map(|op| rw.walk(op)).collect::<Vec<_>>(), rw)?;
    }

    let (constants, captured) = split_constants(rw.captured_values(region), rw);
    let inputs = rw.types_of(&[rw.arguments(entry), &captured].concat());
    let head = head(rw, owner, suffix, &inputs, &results);
    let name = rw.define(owner, head, |rw, source| {
        let code = rw.regions(rw.root())[0];
        let mut mapping = Mapping::default();
        let start = rw.create_block(code, None, &inputs);
        let arguments = rw.arguments(start).to_vec();
        let (passed, outer) = arguments.split_at(inputs.len() - captured.len());
        mapping.insert_all(&captured, outer);
        rw.go_to(InsertPoint::End(start));
        for &constant in &constants {
            rw.clone_op(Some(source), constant, &mut mapping);
        }
        rw.clone_blocks(Some(source), region, code, &mut mapping);

        for exit in rw.region_exits(code).collect::<Vec<_>>() {
            rw.focus(exit);
            rw.replace(exit, Return::new(rw.operands(exit)));
        }
        rw.inline_block(mapping.block(entry), InsertPoint::End(start), passed);
    })?;
    Some(Outlined {
        name,
        captured,
        results,
    })
}

/// Gives up if one of `ops` allocates on a stack that outlasts them, since a function would free
/// that at its return.
fn check_stack(ops: &[Op], rw: &mut Rewriter) -> Option<()> {
    let all: HashSet<Op> = ops.iter().copied().collect();
    let outlasts = |&&op: &&Op| {
        rw.kind(op).has(Trait::StackAllocation) && !all.contains(&rw.allocation_scope(op))
    };
    match ops.iter().find(outlasts) {
        Some(&allocation) => rw.decline(allocation, "its memory would not outlast a new function"),
        None => Some(()),
    }
}

/// The ops of those `values` that are constants, which the function gets copies of, and the rest.
fn split_constants(mut values: Vec<Value>, body: &Body) -> (Vec<Op>, Vec<Value>) {
    let constants = values.extract_if(.., |value| body.constant(*value).is_some());
    let ops = constants
        .filter_map(|value| body.defining_op(value))
        .collect();
    (ops, values)
}

fn head(body: &Body, at: Op, suffix: &str, inputs: &[Type], results: &[Type]) -> NewOp<Func> {
    let name = match body.ancestors(at).find_map(|outer| body.symbol_name(outer)) {
        Some(present) => format!("{present}_{suffix}"),
        None => suffix.to_owned(),
    };
    let function = Func::new(&name, Type::function(inputs, results));
    function
        .with(Func::VISIBILITY, Some("private"))
        .at(body.location(at))
}
