//! When two ops are the same but for their locations, and the names of what they define.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use laminir_core::{
    Attribute, Block, Body, Handle, NamedAttribute, Op, OpKind, Trait, Type, Value, require,
};

/// Hashes what [`same_header`] compares, and `extra`.
pub fn hash_header(body: &Body, op: Op, extra: impl Hash) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let kind = body.kind(op);
    (extra, kind, body.properties(op), body.attributes(op)).hash(&mut hasher);
    body.results(op)
        .iter()
        .for_each(|&result| body.type_of(result).hash(&mut hasher));
    let operands = body.operands(op).iter().map(|operand| operand.index());
    if kind.has(Trait::Commutative) {
        let mix = foldhash::quality::FixedState::default();
        operands
            .fold(0, |sum: u64, operand| {
                sum.wrapping_add(mix.hash_one(operand))
            })
            .hash(&mut hasher);
    } else {
        operands.for_each(|operand| operand.hash(&mut hasher));
    }
    hasher.finish()
}

/// Whether the ops agree in all but what is in their regions.
pub fn same_header(body: &Body, first: Op, second: Op) -> bool {
    let kind = body.kind(first);
    let types = |op| body.results(op).iter().map(|&result| body.type_of(result));
    let sorted = |op| {
        let mut operands = Cow::Borrowed(body.operands(op));
        if !operands.is_sorted_by_key(|operand| operand.index()) {
            operands
                .to_mut()
                .sort_unstable_by_key(|operand| operand.index());
        }
        operands
    };
    kind == body.kind(second)
        && (!kind.has(Trait::BoundToParent) || body.parent_op(first) == body.parent_op(second))
        && body.properties(first) == body.properties(second)
        && body.attributes(first) == body.attributes(second)
        && body.regions(first).len() == body.regions(second).len()
        && types(first).eq(types(second))
        && (body.operands(first) == body.operands(second)
            || kind.has(Trait::Commutative) && sorted(first) == sorted(second))
}

/// One item of the [`content`] of an op.
#[derive(PartialEq, Eq, Hash)]
pub enum Token<'a> {
    Region,
    Block,
    Op(OpKind, &'a [Option<Attribute>], &'a [NamedAttribute]),
    /// The end of the regions of an op.
    End,
    Defines(Type),
    /// Whether the value is defined inside, and its number there or else in the body.
    Uses(bool, usize),
    Successor(usize),
}

/// What is in the regions of `op`, in a form that is equal for equivalent ops. `None` if some of it
/// is in another body.
pub fn content(body: &Body, op: Op) -> Option<Vec<Token<'_>>> {
    let mut writer = Writer {
        body,
        values: HashMap::default(),
        blocks: HashMap::default(),
        tokens: Vec::new(),
    };
    let regions = body.walk(op).flat_map(|inner| body.regions(inner));
    for block in regions.flat_map(|&region| body.blocks(region)) {
        writer.blocks.insert(block, writer.blocks.len());
        for &value in body
            .arguments(block)
            .iter()
            .chain(body.ops(block).flat_map(|op| body.results(op)))
        {
            writer.values.insert(value, writer.values.len());
        }
    }
    writer.regions(op)?;
    Some(writer.tokens)
}

struct Writer<'a> {
    body: &'a Body,
    values: HashMap<Value, usize>,
    blocks: HashMap<Block, usize>,
    tokens: Vec<Token<'a>>,
}

impl Writer<'_> {
    fn regions(&mut self, op: Op) -> Option<()> {
        let body = self.body;
        for &region in body.regions(op) {
            self.tokens.push(Token::Region);
            for block in body.blocks(region) {
                self.tokens.push(Token::Block);
                self.define(body.arguments(block));
                body.ops(block).try_for_each(|inner| self.op(inner))?;
            }
        }
        self.tokens.push(Token::End);
        require(body.nested(op).is_none())
    }

    fn op(&mut self, op: Op) -> Option<()> {
        let body = self.body;
        self.tokens.push(Token::Op(
            body.kind(op),
            body.properties(op),
            body.attributes(op),
        ));
        self.define(body.results(op));
        let number = |value: &Value| {
            self.values
                .get(value)
                .map_or((false, value.index()), |&at| (true, at))
        };
        let mut operands: Vec<_> = body.operands(op).iter().map(number).collect();
        if body.kind(op).has(Trait::Commutative) {
            operands.sort_unstable();
        }
        self.tokens.extend(
            operands
                .into_iter()
                .map(|(is_inside, number)| Token::Uses(is_inside, number)),
        );
        self.tokens.extend(
            body.successors(op)
                .iter()
                .map(|block| Token::Successor(self.blocks[block])),
        );
        self.regions(op)
    }

    fn define(&mut self, values: &[Value]) {
        self.tokens.extend(
            values
                .iter()
                .map(|&value| Token::Defines(self.body.type_of(value))),
        );
    }
}
