//! Which memrefs may be one buffer, and which buffers the pass is to free.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_bufferization::{Dealloc, MANUAL_DEALLOCATION};
use laminir_memref::Realloc;

use super::{Contracts, Owned};
use crate::flow::{edges_of, used};
use crate::functions::direct_call;
use crate::sets::Sets;

pub fn is_heap_allocation(value: Value, body: &Body) -> bool {
    let is_on_stack = |op| body.kind(op).has(Trait::StackAllocation);
    body.is_allocation(value) && !body.defining_op(value).is_some_and(is_on_stack)
}

/// The one memref that `view` is sure to be a view of.
pub fn viewed(view: Value, body: &Body) -> Option<Value> {
    let Definition::Result(op, number) = body.definition(view) else {
        return None;
    };
    match body.ask::<dyn ViewLike, _>(op, |it| it.sources(number))?[..] {
        [source] => Some(source),
        _ => None,
    }
}

/// Whether `region` has a branch that cannot pass a memref on, as those of `llvm` cannot.
pub fn takes_no_buffers(region: Region, body: &Body) -> bool {
    let buffer = MemRefType::new([], Type::I8).into();
    let refuses = |op| body.implements::<dyn Branch>(op) && !laminir::can_forward(op, buffer, body);
    let mut terminators = body.blocks(region).filter_map(|block| body.last_op(block));
    terminators.any(refuses)
}

/// Whether `value` is a new buffer on the heap, which the function is to free.
pub fn is_given_away(value: Value, contracts: &Contracts, body: &Body) -> bool {
    let Definition::Result(op, number) = body.definition(value) else {
        return false;
    };
    if !body.implements::<dyn CallLike>(op) {
        return is_heap_allocation(value, body);
    }
    let contract = direct_call(op, body).and_then(|(name, _)| contracts.get(&name));
    contract.is_none_or(|contract| contract.results[number] == Owned::Always)
}

/// The memrefs that are no views, and that no branch or region passes on.
pub fn origins(body: &Body) -> Vec<Value> {
    let ops = body.walk(body.root()).skip(1);
    let edges = ops.filter_map(|op| edges_of(op, body)).flatten();
    let receivers: HashSet<Value> = edges.flat_map(|edge| edge.receivers).collect();
    let is_view = |op| body.implements::<dyn ViewLike>(op);
    let is_origin = |&value: &Value| {
        body.type_of(value).is_memref()
            && !receivers.contains(&value)
            && !body.defining_op(value).is_some_and(is_view)
    };
    body.values_in(body.root()).filter(is_origin).collect()
}

/// Classes of memrefs, such that two of different classes are never one buffer that the function owns.
#[derive(Clone, Default)]
pub struct AliasClasses {
    numbers: HashMap<Value, usize>,
    sets: Sets,
    /// The classes in which something is allocated.
    allocating: HashSet<usize>,
    /// The classes of the buffers that the code frees itself, or that get out of sight.
    manual: HashSet<usize>,
    /// The classes of the buffers that the code reallocates.
    resized: HashSet<usize>,
    /// The classes of the [buffers whose last use cannot be told](super::pinned).
    pinned: HashSet<usize>,
    /// The classes with a view whose address is not that of its allocation.
    shifted: HashSet<usize>,
}

/// Members of the classes that are to have each mark, which they get once all are merged.
#[derive(Default)]
struct Marks {
    allocating: Vec<Value>,
    manual: Vec<Value>,
    resized: Vec<Value>,
    pinned: Vec<Value>,
    shifted: Vec<Value>,
    /// The operands that are sent to a block or a result.
    sent: HashSet<(Op, usize)>,
}

