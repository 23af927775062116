//! The alias analysis of one function.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir_core::{
    AffineMap, Attribute, Body, CallLike, DYNAMIC, Definition, Effect, EffectKind, Ident, Op,
    Trait, Value,
};

use super::facts::{CallFacts, Party};
use super::touch::{Memory, Touch};
use super::views::{MemRefIdentity, ViewOf};
use crate::copies::sources_of;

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

/// Tells whether two values of a body may refer to the same memory. It sees through views, casts,
/// selects, and what branches and regions pass on.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f(%given: memref<4xf32>) {
///     %own = memref.alloc() : memref<4xf32>
///     %view = memref.cast %own : memref<4xf32> to memref<?xf32>
///     return
/// }")?;
/// let function = module.nested(module.nested_ops()[0]).unwrap();
/// # let named = |name| function.values_in(function.root()).find(|&value| function.source_name(value) == Some(name)).unwrap();
///
/// let facts = CallFacts::of(&module);
/// let aliases = Aliases::new(function, &facts);
/// assert!(aliases.may_alias(named("%view"), named("%own")));
/// assert!(!aliases.may_alias(named("%view"), named("%given")));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct Aliases<'a> {
    body: &'a Body,
    facts: &'a CallFacts,
    origins: RefCell<HashMap<Value, Rc<Origins>>>,
    escapes: RefCell<HashMap<Value, bool>>,
}

/// The values that the search for the origins of one value may look at.
const REACH: usize = 256;
/// An allocation with more uses is taken to escape, or each loop that is analyzed would go through
/// all of them.
const MAX_USES: usize = 1024;

impl<'a> Aliases<'a> {
    /// An analysis of `body`, which is in the module that `facts` are about.
    pub fn new(body: &'a Body, facts: &'a CallFacts) -> Self {
        Self {
            body,
            facts,
            origins: RefCell::default(),
            escapes: RefCell::default(),
        }
    }

    pub(super) fn origins(&self, value: Value) -> Rc<Origins> {
        self.origins
            .borrow_mut()
            .entry(value)
            .or_insert_with(|| Rc::new(self.trace(value)))
            .clone()
    }

    fn trace(&self, value: Value) -> Origins {
        let body = self.body;
        let mut found = Origins::default();
        let mut pending = vec![value];
        let mut seen = HashSet::default();
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            if seen.len() > REACH {
                return Origins {
                    all: vec![Origin::Unknown],
                    may_fold: true,
                    may_reach_further: true,
                };
            }
            if let Some(view) = ViewOf::new(body, value) {
                found.may_fold |= view.mapping.may_fold(body);
                found.may_reach_further |= view.mapping.may_leave_source();
                pending.extend(view.sources);
            } else if let Some(sources) = sources_of(body, value) {
                pending.extend(sources.into_iter().map(|(_, source)| source));
            } else {
                found.all.push(origin_of(body, value));
            }
        }
        found
    }

    /// Whether the allocation `value` may be known outside the function, or come back by a way that
    /// is not seen.
    pub fn escapes(&self, value: Value) -> bool {
        *self
            .escapes
            .borrow_mut()
            .entry(value)
            .or_insert_with(|| may_escape(self.body, value))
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
        let may_meet = |&origin: &Origin| {
            others
                .all
                .iter()
                .any(|&other| self.origins_meet(origin, other))
        };
        self.origins(a).all.iter().any(may_meet) && !self.facts.checked.are_apart(self.body, a, b)
    }

    /// Whether `a` and `b` may be views of one allocation, global or argument.
    pub fn may_share_source(&self, a: Value, b: Value) -> bool {
        let others = self.origins(b);
        self.origins(a)
            .all
            .iter()
            .any(|origin| others.all.contains(origin))
    }

    /// Whether `a` and `b` may have anything in common.
    pub fn may_meet(&self, a: Memory, b: Memory) -> bool {
        match (a, b) {
            (Memory::Of(a), Memory::Of(b)) => self.may_alias(a, b),
            (Memory::Of(_), Memory::Output) | (Memory::Output, Memory::Of(_)) => false,
            (Memory::Of(value), Memory::Any) | (Memory::Any, Memory::Of(value)) => self
                .origins(value)
                .all
                .iter()
                .any(|&origin| self.origins_meet(origin, Origin::Unknown)),
            _ => true,
        }
    }

    /// Whether different subscripts of the memref `value` are sure to be different elements.
    pub fn is_injective(&self, value: Value) -> bool {
        let Some(ty) = self.body.type_of(value).as_memref() else {
            return false;
        };
        let Some(layout) = ty.strides_and_offset() else {
            return ty
                .layout
                .and_then(Attribute::as_affine_map)
                .is_some_and(AffineMap::is_permutation);
        };
        if ty.layout.is_none()
            || !layout.strides.contains(&DYNAMIC)
                && !ty.shape.iter().skip(1).any(|&size| size == DYNAMIC)
        {
            return ty.layout.is_none() || strides_separate(&ty.shape, &layout.strides);
        }
        layout.strides == [1] || !self.may_overlap_itself(value)
    }

    pub(super) fn may_overlap_itself(&self, value: Value) -> bool {
        let origins = self.origins(value);
        let has_layout = |value| {
            self.body
                .type_of(value)
                .as_memref()
                .is_none_or(|ty| ty.layout.is_some())
        };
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

    /// What `op` touches. The ops in its regions are not counted if it has
    /// [`Trait::RecursiveEffects`].
    pub fn touches(&self, op: Op) -> Vec<Touch> {
        let body = self.body;
        let anything = || {
            let references = body.walk(op).flat_map(|inner| body.operands(inner));
            let memrefs = references
                .filter(|&&value| body.type_of(value).is_memref())
                .map(|&value| Memory::Of(value));
            let both = |memory| [false, true].map(|is_write| Touch { memory, is_write });
            memrefs.chain([Memory::Any]).flat_map(both).collect()
        };
        if body.kind(op).has(Trait::Prints) {
            return vec![Touch {
                memory: Memory::Output,
                is_write: true,
            }];
        } else if let Some(call) = body.interface::<dyn CallLike>(op) {
            return self.facts.touches(&**call).unwrap_or_else(anything);
        }
        let has_hidden_ops = !body.kind(op).has(Trait::RecursiveEffects)
            && body
                .walk(op)
                .skip(1)
                .any(|inner| !body.is_effect_free(inner));
        let Some(effects) = body.own_effects(op).filter(|_| !has_hidden_ops) else {
            return anything();
        };
        let touch = |effect: Effect| Touch {
            memory: effect.value.map_or(Memory::Any, Memory::Of),
            is_write: effect.kind != EffectKind::Read,
        };
        effects
            .filter(|effect| effect.kind != EffectKind::Allocate)
            .map(touch)
            .collect()
    }

    /// What `op` and the ops in it touch, each with the op that does.
    pub fn all_touches(&self, op: Op) -> Vec<(Op, Touch)> {
        let mut all = Vec::new();
        let mut walk = self.body.walk(op);
        while let Some(inner) = walk.next() {
            all.extend(self.touches(inner).into_iter().map(|touch| (inner, touch)));
            if !self.body.kind(inner).has(Trait::RecursiveEffects) {
                walk.skip_regions();
            }
        }
        all
    }
}

