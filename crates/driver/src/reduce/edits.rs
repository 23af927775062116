//! The ways to make a module smaller. They know no dialect and need not keep the meaning, nor even
//! validity: the verifier weeds out what does not fit.

use std::collections::HashSet;

use laminir_core::{
    Attribute, Block, Body, Branch, FunctionLike, InsertPoint, JumpBuilder, NewOp, Op, Trait, Type,
    UnrealizedCast, Value, require,
};

/// The ops that lead to a body, an op of that, and which of the edit's variants to apply there. A
/// clone of the module has the same handles.
pub struct Site(Vec<Op>, Op, usize);

pub struct Edit {
    pub name: &'static str,
    /// How many ways there are to apply it to an op.
    variants: fn(&Body, Op) -> usize,
    /// Gives `None` if it cannot, and then has at most added ops.
    apply: fn(&mut Body, Op, usize) -> Option<()>,
}

/// Those that remove most come first.
pub const EDITS: &[Edit] = &[
    Edit {
        name: "erased symbols",
        variants: |b, op| (is_movable(b, op) && b.kind(op).has(Trait::Symbol)).into(),
        apply: erase_unused,
    },
    Edit {
        name: "erased unused ops",
        variants: |b, op| is_movable(b, op).into(),
        apply: erase_unused,
    },
    Edit {
        name: "took branches",
        variants: |b, op| Some(b.successors(op).len()).filter(|&n| n > 1).unwrap_or(0),
        apply: take_branch,
    },
    Edit {
        name: "replaced ops by earlier values",
        variants: |b, op| is_movable(b, op).into(),
        apply: |b, op, _| replace(b, op, earlier),
    },
    Edit {
        name: "replaced ops by their operands",
        variants: |b, op| b.operands(op).len(),
        apply: forward_operand,
    },
    Edit {
        name: "replaced ops by constants",
        variants: |b, op| is_movable(b, op).into(),
        apply: |b, op, _| replace(b, op, fresh),
    },
    Edit {
        name: "unwrapped regions",
        variants: |b, op| {
            if is_movable(b, op) {
                b.regions(op).len()
            } else {
                0
            }
        },
        apply: unwrap_region,
    },
    Edit {
        name: "merged blocks",
        variants: |b, op| (b.successors(op).len() == 1).into(),
        apply: merge_blocks,
    },
    Edit {
        name: "simplified operands",
        variants: |b, op| b.operands(op).len(),
        apply: simplify_operand,
    },
    Edit {
        name: "dropped results",
        variants: |b, op| signature(b, op).map_or(0, |it| it.1.len()),
        apply: drop_result,
    },
    Edit {
        name: "dropped arguments",
        variants: |b, op| signature(b, op).map_or(0, |it| it.0.len()),
        apply: drop_argument,
    },
    Edit {
        name: "dropped operands",
        variants: |b, op| {
            if b.kind(op).is_registered() {
                0
            } else {
                b.operands(op).len()
            }
        },
        apply: drop_operand,
    },
    Edit {
        name: "dropped attributes",
        variants: |b, op| b.attributes(op).len(),
        apply: drop_attribute,
    },
];

impl Edit {
    pub fn sites(&self, module: &Body) -> Vec<Site> {
        let mut sites = Vec::new();
        self.gather(module, &mut Vec::new(), &mut sites);
        sites
    }

    fn gather(&self, body: &Body, path: &mut Vec<Op>, sites: &mut Vec<Site>) {
        for op in body.walk(body.root()) {
            sites.extend(
                (0..(self.variants)(body, op)).map(|variant| Site(path.clone(), op, variant)),
            );
            if let Some(nested) = body.nested(op) {
                path.push(op);
                self.gather(nested, path, sites);
                path.pop();
            }
        }
    }

    /// Returns whether it was applied. Earlier edits may have taken the site away.
    pub fn apply(&self, module: &mut Body, site: &Site) -> bool {
        self.apply_within(module, &site.0, site).is_some()
    }

    fn apply_within(
        &self,
        body: &mut Body,
        path: &[Op],
        site @ &Site(_, op, variant): &Site,
    ) -> Option<()> {
        match path {
            [] if body.contains(op) && variant < (self.variants)(body, op) => {
                (self.apply)(body, op, variant)
            }
            [next, rest @ ..] if body.contains(*next) => {
                body.edit_nested(*next, |it| self.apply_within(it, rest, site))?
            }
            _ => None,
        }
    }
}

pub struct Size {
    pub ops: usize,
    /// What every accepted edit must lower, or keep while it shortens the text. That ends the
    /// search.
    pub weight: usize,
}

