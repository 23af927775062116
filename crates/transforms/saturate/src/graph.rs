//! The e-graph, and what its nodes stand for.

use egg::{EGraph, Id, Language};
use foldhash::HashMap;
use laminir::prelude::*;
use smallvec::SmallVec;

use crate::Cost;

const EXPENSIVE: u64 = 8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Node {
    /// A position in [`Graph::heads`].
    pub head: usize,
    pub children: SmallVec<[Id; 2]>,
}

impl Language for Node {
    type Discriminant = usize;

    fn discriminant(&self) -> usize {
        self.head
    }

    fn matches(&self, other: &Self) -> bool {
        self.head == other.head
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

/// All of a node but its children.
pub(crate) struct Head {
    pub origin: Origin,
    pub ty: Type,
    pub cost: u64,
}

pub(crate) enum Origin {
    /// A value that the graph does not look into.
    Leaf(Value),
    Op(Template),
}

/// An op with one result, but for its operands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Template {
    pub kind: OpKind,
    attributes: Vec<NamedAttribute>,
    operand_types: SmallVec<[Type; 2]>,
    result_type: Type,
}

impl Template {
    fn of(op: Op, body: &Body) -> Self {
        Self {
            kind: body.kind(op),
            attributes: body.named_attributes(op).collect(),
            operand_types: body
                .operands(op)
                .iter()
                .map(|&it| body.type_of(it))
                .collect(),
            result_type: body.type_of(body.result(op)),
        }
    }

    pub fn with_operands(&self, operands: &[Value]) -> NewOp {
        NewOp::of_kind(self.kind)
            .with_operands(operands)
            .with_result_types(&[self.result_type])
            .with_attributes(&self.attributes)
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub classes: EGraph<Node, ()>,
    pub heads: Vec<Head>,
    known_heads: HashMap<Template, usize>,
}

pub(crate) fn cost_of(op: Op, body: &Body) -> u64 {
    let kind = body.kind(op);
    let usual = match () {
        _ if kind.has(Trait::ConstantLike) => 0,
        _ if kind.has(Trait::Expensive) => EXPENSIVE,
        _ => 1,
    };
    body.ask::<dyn Cost, _>(op, |it| it.cost(body))
        .unwrap_or(usual)
}

impl Graph {
    pub fn add_leaf(&mut self, value: Value, ty: Type) -> Id {
        self.heads.push(Head {
            origin: Origin::Leaf(value),
            ty,
            cost: 0,
        });
        self.classes.add(Node {
            head: self.heads.len() - 1,
            children: SmallVec::new(),
        })
    }

    /// That of `op`, which has one result.
    pub fn head_of(&mut self, op: Op, body: &Body) -> usize {
        *self
            .known_heads
            .entry(Template::of(op, body))
            .or_insert_with_key(|template| {
                self.heads.push(Head {
                    origin: Origin::Op(template.clone()),
                    ty: template.result_type,
                    cost: cost_of(op, body),
                });
                self.heads.len() - 1
            })
    }

    pub fn op(&self, node: &Node) -> Option<&Template> {
        match &self.heads[node.head].origin {
            Origin::Op(op) => Some(op),
            Origin::Leaf(_) => None,
        }
    }

    /// The classes, in an order that is the same in every run.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.classes.classes().map(|class| class.id).collect();
        ids.sort_unstable();
        ids
    }

    /// For each class, the least cost of a tree, and the root of that. The tree of a small graph can be
    /// astronomical, so the cost is a float.
    pub fn cheapest_trees(&self, cost_of: impl Fn(&Node) -> u64) -> HashMap<Id, (f64, &Node)> {
        let ids = self.ids();
        let mut best = HashMap::<Id, (f64, &Node)>::default();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &class in &ids {
                for node in &self.classes[class].nodes {
                    let cost = node
                        .children
                        .iter()
                        .try_fold(cost_of(node) as f64, |sum, child| {
                            Some(sum + best.get(child)?.0)
                        });
                    if let Some(cost) =
                        cost.filter(|&cost| best.get(&class).is_none_or(|old| cost < old.0))
                    {
                        best.insert(class, (cost, node));
                        has_changed = true;
                    }
                }
            }
        }
        best
    }

    /// A constant op of each class that has one.
    pub fn constants(&self) -> HashMap<Id, Node> {
        let is_constant = |node: &&Node| {
            node.is_leaf()
                && self
                    .op(node)
                    .is_some_and(|op| op.kind.has(Trait::ConstantLike))
        };
        self.classes
            .classes()
            .filter_map(|class| Some((class.id, class.nodes.iter().find(is_constant)?.clone())))
            .collect()
    }
}
