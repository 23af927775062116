//! The ops and values that the left side of a rule asks for.

use fastrand::Rng;
use foldhash::HashMap;
use laminir::__private::Arity;
use laminir::prelude::*;
use laminir::rule::{Item, OpPattern, Part, Pattern, Variable};
use laminir::{FieldPlace, rule};

/// The number of a value of a shape.
pub(super) type Slot = usize;

#[derive(Clone)]
pub(super) enum Source {
    /// Any value.
    Free,
    /// A constant that equals one of these.
    Literal(Vec<Item>),
    /// Any constant that is an op of this kind. The variables hold its attribute.
    Constant(OpKind, Vec<Variable>),
    /// An op of the shape.
    Op,
}

#[derive(Clone)]
pub(super) struct ShapeOp {
    pub variable: Variable,
    pub kinds: Vec<OpKind>,
    /// Its operands, and then its results.
    pub slots: Vec<Slot>,
    /// The attributes that the pattern looks at, each with the values that it allows, if it lists them.
    pub attributes: Vec<(Part, Vec<Item>)>,
}

/// Its first op is the root. It may admit more than the rule matches.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub sources: Vec<Source>,
    pub ops: Vec<ShapeOp>,
    /// The types that the pattern names.
    pub types: Vec<Type>,
    values: HashMap<Variable, Slot>,
    /// The slots of each op that has been read.
    known_ops: HashMap<Variable, Vec<Slot>>,
}

/// Why a pattern has no shape.
type Read<T> = std::result::Result<T, &'static str>;

const TANGLED: &str = "its values are tied in a way that cannot be made up";

/// Whether an op of this kind is no more than its types and properties.
pub(super) fn is_simple(kind: OpKind) -> bool {
    let info = kind.0;
    let mut values = info.operands.iter().chain(info.results);
    values.all(|it| it.arity == Arity::One)
        && !info.results.is_empty()
        && info.regions.is_empty()
        && info.successors.is_empty()
}