impl Size {
    pub fn of(body: &Body) -> Self {
        let of_op = |op| {
            let blocks = body
                .regions(op)
                .iter()
                .flat_map(|&region| body.blocks(region));
            let blocks: usize = blocks
                .map(|block| 8 + 4 * body.arguments(block).len())
                .sum();
            let operands: usize = body
                .operands(op)
                .iter()
                .map(|&it| if is_leaf(body, it) { 4 } else { 6 })
                .sum();
            Self {
                ops: 1,
                weight: 1 + blocks + operands + body.results(op).len() + body.attributes(op).len(),
            }
        };
        let each = body
            .walk(body.root())
            .map(|op| body.nested(op).map_or_else(|| of_op(op), Self::of));
        each.fold(Self { ops: 0, weight: 0 }, |sum, it| Self {
            ops: sum.ops + it.ops,
            weight: sum.weight + it.weight,
        })
    }
}

/// Whether `value` depends on no other.
fn is_leaf(body: &Body, value: Value) -> bool {
    body.defining_op(value)
        .is_none_or(|op| body.operands(op).is_empty() && body.regions(op).is_empty())
}

fn is_movable(body: &Body, op: Op) -> bool {
    op != body.root() && !body.kind(op).has(Trait::Terminator) && body.successors(op).is_empty()
}

fn insert<T>(body: &mut Body, new: NewOp<T>, before: Op) -> Op {
    let op = body.create(new.at(body.location(before)));
    body.move_op(op, InsertPoint::Before(before));
    op
}

/// The first leaf of type `ty` that is sure to be there at `op`.
fn earlier(body: &mut Body, op: Op, ty: Type) -> Option<Value> {
    let visible = body
        .ancestors(op)
        .filter_map(|inner| Some((inner, body.block_of(inner)?)))
        .flat_map(|(inner, block)| {
            let entry = body
                .region_of(block)
                .and_then(|region| body.entry(region))
                .unwrap_or(block);
            let before = body
                .ops(block)
                .take_while(move |&other| other != inner)
                .flat_map(|other| body.results(other));
            body.arguments(entry).iter().chain(before)
        });
    visible
        .copied()
        .find(|&value| body.type_of(value) == ty && is_leaf(body, value))
}

/// A zero of type `ty`, or else a value out of nothing.
fn fresh(body: &mut Body, op: Op, ty: Type) -> Option<Value> {
    let zero = Attribute::zero(ty).and_then(|zero| body.context().constant_op(zero, ty, None));
    let made = insert(
        body,
        zero.unwrap_or_else(|| UnrealizedCast::new(&[], &[ty]).untyped()),
        op,
    );
    Some(body.result(made))
}

fn any(body: &mut Body, op: Op, ty: Type) -> Option<Value> {
    earlier(body, op, ty).or_else(|| fresh(body, op, ty))
}

type StandIn = fn(&mut Body, Op, Type) -> Option<Value>;

/// Makes the users of `values` use others that are there at `op`.
fn cut_loose(body: &mut Body, op: Op, values: Vec<Value>, stand_in: StandIn) -> Option<()> {
    let used: Vec<Value> = values
        .into_iter()
        .filter(|&value| !body.is_unused(value))
        .collect();
    let others: Vec<Value> = used
        .iter()
        .map(|&value| stand_in(body, op, body.type_of(value)))
        .collect::<Option<_>>()?;
    for (old, new) in used.into_iter().zip(others) {
        body.replace_all_uses(old, new);
    }
    Some(())
}

fn erase_unused(body: &mut Body, op: Op, _: usize) -> Option<()> {
    body.results(op)
        .iter()
        .all(|&result| body.is_unused(result))
        .then(|| body.erase_op(op))
}

fn replace(body: &mut Body, op: Op, stand_in: StandIn) -> Option<()> {
    cut_loose(body, op, body.results(op).to_vec(), stand_in)?;
    erase_unused(body, op, 0)
}

fn forward_operand(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let (operand, &[result]) = (body.operands(op)[index], body.results(op)) else {
        return None;
    };
    require(
        is_movable(body, op) && operand != result && body.type_of(operand) == body.type_of(result),
    )?;
    body.replace_all_uses(result, operand);
    erase_unused(body, op, 0)
}

fn simplify_operand(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let old = Some(body.operands(op)[index]).filter(|&old| !is_leaf(body, old))?;
    any(body, op, body.type_of(old)).map(|new| body.set_operand(op, index, new))
}

