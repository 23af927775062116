//! The alias analysis of one function.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_arith as arith;
use laminir_memref as memref;
use laminir_vector as vector;

use super::calls::{CallFacts, Party};
use crate::copies::sources_of;

/// What an op touches.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Memory {
    /// Some of what this value refers to.
    Of(Value),
    /// The program's output.
    Output,
    /// Anything but the allocations that the function keeps to itself.
    Any,
}

/// One way in which an op touches memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Touch {
    /// What it touches.
    pub memory: Memory,
    /// Whether it changes or frees that. If not, it reads.
    pub is_write: bool,
}

/// Where a buffer comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Origin {
    Allocation(Value),
    Global(Ident),
    Argument(usize),
    Unknown,
}

/// All that a value may be a view of.
#[derive(Default)]
pub(super) struct Origins {
    pub all: Vec<Origin>,
    /// Whether a view on the way may give one element several subscripts.
    pub may_fold: bool,
    /// Whether a view on the way may hold elements that its source does not.
    pub may_reach_further: bool,
}

/// Tells whether two values of a body may refer to the same memory. It sees through views, casts, selects, and
/// what branches and regions pass on.
pub struct Aliases<'a> {
    body: &'a Body,
    facts: &'a CallFacts,
    origins: RefCell<HashMap<Value, Rc<Origins>>>,
    escapes: RefCell<HashMap<Value, bool>>,
}

/// The values that the search for the origins of one value may look at.
const REACH: usize = 256;
/// An allocation with more uses is taken to escape, or each loop that is analyzed would go through all of them.
const MAX_USES: usize = 1024;

impl<'a> Aliases<'a> {
    /// An analysis of `body`, which is in the module that `facts` are about.
    pub fn new(body: &'a Body, facts: &'a CallFacts) -> Self {
        Self { body, facts, origins: RefCell::default(), escapes: RefCell::default() }
    }

    pub(super) fn origins(&self, value: Value) -> Rc<Origins> {
        self.origins.borrow_mut().entry(value).or_insert_with(|| Rc::new(self.trace(value))).clone()
    }