/// The patterns that `pattern` is all of.
fn conjuncts(pattern: &Pattern) -> Vec<&Pattern> {
    match pattern {
        Pattern::All(all) => all.iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}

fn bound_variables(pattern: &Pattern) -> impl Iterator<Item = Variable> {
    conjuncts(pattern).into_iter().filter_map(|it| match it {
        Pattern::Bind(variable) => Some(*variable),
        _ => None,
    })
}

fn listed_items(pattern: &Pattern) -> Option<&Vec<Item>> {
    conjuncts(pattern).into_iter().find_map(|it| match it {
        Pattern::OneOf(items) => Some(items),
        _ => None,
    })
}

pub(super) fn is_attribute(part: Part) -> bool {
    matches!(
        part,
        Part::Attribute(_) | Part::Field(FieldPlace::Property(_))
    )
}

pub(super) fn result_position(part: Part) -> Option<usize> {
    match part {
        Part::Field(FieldPlace::Result(at)) => Some(at.into()),
        Part::Result(at) | Part::ResultOfGroup(at) => Some(at),
        _ => None,
    }
}

impl Shape {
    pub fn of(root: &OpPattern) -> Read<Self> {
        let mut shape = Self::default();
        shape.read_op(root, None)?;
        Ok(shape)
    }

    /// An op of kind `root`. Some of its operands are ops of `peers`, and some are the same.
    pub fn random(root: OpKind, peers: &[OpKind], random: &mut Rng) -> Self {
        let mut shape = Self::default();
        shape.add_op(Variable(0), vec![root]);
        for position in 0..root.0.operands.len() {
            let slot = shape.ops[0].slots[position];
            let kind = random.choice(peers).filter(|_| random.bool());
            if let Some(&kind) = kind.map(|kind| if random.u8(..4) == 0 { &root } else { kind }) {
                let op = shape.add_op(Variable(0), vec![kind]);
                shape.merge(shape.ops[op].slots[kind.0.operands.len()], slot);
            }
        }
        shape
    }

    fn add_op(&mut self, variable: Variable, kinds: Vec<OpKind>) -> usize {
        let number = self.ops.len();
        let first = self.sources.len();
        self.sources
            .extend(kinds[0].0.operands.iter().map(|_| Source::Free));
        self.sources
            .extend(kinds[0].0.results.iter().map(|_| Source::Op));
        let slots = (first..self.sources.len()).collect();
        self.ops.push(ShapeOp {
            variable,
            kinds,
            slots,
            attributes: Vec::new(),
        });
        number
    }

    /// Makes `kept` stand for the free slot `other` too.
    fn merge(&mut self, kept: Slot, other: Slot) {
        let in_ops = self.ops.iter_mut().flat_map(|op| &mut op.slots);
        let in_tables = self
            .values
            .values_mut()
            .chain(self.known_ops.values_mut().flatten());
        in_ops
            .chain(in_tables)
            .filter(|slot| **slot == other)
            .for_each(|slot| *slot = kept);
    }

    fn unify(&mut self, first: Slot, second: Slot) -> Read<Slot> {
        let (kept, other) = match (&self.sources[first], &self.sources[second]) {
            _ if first == second => return Ok(first),
            (_, Source::Free) => (first, second),
            (Source::Free, _) => (second, first),
            _ => return Err(TANGLED),
        };
        self.merge(kept, other);
        Ok(kept)
    }

    /// Returns the slot of its result at position `wanted`, or else of its first.
    fn read_op(&mut self, pattern: &OpPattern, wanted: Option<usize>) -> Read<Slot> {
        let &first = pattern.kinds.first().ok_or("it matches ops of any kind")?;
        let arity = |kind: &OpKind| (kind.0.operands.len(), kind.0.results.len());
        if !pattern
            .kinds
            .iter()
            .all(|kind| is_simple(*kind) && arity(kind) == arity(&first))
        {
            return Err(
                "it matches an op that has a list of values, a region, a successor, or no result",
            );
        }
        let operand_count = first.0.operands.len();
        if !self.known_ops.contains_key(&pattern.variable) {
            let is_constant =
                first.has(Trait::ConstantLike) && !self.ops.is_empty() && pattern.kinds.len() == 1;
            let conditions = || pattern.conditions.iter().filter(|it| is_attribute(it.part));
            let slots = if is_constant && conditions().all(|it| listed_items(&it.pattern).is_none())
            {
                self.sources.push(Source::Constant(
                    first,
                    conditions()
                        .flat_map(|it| bound_variables(&it.pattern))
                        .collect(),
                ));
                vec![self.sources.len() - 1]
            } else {
                let op = self.add_op(pattern.variable, pattern.kinds.clone());
                self.ops[op].attributes = conditions()
                    .map(|it| {
                        (
                            it.part,
                            listed_items(&it.pattern).cloned().unwrap_or_default(),
                        )
                    })
                    .collect();
                self.ops[op].slots.clone()
            };
            self.known_ops.insert(pattern.variable, slots);
        }

        for condition in &pattern.conditions {
            self.note_types(&condition.pattern);
            let position = match condition.part {
                Part::Field(FieldPlace::Operand(at)) => Some(at.into()),
                Part::Operand(at) | Part::OperandOfGroup(at) => {
                    Some(at).filter(|&at| at < operand_count)
                }
                part => result_position(part).map(|at| operand_count + at),
            };
            if let Some(&slot) = position.and_then(|at| self.known_ops[&pattern.variable].get(at)) {
                self.read_value(&condition.pattern, slot)?;
            }
        }
        self.known_ops[&pattern.variable]
            .get(operand_count + wanted.unwrap_or(0))
            .copied()
            .ok_or(TANGLED)
    }

    fn read_value(&mut self, pattern: &Pattern, slot: Slot) -> Read<()> {
        // Reading an op may merge this slot away, so it is followed under a name that no rule has.
        let name = Variable(usize::MAX - self.values.len());
        self.values.insert(name, slot);
        for conjunct in conjuncts(pattern) {
            let other = match conjunct {
                Pattern::Bind(variable) => {
                    let slot = self.values[&name];
                    *self.values.entry(*variable).or_insert(slot)
                }
                Pattern::Produced(op, part) => self.read_op(op, part.and_then(result_position))?,
                Pattern::OneOf(items) => {
                    self.sources.push(Source::Literal(items.clone()));
                    self.sources.len() - 1
                }
                Pattern::Typed(_) | Pattern::All(_) => continue,
            };
            self.unify(other, self.values[&name])?;
        }
        Ok(())
    }

    fn note_types(&mut self, pattern: &rule::Pattern) {
        match pattern {
            Pattern::Typed(inner) => self.note_types(inner),
            Pattern::All(all) => all.iter().for_each(|it| self.note_types(it)),
            Pattern::OneOf(items) => {
                self.types
                    .extend(items.iter().filter_map(|item| match item {
                        Item::Type(ty) => Some(*ty),
                        Item::Attribute(attribute) => attribute.ty(),
                        _ => None,
                    }))
            }
            Pattern::Bind(_) | Pattern::Produced(..) => {}
        }
    }

    /// The slots that no op of the shape defines, in order.
    pub fn leaves(&self) -> Vec<Slot> {
        let is_leaf = |slot: &Slot| {
            !matches!(self.sources[*slot], Source::Op)
                && self.ops.iter().any(|op| op.slots.contains(slot))
        };
        (0..self.sources.len()).filter(is_leaf).collect()
    }
}
