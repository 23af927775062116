//! Merging blocks that differ at most in the values that they use from outside. Those become
//! arguments.
//!
//! ```mlir
//!   cf.cond_br %c, ^a, ^b                 cf.cond_br %c, ^a(%x : i32), ^a(%y : i32)
//! ^a:                             ==>   ^a(%merged: i32):
//!   return %x : i32                       return %merged : i32
//! ^b:
//!   return %y : i32
//! ```
//!
//! Blocks are found alike by hashing their shape. A merge can make only the predecessors alike in
//! turn, so each round looks at just those.

use foldhash::{HashMap, HashSet};
use laminir_analysis::{AffineOperands, AffineScope};
use laminir_core::{Attribute, Block, Body, Branch, NamedAttribute, Op, Region, Type, Use, Value};

use crate::{Rewriter, can_forward};

/// Along a chain of merged blocks the arguments add up, which without a limit takes quadratic
/// space.
const MAX_ARGUMENTS: usize = 64;

pub(super) fn merge_all(rw: &mut Rewriter) {
    for region in rw.branching_regions().collect::<Vec<_>>() {
        merge_in(region, rw);
        forward_constant_arguments(region, rw);
    }
}

/// One item of the shape of a block.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    /// An op, by the [index](laminir_core::OpKind::index) of its kind.
    Op(usize, Vec<Option<Attribute>>, Vec<NamedAttribute>),
    EmptyRegion,
    Defines(Type),
    /// A use of the value with this number among those of the block.
    Inner(usize),
    /// A use of any value of this type from outside.
    Outer(Type),
    /// A use of a value that no argument can stand for.
    Fixed(Value),
    Successor(Block),
}

fn merge_in(region: Region, rw: &mut Rewriter) {
    let mut known = HashMap::<Vec<Token>, Block>::default();
    let mut candidates: Vec<Block> = rw.blocks(region).collect();
    while !candidates.is_empty() {
        let groups = find_groups(&candidates, &mut known, rw);
        let mut edges = Edges::default();
        let merged: Vec<&Vec<Block>> = groups
            .iter()
            .filter(|group| unify(group, &mut edges, rw))
            .collect();
        candidates = edges
            .branches
            .iter()
            .filter_map(|&op| rw.block_of(op))
            .collect();
        edges.apply(rw);
        for group in merged {
            rw.erase_blocks(&group[1..]);
        }
        candidates.retain(|&block| rw.contains_block(block));
    }
}

/// The groups of two or more blocks of one shape that hold a candidate. `known` has a block that
/// once had each shape.
fn find_groups(
    candidates: &[Block],
    known: &mut HashMap<Vec<Token>, Block>,
    body: &Body,
) -> Vec<Vec<Block>> {
    let mut groups: Vec<Vec<Block>> = Vec::new();
    let mut positions = HashMap::<Vec<Token>, usize>::default();
    for &block in candidates {
        let Some(tokens) = shape(block, body) else {
            continue;
        };
        let position = *positions.entry(tokens).or_insert_with_key(|tokens| {
            let still_has_it = |&earlier: &Block| {
                body.contains_block(earlier) && shape(earlier, body).as_ref() == Some(tokens)
            };
            groups.push(vec![
                known
                    .get(tokens)
                    .copied()
                    .filter(still_has_it)
                    .unwrap_or(block),
            ]);
            groups.len() - 1
        });
        if groups[position][0] != block {
            groups[position].push(block);
        }
    }
    known.extend(
        positions
            .into_iter()
            .map(|(tokens, position)| (tokens, groups[position][0])),
    );
    groups.retain(|group| group.len() > 1);
    groups
}

/// `None` if the block cannot be merged with any other.
fn shape(block: Block, body: &Body) -> Option<Vec<Token>> {
    body.previous_block(block)?;
    // A block argument is a symbol for affine ops only at the top of their scope.
    let is_top_level = body.implements::<dyn AffineScope>(body.block_owner(block)?);
    let keeps_symbols = is_top_level
        || !body
            .ops(block)
            .any(|op| body.implements::<dyn AffineOperands>(op));
    let takes_arguments = keeps_symbols && has_plain_edges(block, body);

    let defined = body
        .arguments(block)
        .iter()
        .chain(body.ops(block).flat_map(|op| body.results(op)));
    let numbers: HashMap<Value, usize> = defined.copied().zip(0..).collect();
    if numbers.keys().any(|&value| {
        body.users(value)
            .any(|user| body.block_of(user) != Some(block))
    }) {
        return None;
    }

    let definitions = |values| body.types_of(values).into_iter().map(Token::Defines);
    let mut tokens: Vec<Token> = definitions(body.arguments(block)).collect();
    for op in body.ops(block) {
        let regions = body.regions(op);
        if regions.iter().any(|&region| body.entry(region).is_some()) || body.nested(op).is_some() {
            return None;
        }
        tokens.push(Token::Op(
            body.kind(op).index(),
            body.properties(op).to_vec(),
            body.attributes(op).to_vec(),
        ));
        tokens.extend(regions.iter().map(|_| Token::EmptyRegion));
        tokens.extend(definitions(body.results(op)));
        tokens.extend(
            body.operands(op)
                .iter()
                .map(|&value| match numbers.get(&value) {
                    Some(&number) => Token::Inner(number),
                    None if takes_arguments => Token::Outer(body.type_of(value)),
                    None => Token::Fixed(value),
                }),
        );
        tokens.extend(
            body.successors(op)
                .iter()
                .map(|&successor| Token::Successor(successor)),
        );
    }
    Some(tokens)
}