impl AliasClasses {
    pub fn new(contracts: &Contracts, body: &Body) -> Self {
        let mut classes = Self::default();
        for value in body
            .values_in(body.root())
            .filter(|&value| body.type_of(value).is_memref())
        {
            classes.numbers.insert(value, classes.sets.add());
        }
        let mut marks = Marks::default();
        for op in body.walk(body.root()).skip(1) {
            classes.add_op(op, contracts, &mut marks, body);
        }
        // Ownership cannot move from block to block there.
        for region in body
            .branching_regions()
            .filter(|&it| takes_no_buffers(it, body))
        {
            let ops = body.blocks(region).flat_map(|block| body.ops(block));
            marks.pinned.extend(ops.flat_map(|op| body.results(op)));
        }
        let marked = |values: Vec<Value>| {
            values
                .into_iter()
                .filter_map(|value| classes.of(value))
                .collect()
        };
        Self {
            allocating: marked(marks.allocating),
            manual: marked(marks.manual),
            resized: marked(marks.resized),
            pinned: marked(marks.pinned),
            shifted: marked(marks.shifted),
            ..classes
        }
    }

    /// Makes one class of two. Once the classes are built, that loses their marks.
    pub fn merge(&mut self, a: Value, b: Value) {
        if let Some((&a, &b)) = self.numbers.get(&a).zip(self.numbers.get(&b)) {
            self.sets.merge(a, b);
        }
    }

    fn add_op(&mut self, op: Op, contracts: &Contracts, marks: &mut Marks, body: &Body) {
        let memrefs = |values: &[Value]| {
            values
                .iter()
                .copied()
                .filter(|&value| body.type_of(value).is_memref())
                .collect::<Vec<_>>()
        };
        let operands = memrefs(body.operands(op));
        let results = memrefs(body.results(op));
        let edges = edges_of(op, body);
        for (operand, receiver) in edges.iter().flatten().flat_map(|edge| edge.pairs()) {
            self.merge(used(operand, body), receiver);
            marks.sent.insert((operand.op, operand.index));
        }

        if body.kind(op).might_have(Trait::Terminator) && body.next_op(op).is_none() {
            // Nothing can be freed after a terminator.
            let is_return =
                body.kind(op).has(Trait::ReturnLike) && body.parent_op(op) == Some(body.root());
            if is_return && super::is_manual(body) {
                marks.manual.extend(operands);
            }
            let unsent = body
                .operands(op)
                .iter()
                .enumerate()
                .filter(|(index, _)| !is_return && !marks.sent.contains(&(op, *index)));
            marks.manual.extend(unsent.map(|(_, &value)| value));
            let used_inside = body.walk(op).skip(1).flat_map(|inner| body.operands(inner));
            marks.pinned.extend(used_inside);
            return;
        }
        if operands.is_empty() && results.is_empty() {
            return;
        }
        if body.implements::<dyn CallLike>(op) {
            return self.add_call(op, contracts, marks, body);
        }
        let freed = freed_operands(op, &operands, body);
        let element_of = |&operand: &Value| body.type_of(operand).element();
        let elements: HashSet<Type> = operands.iter().map(element_of).collect();
        for &operand in &operands {
            if body.is::<Realloc>(op) {
                marks.resized.push(operand);
            } else if freed.contains(&operand) {
                marks.manual.push(operand);
            } else if elements.contains(&body.type_of(operand)) {
                marks.pinned.push(operand);
            }
        }

        let view = body.interface::<dyn ViewLike>(op);
        if view
            .as_ref()
            .is_some_and(|view| matches!(view.mapping(body), ViewMapping::Bytes { .. }))
        {
            marks.shifted.extend(&results);
        }
        let mut unexplained = Vec::new();
        for (number, &result) in body.results(op).iter().enumerate() {
            if !body.type_of(result).is_memref() {
                continue;
            }
            if let Some(view) = &view {
                view.sources(number)
                    .into_iter()
                    .for_each(|source| self.merge(source, result));
            } else if is_heap_allocation(result, body) {
                marks.allocating.push(result);
                let is_ordered = body
                    .parent_region(op)
                    .is_some_and(|region| body.is_ordered(region));
                if !is_ordered || body.attribute(op, MANUAL_DEALLOCATION).is_some() {
                    marks.manual.push(result);
                }
            } else if edges.is_none() && !body.is_allocation(result) {
                unexplained.push(result);
            }
        }
        self.merge_with_operands(&unexplained, &operands, body);
    }