/// Puts the ops of a region in the place of its owner, as if it ran once.
fn unwrap_region(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let block = body.only_block(body.regions(op)[index])?;
    cut_loose(body, op, body.arguments(block).to_vec(), any)?;
    let end = body
        .last_op(block)
        .filter(|&last| body.kind(last).has(Trait::Terminator));
    let yielded = end
        .map(|end| body.operands(end).to_vec())
        .unwrap_or_default();
    for inner in body
        .ops(block)
        .filter(|&inner| Some(inner) != end)
        .collect::<Vec<_>>()
    {
        body.move_op(inner, InsertPoint::Before(op));
    }
    for (result, value) in body.results(op).to_vec().into_iter().zip(yielded) {
        if body.type_of(result) == body.type_of(value) && !body.is_defined_inside(value, op) {
            body.replace_all_uses(result, value);
        }
    }
    replace(body, op, any)
}

fn take_branch(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let passed = body
        .operands(op)
        .get(body.interface::<dyn Branch>(op)?.forwarded(index))?;
    let dialect = body.context().dialects_with::<dyn JumpBuilder>().next()?;
    let jump = dialect.jump(body.successors(op)[index], passed);
    let region = body
        .parent_region(op)
        .filter(|_| body.results(op).is_empty())?;
    insert(body, jump, op);
    body.erase_op(op);
    let mut reached = HashSet::new();
    let mut pending = vec![body.entry(region)?];
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(body.block_successors(block));
        }
    }
    let lost: Vec<Block> = body
        .blocks(region)
        .filter(|block| !reached.contains(block))
        .collect();
    body.erase_blocks(&lost);
    Some(())
}

fn merge_blocks(body: &mut Body, op: Op, _: usize) -> Option<()> {
    let block = body.block_of(op)?;
    let target = body.successors(op)[0];
    let passed = body
        .operands(op)
        .get(body.interface::<dyn Branch>(op)?.forwarded(0))?
        .to_vec();
    let is_only_way =
        target != block && body.block_uses(target).count() == 1 && body.results(op).is_empty();
    require(
        is_only_way
            && passed
                .iter()
                .all(|&value| body.defining_block(value) != Some(target)),
    )?;
    for (old, new) in body.arguments(target).to_vec().into_iter().zip(passed) {
        body.replace_all_uses(old, new);
    }
    body.erase_op(op);
    body.move_ops(body.first_op(target), InsertPoint::End(block));
    body.erase_blocks(&[target]);
    Some(())
}

/// The argument and result types of `op`, if it is the function whose body this is.
fn signature(body: &Body, op: Op) -> Option<(Vec<Type>, Vec<Type>)> {
    let signature = body
        .interface::<dyn FunctionLike>(op)
        .filter(|_| op == body.root())?
        .signature();
    Some((signature.inputs.clone(), signature.results.clone()))
}

/// Returns the blocks of the function.
fn retype(body: &mut Body, op: Op, inputs: Vec<Type>, results: Vec<Type>) -> Option<Vec<Block>> {
    let function = body.interface::<dyn FunctionLike>(op)?;
    let changed = function.with_signature(body, op, Type::function(inputs, results))?;
    let code = function.code(body, op);
    body.update(op, changed);
    Some(
        code.into_iter()
            .flat_map(|code| body.blocks(code))
            .collect(),
    )
}

fn drop_result(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let (inputs, mut results) = signature(body, op)?;
    results.remove(index);
    for block in retype(body, op, inputs, results)? {
        if let Some(end) = body
            .last_op(block)
            .filter(|&last| body.kind(last).has(Trait::ReturnLike))
        {
            drop_operand(body, end, index);
        }
    }
    Some(())
}

fn drop_argument(body: &mut Body, op: Op, index: usize) -> Option<()> {
    let (mut inputs, results) = signature(body, op)?;
    let entry = body.regions(op).first().and_then(|&code| body.entry(code));
    entry
        .is_none_or(|entry| body.is_unused(body.arguments(entry)[index]))
        .then(|| inputs.remove(index))?;
    retype(body, op, inputs, results)?;
    if let Some(entry) = entry {
        body.retain_arguments(entry, |other| other != index);
    }
    Some(())
}

fn drop_operand(body: &mut Body, op: Op, index: usize) -> Option<()> {
    require(body.update(
        op,
        body.blueprint(op).retain_operands(|other| other != index),
    ))
}

fn drop_attribute(body: &mut Body, op: Op, index: usize) -> Option<()> {
    // The root of a nested body has the same attributes, and a site of its own.
    let name = body
        .nested(op)
        .is_none()
        .then(|| body.attributes(op)[index].0)?;
    require(body.update(op, body.blueprint(op).without_attribute(name.as_str())))
}
