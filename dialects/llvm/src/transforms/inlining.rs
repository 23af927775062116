//! `--inline`: which calls keep their meaning, and what the copied code needs for that.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{InlineFixup, InlineSite, Inlining, LocationKind};

use crate::metadata::{AliasScope, AliasScopeDomain, LoopAnnotation, Node, is_local_scope};
use crate::{
    Alloca, BlockTag, ByValue, Call, Constant, Func, IndirectBr, Invoke, Landingpad, Layout,
    LlvmDialect, Memcpy, Resume, TailCallKind, VaStart,
};

/// Attributes of LLVM with which a function needs its own frame, or its own rules.
const UNINLINABLE: [&str; 6] = [
    "noinline",
    "optnone",
    "naked",
    "returns_twice",
    "presplitcoroutine",
    "strictfp",
];

impl Inlining for LlvmDialect {
    fn may_inline_call(
        &self,
        InlineSite {
            caller,
            call,
            callee,
            ..
        }: InlineSite,
    ) -> bool {
        let is_plain_call =
            |call: View<Call>| call.tail != TailCallKind::MustTail && call.bundle_sizes.is_empty();
        let Some(function) = callee.cast::<Func>(callee.root()) else {
            return true;
        };
        let is_marked = |item: &Attribute| {
            item.as_str()
                .is_some_and(|name| UNINLINABLE.contains(&name))
        };
        let mut names = function
            .arg_attrs
            .unwrap_or_default()
            .iter()
            .flat_map(|it| it.as_dictionary().unwrap_or_default());
        let has_own_rules = function
            .passthrough
            .unwrap_or_default()
            .iter()
            .any(is_marked)
            || names
                .any(|(name, _)| matches!(name.as_str(), "llvm.inalloca" | "llvm.preallocated"))
            || function.ty().is_variadic
            || function.linkage.is_interposable()
            || function.garbage_collector.is_some()
            || function.arm_streaming
            || function.arm_locally_streaming
            || function.arm_new_za;
        // Its instructions may need a feature, or a mode of arithmetic, that the caller does not have.
        let is_shared = |name: &&str| {
            let own = callee.attribute(callee.root(), name);
            own.is_none() || own == caller.attribute(caller.root(), name)
        };
        let copies = copies_for(caller, call, callee);
        caller.cast::<Call>(call).is_none_or(is_plain_call)
            && !has_own_rules
            && [
                "target_cpu",
                "target_features",
                "denormal_fp_math",
                "denormal_fp_math_f32",
            ]
            .iter()
            .all(is_shared)
            && (copies.is_empty()
                || is_at_top(caller, call)
                    && copies.iter().all(|copy| Layout::of(copy.ty).is_some()))
    }

    fn may_inline_op(&self, op: Op, InlineSite { callee: body, .. }: InlineSite) -> bool {
        let is_tied_to_frame = body.is::<VaStart>(op)
            || body.is::<BlockTag>(op)
            || body.is::<IndirectBr>(op)
            || body.is::<Invoke>(op)
            || body.is::<Landingpad>(op)
            || body.is::<Resume>(op);
        !is_tied_to_frame
            && body
                .cast::<Call>(op)
                .is_none_or(|call| call.tail != TailCallKind::MustTail)
    }
}

/// The arguments of `call` that its function gets a copy of.
fn copies_for(caller: &Body, call: Op, callee: &Body) -> Vec<ByValue> {
    if !callee.is::<Func>(callee.root()) {
        return Vec::new();
    }
    let mut copies = ByValue::all(callee, callee.root());
    if copies.is_empty() {
        copies = ByValue::all(caller, call);
    }
    let count = caller.operands(call).len();
    copies.retain(|copy| copy.position < count);
    copies
}

/// Whether `op` is directly in its function. Deeper down, several threads might run it.
fn is_at_top(body: &Body, op: Op) -> bool {
    body.parent_op(op) == Some(body.root())
}

/// The count of `op`, if it is an `llvm.alloca` of a fixed size in the entry block of `region`.
fn fixed_count(op: Op, region: Region, body: &Body) -> Option<Attribute> {
    let alloca = body.cast::<Alloca>(op).filter(|alloca| !alloca.inalloca)?;
    require(body.block_of(op) == body.entry(region))?;
    body.constant(alloca.count)
        .filter(|count| count.as_int().is_some())
}

fn function_start(body: &Body) -> InsertPoint {
    InsertPoint::Start(
        body.entry(body.regions(body.root())[0])
            .expect("the function holds a call"),
    )
}

impl InlineFixup for LlvmDialect {
    fn hoists(
        &self,
        op: Op,
        InlineSite {
            caller,
            call,
            callee,
            ..
        }: InlineSite,
    ) -> bool {
        is_at_top(caller, call)
            && fixed_count(op, callee.regions(callee.root())[0], callee).is_some()
    }