    /// An op that says nothing of its `results` may give a view of any operand. One that is loaded is not.
    fn merge_with_operands(&mut self, results: &[Value], operands: &[Value], body: &Body) {
        // For each type of result, an operand that is in one class with all that it may view.
        let mut sources = HashMap::default();
        for &result in results {
            let ty = body.type_of(result);
            let source = sources.entry(ty).or_insert_with(|| {
                let may_view = |&operand: &Value| body.type_of(operand).element() != ty;
                let mut viewed = operands.iter().copied().filter(may_view);
                let first = viewed.next()?;
                viewed.for_each(|other| self.merge(first, other));
                Some(first)
            });
            if let Some(source) = *source {
                self.merge(source, result);
            }
        }
    }

    fn add_call(&mut self, op: Op, contracts: &Contracts, marks: &mut Marks, body: &Body) {
        let results = body.results(op);
        if body.attribute(op, MANUAL_DEALLOCATION).is_some() {
            // A result may be a view of any operand.
            return marks.manual.extend(body.operands(op).iter().chain(results));
        }
        let Some((contract, first)) =
            direct_call(op, body).and_then(|(name, first)| Some((contracts.get(&name)?, first)))
        else {
            return marks.allocating.extend(results);
        };
        let arguments = &body.operands(op)[first..];
        let kept = arguments
            .iter()
            .zip(&contract.keeps)
            .filter(|(_, keeps)| **keeps);
        marks.manual.extend(kept.map(|(&argument, _)| argument));

        // For each class of the contract, a result that may borrow from its other members.
        let mut borrowers = HashMap::default();
        for (number, (&result, &owned)) in results.iter().zip(&contract.results).enumerate() {
            if owned != Owned::Never {
                marks.allocating.push(result);
            }
            if owned != Owned::Always {
                borrowers.insert(contract.classes[arguments.len() + number], result);
            }
        }
        for (&value, class) in arguments.iter().chain(results).zip(&contract.classes) {
            if let Some(&borrower) = borrowers.get(class) {
                self.merge(value, borrower);
            }
        }
    }

    /// The class of a memref.
    pub fn of(&self, value: Value) -> Option<usize> {
        self.numbers
            .get(&value)
            .map(|&number| self.sets.find(number))
    }

    fn has(&self, value: Value, mark: &HashSet<usize>) -> bool {
        !mark.is_empty() && self.of(value).is_some_and(|class| mark.contains(&class))
    }

    /// Whether `value` may be a buffer that is to be freed after its last use.
    pub fn is_managed(&self, value: Value) -> bool {
        self.has(value, &self.allocating) && !self.is_manual(value)
    }

    pub fn is_manual(&self, value: Value) -> bool {
        self.is_let_go(value) || self.is_pinned(value)
    }

    /// Whether the code may free `value`, or keep it other than in a memref.
    pub fn is_let_go(&self, value: Value) -> bool {
        self.has(value, &self.manual) || self.has(value, &self.resized)
    }

    pub fn is_pinned(&self, value: Value) -> bool {
        self.has(value, &self.pinned)
    }

    /// Whether `value` would not be manual if nothing reallocated it.
    pub fn is_only_resized(&self, value: Value) -> bool {
        !self.has(value, &self.manual) && !self.is_pinned(value)
    }

    /// Whether the address of `value` tells which allocation it is a view of.
    pub fn can_compare(&self, value: Value) -> bool {
        self.of(value)
            .is_some_and(|class| !self.shifted.contains(&class))
    }
}

/// Those of its memref `operands` that `op` frees, or puts where their uses cannot be followed: in an
/// address, or in a value of another type.
fn freed_operands(op: Op, operands: &[Value], body: &Body) -> HashSet<Value> {
    let is_restricted = body
        .cast::<laminir_bufferization::ToTensor>(op)
        .is_some_and(|it| it.restrict);
    let hides_all = is_restricted
        || body.is::<Dealloc>(op)
        || body.is::<UnrealizedCast>(op)
        || body.is::<laminir_memref::ExtractAlignedPointer>(op);
    let effects = body.own_effects(op).into_iter().flatten();
    let frees = effects.filter(|effect| effect.kind == EffectKind::Free);
    match frees.map(|effect| effect.value).collect() {
        Some(freed) if !hides_all => freed,
        _ => operands.iter().copied().collect(),
    }
}