/// Whether every edge into `block` can pass any value that is defined before it.
fn has_plain_edges(block: Block, body: &Body) -> bool {
    body.block_uses(block)
        .all(|edge| body.implements::<dyn Branch>(edge.op) && body.results(edge.op).is_empty())
}

/// Makes the first block of `group` fit to stand for all, and notes the edges to change. Returns
/// whether it did.
fn unify(group: &[Block], edges: &mut Edges, rw: &mut Rewriter) -> bool {
    let first = group[0];
    let operands = |&block: &Block| {
        rw.ops(block)
            .flat_map(|op| rw.operands(op))
            .copied()
            .collect()
    };
    let rows: Vec<Vec<Value>> = group.iter().map(operands).collect();
    let uses = rw
        .ops(first)
        .flat_map(|op| (0..rw.operands(op).len()).map(move |index| Use { op, index }));

    // For each new argument, its value in each block. Uses that agree in all the blocks share one.
    let mut columns: Vec<Vec<Value>> = Vec::new();
    let mut replaced = Vec::new();
    for (position, found) in uses.enumerate() {
        let column: Vec<Value> = rows.iter().map(|row| row[position]).collect();
        if rw.defining_block(column[0]) == Some(first)
            || column.iter().all(|&value| value == column[0])
        {
            continue;
        }
        let number = columns
            .iter()
            .position(|known| *known == column)
            .unwrap_or(columns.len());
        if number == columns.len() {
            columns.push(column);
        }
        if rw.arguments(first).len() + columns.len() > MAX_ARGUMENTS {
            return false;
        }
        replaced.push((found, number));
    }

    let takes_columns = |edge: Use| {
        let mut types = columns.iter().map(|column| rw.type_of(column[0]));
        types.all(|ty| can_forward(edge.op, ty, rw))
    };
    if !group
        .iter()
        .all(|&block| rw.block_uses(block).all(takes_columns))
    {
        return false;
    }

    rw.focus(rw.first_op(first).expect("it has a terminator"));
    let arguments: Vec<Value> = columns
        .iter()
        .map(|column| rw.add_argument(first, rw.type_of(column[0])))
        .collect();
    for (found, number) in replaced {
        rw.set_operand(found.op, found.index, arguments[number]);
    }
    for (member, &block) in group.iter().enumerate() {
        for edge in rw.block_uses(block) {
            edges.add(
                edge,
                first,
                columns.iter().map(|column| column[member]).collect(),
            );
        }
    }
    true
}

/// The edges to change, gathered so that a branch with many successors is rebuilt once in a round.
#[derive(Default)]
struct Edges {
    branches: Vec<Op>,
    seen: HashSet<Op>,
    /// The new successor, and the values to pass after the old ones.
    changes: HashMap<Use, (Block, Vec<Value>)>,
}

impl Edges {
    fn add(&mut self, edge: Use, target: Block, added: Vec<Value>) {
        if self.seen.insert(edge.op) {
            self.branches.push(edge.op);
        }
        self.changes.insert(edge, (target, added));
    }

    fn apply(self, rw: &mut Rewriter) {
        for op in self.branches {
            let Some(branch) = rw.interface::<dyn Branch>(op) else {
                // The blocks after such an op are merged only if they need no new argument.
                for index in 0..rw.successors(op).len() {
                    if let Some(&(target, _)) = self.changes.get(&Use { op, index }) {
                        rw.set_successor(op, index, target);
                    }
                }
                continue;
            };
            let mut successors = rw.successors(op).to_vec();
            let mut arguments = Vec::new();
            for (index, successor) in successors.iter_mut().enumerate() {
                let mut passed = rw.operands(op)[branch.forwarded(index)].to_vec();
                if let Some((target, added)) = self.changes.get(&Use { op, index }) {
                    *successor = *target;
                    passed.extend(added);
                }
                arguments.push(passed);
            }
            rw.update(
                op,
                branch
                    .with_forwarded(rw, op, &arguments)
                    .with_successors(&successors),
            );
        }
    }
}

/// Replaces each block argument to which every edge passes one value. The next sweep erases it.
fn forward_constant_arguments(region: Region, rw: &mut Rewriter) {
    // For each block, the operands that each edge into it passes.
    let mut incoming = HashMap::<Block, Vec<Use>>::default();
    for op in rw.blocks(region).filter_map(|block| rw.last_op(block)) {
        let Some(branch) = rw.interface::<dyn Branch>(op) else {
            continue;
        };
        for (index, &block) in rw.successors(op).iter().enumerate() {
            if !rw.arguments(block).is_empty() {
                incoming.entry(block).or_default().push(Use {
                    op,
                    index: branch.forwarded(index).start,
                });
            }
        }
    }
    for block in rw.blocks(region).collect::<Vec<_>>() {
        let Some(starts) = incoming.get(&block).filter(|_| has_plain_edges(block, rw)) else {
            continue;
        };
        for (position, argument) in rw.arguments(block).to_vec().into_iter().enumerate() {
            let passed = |start: &Use| rw.operands(start.op)[start.index + position];
            let value = passed(&starts[0]);
            if starts.iter().all(|start| passed(start) == value) {
                rw.replace_uses(argument, value);
            }
        }
    }
}