    fn fix(
        &self,
        call: Op,
        callee: &Body,
        copy: Region,
        arguments: &mut [Value],
        rw: &mut Rewriter,
    ) {
        for by_value in copies_for(rw, call, callee) {
            arguments[by_value.position] =
                copy_argument(arguments[by_value.position], by_value, rw);
        }

        let ops: Vec<Op> = rw
            .blocks(copy)
            .flat_map(|block| rw.ops(block))
            .flat_map(|op| rw.walk(op))
            .collect();
        let scope = debug_scope(callee);
        let mut scopes = FreshScopes::default();
        for op in ops {
            if let Some(scope) = scope {
                mark_as_inlined(op, scope, call, rw);
            }
            if rw.kind(op).dialect() != "llvm" {
                continue;
            }
            scopes.renew(op, rw);
            // `tail` promises that the callee leaves the frame alone, and that is now another.
            if let Some(inner) = rw
                .cast::<Call>(op)
                .filter(|inner| inner.tail == TailCallKind::Tail)
            {
                rw.set(&inner, Call::TAIL, TailCallKind::None);
            }
            if let Some(count) = fixed_count(op, copy, rw).filter(|_| is_at_top(rw, call)) {
                let start = function_start(rw);
                rw.move_op(op, start);
                let count = rw.at(start, |rw| rw.value(Constant::of(count)));
                rw.set_operand(op, 0, count);
            }
        }
    }
}

/// Copies what `pointer` leads to into the frame of the caller, and returns the copy.
fn copy_argument(pointer: Value, by_value: ByValue, rw: &mut Rewriter) -> Value {
    let layout = Layout::of(by_value.ty).expect("the call was checked");
    let pointer_type = rw.type_of(pointer);
    let own = rw.at(function_start(rw), |rw| {
        let one = rw.value(Constant::integer(Type::I64, 1));
        let alignment = by_value
            .alignment
            .filter(|&bytes| bytes as u64 > layout.alignment);
        rw.value(Alloca::new(one, by_value.ty, pointer_type).with(Alloca::ALIGNMENT, alignment))
    });
    let size = rw
        .data_layout()
        .size(by_value.ty)
        .filter(|_| rw.data_layout().entry(crate::ptr()).is_some());
    let size = rw.value(Constant::integer(
        Type::I64,
        size.map_or(layout.size, |size| size.bytes()) as i64,
    ));
    rw.build(Memcpy::new(own, pointer, size, false));
    own
}

/// The function of the source that the root of `function` is.
fn debug_scope(function: &Body) -> Option<Attribute> {
    require(function.is::<Func>(function.root()))?;
    match function
        .context()
        .location_attribute(function.location(function.root()))
        .as_location()?
    {
        LocationKind::Fused(_, scope) => scope.filter(|&scope| is_local_scope(scope)),
        _ => None,
    }
}

/// Tells a debugger that `op` is code of `scope`, which runs at `call`.
fn mark_as_inlined(op: Op, scope: Attribute, call: Op, rw: &mut Rewriter) {
    let [own, caller] = [op, call].map(|op| rw.context().location_attribute(rw.location(op)));
    let at_call = |location: Attribute| {
        let scoped = LocationKind::Fused(vec![location], Some(scope)).into();
        LocationKind::CallSite(scoped, caller)
    };
    rw.set_location(op, at_call(own).into());

    let annotation = rw.attribute(op, "loop_annotation");
    if let Some(record) = annotation
        .and_then(LoopAnnotation::decode)
        .and_then(Node::of)
        && rw.regions(op).is_empty()
    {
        let moved = |(name, value)| match name {
            "startLoc" | "endLoc" => (
                name,
                LocationKind::Fused(vec![at_call(value).into()], Some(Attribute::unit())).into(),
            ),
            _ => (name, value),
        };
        let fields: Vec<_> = record.fields().map(moved).collect();
        let annotation = LoopAnnotation::with(&fields).expect("it has the fields of the old one");
        let changed = [("loop_annotation".into(), annotation)];
        rw.update(op, rw.blueprint(op).with_attributes(&changed));
    }
}

/// New alias scopes for one copy. What a function promises of its accesses holds within each of its
/// calls, and not between two of them.
#[derive(Default)]
struct FreshScopes(HashMap<Attribute, Attribute>);

impl FreshScopes {
    fn renew(&mut self, op: Op, rw: &mut Rewriter) {
        let mut changed = Vec::new();
        for (name, value) in rw.named_attributes(op) {
            match (name.as_str(), value.as_array()) {
                ("alias_scopes" | "noalias_scopes", Some(scopes)) => {
                    changed.push((
                        name,
                        Attribute::array(scopes.iter().map(|&scope| self.fresh(scope))),
                    ));
                }
                ("scope", None) => changed.push((name, self.fresh(value))),
                _ => {}
            }
        }
        if !changed.is_empty() && rw.regions(op).is_empty() {
            rw.update(op, rw.blueprint(op).with_attributes(&changed));
        }
    }

    /// The new scope or domain for an old one.
    fn fresh(&mut self, old: Attribute) -> Attribute {
        if let Some(&new) = self.0.get(&old) {
            return new;
        }
        let Some(record) = AliasScope::decode(old)
            .or(AliasScopeDomain::decode(old))
            .and_then(Node::of)
        else {
            return old;
        };
        let renewed = |(name, value)| match name {
            "id" => (name, Attribute::distinct(Attribute::unit())),
            _ => (name, self.fresh(value)),
        };
        let fields: Vec<_> = record.fields().map(renewed).collect();
        let new = AliasScope::with(&fields).or_else(|_| AliasScopeDomain::with(&fields));
        *self
            .0
            .entry(old)
            .or_insert(new.expect("it has the fields of the old one"))
    }
}