    fn trace(&self, value: Value) -> Origins {
        let (body, mut found) = (self.body, Origins::default());
        let (mut pending, mut seen) = (vec![value], HashSet::default());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let op = body.defining_op(value);
            if seen.len() > REACH {
                return Origins { all: vec![Origin::Unknown], may_fold: true, may_reach_further: true };
            } else if let Some(op) = op.filter(|&op| is_view(body, op)) {
                found.may_fold |= may_fold(body, op);
                found.may_reach_further |= may_reach_further(body, op);
                pending.extend(viewed(body, op, value));
            } else if let Some(sources) = sources_of(body, value) {
                pending.extend(sources.into_iter().map(|source| source.1));
            } else {
                found.all.push(match body.definition(value) {
                    Definition::Argument(block, at)
                        if body.block_owner(block) == Some(body.root())
                            && body.previous_block(block).is_none() =>
                    {
                        Origin::Argument(at)
                    }
                    _ if is_allocation(body, value) => Origin::Allocation(value),
                    _ => (body.producer::<memref::GetGlobal>(value))
                        .map_or(Origin::Unknown, |global| Origin::Global(global.name)),
                });
            }
        }
        found
    }

    /// Whether the allocation `value` may be known outside the function, or come back by a way that is not seen.
    pub fn escapes(&self, value: Value) -> bool {
        let body = self.body;
        let search = || {
            let (mut pending, mut uses) = (vec![value], 0);
            while let Some(view) = pending.pop() {
                for op in body.users(view) {
                    uses += 1;
                    if uses > MAX_USES {
                        return true;
                    }
                    let is_touched =
                        body.own_effects(op).into_iter().flatten().any(|effect| effect.value == Some(view));
                    // An op with a memref for an element may be storing this one.
                    let holds_memrefs = |&operand: &Value| body.type_of(operand).element().is_memref();
                    if is_view(body, op) && !body.is::<arith::Select>(op) {
                        pending.extend(
                            body.results(op).iter().filter(|&&result| body.type_of(result).is_memref()),
                        );
                    } else if !(body.is::<memref::Dim>(op) || body.is::<memref::Rank>(op))
                        && (!is_touched
                            || body.operands(op).iter().any(holds_memrefs)
                            || body
                                .results(op)
                                .iter()
                                .any(|&result| body.type_of(result) == body.type_of(view)))
                    {
                        return true;
                    }
                }
            }
            false
        };
        *self.escapes.borrow_mut().entry(value).or_insert_with(search)
    }

    fn origins_meet(&self, a: Origin, b: Origin) -> bool {
        use Origin::*;
        let overlap = |a, b| self.facts.may_overlap(self.body, a, b);
        match (a, b) {
            _ if a == b => true,
            (Allocation(value), Unknown) | (Unknown, Allocation(value)) => self.escapes(value),
            (Allocation(_), _) | (_, Allocation(_)) | (Global(_), Global(_)) => false,
            (Unknown, _) | (_, Unknown) => true,
            (Argument(a), Argument(b)) => overlap(a, Party::Argument(b)),
            (Argument(at), Global(_)) | (Global(_), Argument(at)) => overlap(at, Party::Globals),
        }
    }

    /// Whether `a` and `b` may have a byte in common.
    pub fn may_alias(&self, a: Value, b: Value) -> bool {
        let others = self.origins(b);
        let may_meet = |&origin: &Origin| others.all.iter().any(|&other| self.origins_meet(origin, other));
        self.origins(a).all.iter().any(may_meet) && !self.facts.checked.are_apart(self.body, a, b)
    }

    /// Whether `a` and `b` may be views of one allocation, global or argument.
    pub(crate) fn may_share_source(&self, a: Value, b: Value) -> bool {
        let others = self.origins(b);
        self.origins(a).all.iter().any(|origin| others.all.contains(origin))
    }

    /// Whether `a` and `b` may have anything in common.
    pub fn may_meet(&self, a: Memory, b: Memory) -> bool {
        match (a, b) {
            (Memory::Of(a), Memory::Of(b)) => self.may_alias(a, b),
            (Memory::Of(_), Memory::Output) | (Memory::Output, Memory::Of(_)) => false,
            (Memory::Of(value), Memory::Any) | (Memory::Any, Memory::Of(value)) => {
                self.origins(value).all.iter().any(|&origin| self.origins_meet(origin, Origin::Unknown))
            }
            _ => true,
        }
    }

    /// Whether different subscripts of the memref `value` are sure to be different elements.
    pub fn is_injective(&self, value: Value) -> bool {
        let Some(ty) = self.body.type_of(value).as_memref() else { return false };
        let Some(layout) = ty.strides_and_offset() else {
            return ty.layout.and_then(Attribute::as_affine_map).is_some_and(AffineMap::is_permutation);
        };
        if ty.layout.is_none()
            || !layout.strides.contains(&DYNAMIC) && !ty.shape.iter().skip(1).any(|&size| size == DYNAMIC)
        {
            return ty.layout.is_none() || strides_separate(&ty.shape, &layout.strides);
        }
        layout.strides == [1] || !self.may_overlap_itself(value)
    }

    pub(super) fn may_overlap_itself(&self, value: Value) -> bool {
        let origins = self.origins(value);
        let has_layout = |value| self.body.type_of(value).as_memref().is_none_or(|ty| ty.layout.is_some());
        let is_folded = |origin: &Origin| match *origin {
            Origin::Argument(at) => {
                let entry = self.body.entry(self.body.regions(self.body.root())[0]);
                let argument = entry.map(|entry| self.body.arguments(entry)[at]);
                argument.is_none_or(|argument| {
                    has_layout(argument) && !self.facts.checked.unfolded.contains(&argument)
                }) && self.facts.may_overlap(self.body, at, Party::Argument(at))
            }
            Origin::Allocation(value) => has_layout(value),
            Origin::Global(_) => false,
            Origin::Unknown => true,
        };
        has_layout(value) && (origins.may_fold || origins.all.iter().any(is_folded))
    }

    /// What `op` touches. The ops in its regions are not counted if it has [`Trait::RecursiveEffects`].
    pub fn touches(&self, op: Op) -> Vec<Touch> {
        let body = self.body;
        let anything = || {
            let references = body.walk(op).flat_map(|inner| body.operands(inner));
            let memrefs =
                references.filter(|&&value| body.type_of(value).is_memref()).map(|&value| Memory::Of(value));
            let both = |memory| [false, true].map(|is_write| Touch { memory, is_write });
            memrefs.chain([Memory::Any]).flat_map(both).collect()
        };
        if body.is::<vector::Print>(op) {
            return vec![Touch { memory: Memory::Output, is_write: true }];
        } else if let Some(call) = body.interface::<dyn CallLike>(op) {
            return self.facts.touches(&**call).unwrap_or_else(anything);
        }
        let has_hidden_ops = !body.kind(op).has(Trait::RecursiveEffects)
            && body.walk(op).skip(1).any(|inner| !body.is_effect_free(inner));
        let Some(effects) = body.own_effects(op).filter(|_| !has_hidden_ops) else { return anything() };
        let touch = |effect: Effect| Touch {
            memory: effect.value.map_or(Memory::Any, Memory::Of),
            is_write: effect.kind != EffectKind::Read,
        };
        effects.filter(|effect| effect.kind != EffectKind::Allocate).map(touch).collect()
    }

    /// What `op` and the ops in it touch, each with the op that does.
    pub fn all_touches(&self, op: Op) -> Vec<(Op, Touch)> {
        let (mut all, mut walk) = (Vec::new(), self.body.walk(op));
        while let Some(inner) = walk.next() {
            all.extend(self.touches(inner).into_iter().map(|touch| (inner, touch)));
            if !self.body.kind(inner).has(Trait::RecursiveEffects) {
                walk.skip_regions();
            }
        }
        all
    }
}