/// Whether each stride goes past all that the lesser ones reach. Only the first size may be
/// dynamic.
fn strides_separate(shape: &[i64], strides: &[i64]) -> bool {
    let size = |size: i64| {
        if size == DYNAMIC {
            i128::from(i64::MAX)
        } else {
            size.into()
        }
    };
    let mut steps: Vec<(i128, i128)> = strides
        .iter()
        .zip(shape)
        .map(|(&stride, &extent)| (i128::from(stride).abs(), size(extent)))
        .collect();
    steps.retain(|step| step.1 > 1);
    steps.sort_unstable();
    let further = |reach: i128, (stride, size)| {
        (stride > reach).then(|| reach.saturating_add(stride * (size - 1)))
    };
    steps.into_iter().try_fold(0, further).is_some()
}

/// Where `memref` comes from, if it is neither a view nor a copy of another.
fn origin_of(body: &Body, memref: Value) -> Origin {
    if let Definition::Argument(block, at) = body.definition(memref)
        && body.block_owner(block) == Some(body.root())
        && body.previous_block(block).is_none()
    {
        return Origin::Argument(at);
    }
    match MemRefIdentity::of(body, memref) {
        MemRefIdentity::Global(name) => Origin::Global(name),
        MemRefIdentity::Value(_) if body.is_allocation(memref) => Origin::Allocation(memref),
        MemRefIdentity::Value(_) => Origin::Unknown,
    }
}

fn may_escape(body: &Body, allocation: Value) -> bool {
    let mut pending = vec![allocation];
    let mut uses = 0;
    while let Some(memref) = pending.pop() {
        for op in body.users(memref) {
            uses += 1;
            if uses > MAX_USES {
                return true;
            }
            let is_its_view = |&result: &Value| {
                ViewOf::new(body, result).is_some_and(|view| view.only_source() == Some(memref))
            };
            let views: Vec<Value> = body
                .results(op)
                .iter()
                .copied()
                .filter(is_its_view)
                .collect();
            if views.is_empty() && !only_looks_at(body, op, memref) {
                return true;
            }
            pending.extend(views);
        }
    }
    false
}

/// Whether `op` keeps `memref` to itself: it asks for its shape, or touches its elements.
fn only_looks_at(body: &Body, op: Op, memref: Value) -> bool {
    let is_touched = body
        .own_effects(op)
        .into_iter()
        .flatten()
        .any(|effect| effect.value == Some(memref));
    // An op with a memref for an element may be storing this one.
    let may_store_it = body
        .operands(op)
        .iter()
        .any(|&operand| body.type_of(operand).element().is_memref());
    // A pointer can be stored in the memory that it points to.
    let uses = body
        .operands(op)
        .iter()
        .filter(|&&operand| operand == memref);
    let may_store_it = may_store_it || !body.type_of(memref).is_memref() && uses.count() > 1;
    let may_return_it = body
        .results(op)
        .iter()
        .any(|&result| body.type_of(result) == body.type_of(memref));
    body.kind(op).has(Trait::ShapeQuery) || is_touched && !may_store_it && !may_return_it
}