/// Whether each stride goes past all that the lesser ones reach. Only the first size may be dynamic.
fn strides_separate(shape: &[i64], strides: &[i64]) -> bool {
    let size = |size: i64| if size == DYNAMIC { i128::from(i64::MAX) } else { size.into() };
    let mut steps: Vec<(i128, i128)> =
        strides.iter().zip(shape).map(|(&stride, &own)| (i128::from(stride).abs(), size(own))).collect();
    steps.retain(|step| step.1 > 1);
    steps.sort_unstable();
    let further =
        |reach: i128, (stride, size)| (stride > reach).then(|| reach.saturating_add(stride * (size - 1)));
    steps.into_iter().try_fold(0, further).is_some()
}

pub(crate) fn is_allocation(body: &Body, value: Value) -> bool {
    let effects = body.defining_op(value).and_then(|op| body.own_effects(op));
    effects
        .is_some_and(|mut effects| effects.any(|effect| effect == Effect::new(EffectKind::Allocate, value)))
}

/// Whether each memref that `op` gives is a part of one of its operands.
pub(super) fn is_view(body: &Body, op: Op) -> bool {
    let kinds = [
        memref::Cast::kind(),
        memref::MemorySpaceCast::kind(),
        memref::AssumeAlignment::kind(),
        memref::DistinctObjects::kind(),
        memref::SubView::kind(),
        memref::ReinterpretCast::kind(),
        memref::ByteView::kind(),
        memref::Transpose::kind(),
        memref::Reshape::kind(),
        memref::ExpandShape::kind(),
        memref::CollapseShape::kind(),
        memref::ExtractStridedMetadata::kind(),
        arith::Select::kind(),
    ];
    kinds.contains(&body.kind(op))
}

pub(super) fn viewed(body: &Body, view: Op, result: Value) -> Vec<Value> {
    let operands = body.operands(view);
    match body.definition(result) {
        Definition::Result(_, at) if body.is::<memref::DistinctObjects>(view) => vec![operands[at]],
        _ if body.is::<arith::Select>(view) => operands[1..].to_vec(),
        _ => vec![operands[0]],
    }
}

fn may_fold(body: &Body, view: Op) -> bool {
    let may_be_zero = |step: &Mixed| match *step {
        Mixed::Static(step) => step == 0,
        Mixed::Dynamic(step) => body.constant_int(step).is_none_or(|step| step == 0),
    };
    body.is::<memref::ReinterpretCast>(view)
        || body.cast::<memref::SubView>(view).is_some_and(|slice| slice.lists()[2].iter().any(may_be_zero))
}

/// Whether `view` may hold elements of the buffer that its source does not.
pub(super) fn may_reach_further(body: &Body, view: Op) -> bool {
    body.is::<memref::ReinterpretCast>(view) || body.is::<memref::ExtractStridedMetadata>(view)
}
