//! Some pure ops of one block: into an e-graph, and out again.

use egg::Id;
use foldhash::{HashMap, HashSet};
use laminir::prelude::*;

use crate::extract::extract;
use crate::graph::{Graph, Node, Origin, cost_of};
use crate::matching::saturate;
use crate::scratch::Scratch;
use crate::{Report, Saturation};

pub(crate) struct Stretch {
    graph: Graph,
    scratch: Scratch,
    /// In the order of their block.
    ops: Vec<Op>,
    classes: HashMap<Value, Id>,
    /// The ops that are just their nodes, by the head and the operands.
    originals: HashMap<(usize, Vec<Value>), Op>,
}

impl Stretch {
    /// `None` if it would have no op.
    pub fn new(candidates: &[Op], body: &Body) -> Option<Self> {
        let mut this = Self {
            graph: Graph::default(),
            scratch: Scratch::new(body.context()),
            ops: Vec::new(),
            classes: HashMap::default(),
            originals: HashMap::default(),
        };
        for &op in candidates {
            let Some((head, had_flags)) = this.scratch.plain_head(op, body, &mut this.graph) else {
                continue;
            };
            let children = body
                .operands(op)
                .iter()
                .map(|&it| this.class_of_operand(it, body))
                .collect();
            this.classes.insert(
                body.result(op),
                this.graph.classes.add(Node { head, children }),
            );
            this.ops.push(op);
            if !had_flags {
                this.originals
                    .entry((head, body.operands(op).to_vec()))
                    .or_insert(op);
            }
        }
        (!this.ops.is_empty()).then_some(this)
    }

    fn class_of_operand(&mut self, value: Value, body: &Body) -> Id {
        *self
            .classes
            .entry(value)
            .or_insert_with(|| match constant_op(value, body) {
                Some(op) => {
                    let head = self.graph.head_of(op, body);
                    self.graph.classes.add(Node {
                        head,
                        children: Default::default(),
                    })
                }
                None => self.graph.add_leaf(value, body.type_of(value)),
            })
    }

    pub fn improve(mut self, driver: &Saturation, body: &mut Body) -> Report {
        let location = body.location(self.ops[0]);
        let (stop, rounds) = saturate(&mut self.graph, driver, &mut self.scratch);

        let mut own: HashSet<Op> = self.ops.iter().copied().collect();
        let results = self.ops.iter().map(|&op| body.result(op));
        let roots: Vec<Value> = results
            .filter(|&it| body.users(it).any(|user| !own.contains(&user)))
            .collect();
        let old_cost = cost_of_all(&roots, &own, body);
        let (new_roots, new_ops) = self.build(&roots, &own, body);
        own.extend(&new_ops);
        let new_cost = cost_of_all(&new_roots, &own, body);

        let mut suspects = new_ops;
        if new_cost < old_cost {
            let rw = &mut Rewriter::new(body, None);
            for (&old, &new) in roots.iter().zip(&new_roots).filter(|pair| pair.0 != pair.1) {
                rw.replace_uses_where(old, new, |_, found| !own.contains(&found.op));
            }
            suspects.extend(&self.ops);
        }
        while let Some(op) = suspects.pop() {
            if body.contains(op) && body.is_dead(op) {
                let sources = body
                    .operands(op)
                    .iter()
                    .filter_map(|&it| body.defining_op(it));
                suspects.extend(
                    sources
                        .filter(|it| own.contains(it) || body.kind(*it).has(Trait::ConstantLike)),
                );
                body.erase_op(op);
            }
        }
        Report {
            location,
            stop,
            rounds,
            nodes: self.graph.classes.total_number_of_nodes(),
            costs: [old_cost, old_cost.min(new_cost)],
        }
    }

    /// Builds the chosen form of each root before the op that defines it. Returns the values and the new ops.
    fn build(&self, roots: &[Value], own: &HashSet<Op>, body: &mut Body) -> (Vec<Value>, Vec<Op>) {
        let class = |root: &Value| self.graph.classes.find(self.classes[root]);
        let choices = extract(&self.graph, &roots.iter().map(class).collect::<Vec<_>>());
        let mut writer = Writer {
            stretch: self,
            choices,
            values: HashMap::default(),
            new_ops: Vec::new(),
        };
        let mut new_roots = Vec::new();
        for root in roots {
            // A leaf that the old form does not use may be poison, or may not be there yet.
            let old_leaves = reach(&[*root], own, body).1;
            let classes = writer.in_order(class(root));
            let is_allowed =
                classes.iter().all(
                    |it| match self.graph.heads[writer.choices[it].head].origin {
                        Origin::Leaf(value) => old_leaves.contains(&value),
                        Origin::Op(_) => true,
                    },
                );
            if is_allowed {
                let place = body.defining_op(*root).expect("it is a result");
                classes.iter().for_each(|&it| writer.write(it, place, body));
            }
            new_roots.push(if is_allowed {
                writer.values[&class(root)]
            } else {
                *root
            });
        }
        (new_roots, writer.new_ops)
    }
}

/// The constant of a dialect's own attribute may be poison, so it stays a leaf.
fn constant_op(value: Value, body: &Body) -> Option<Op> {
    require(!matches!(
        &*body.constant(value)?.kind(),
        AttributeKind::Dialect(_)
    ))?;
    body.defining_op(value)
        .filter(|&op| body.kind(op).has(Trait::ConstantLike))
}

/// The ops among `own` that `roots` are computed by, and the other values that those use.
fn reach(roots: &[Value], own: &HashSet<Op>, body: &Body) -> (HashSet<Op>, HashSet<Value>) {
    let mut ops = HashSet::default();
    let mut leaves = HashSet::default();
    let mut pending = roots.to_vec();
    while let Some(value) = pending.pop() {
        match body.defining_op(value).filter(|op| own.contains(op)) {
            Some(op) if ops.insert(op) => pending.extend(body.operands(op)),
            Some(_) => {}
            None => _ = leaves.insert(value),
        }
    }
    (ops, leaves)
}

fn cost_of_all(roots: &[Value], own: &HashSet<Op>, body: &Body) -> u64 {
    reach(roots, own, body)
        .0
        .iter()
        .fold(0, |sum, &op| cost_of(op, body).saturating_add(sum))
}

struct Writer<'a> {
    stretch: &'a Stretch,
    choices: HashMap<Id, &'a Node>,
    values: HashMap<Id, Value>,
    new_ops: Vec<Op>,
}

impl Writer<'_> {
    /// The classes that `root` needs, each after its children.
    fn in_order(&self, root: Id) -> Vec<Id> {
        let mut order = Vec::new();
        let mut seen = HashSet::default();
        let mut stack = vec![(root, false)];
        while let Some((class, is_ready)) = stack.pop() {
            if is_ready {
                order.push(class);
            } else if seen.insert(class) {
                stack.push((class, true));
                stack.extend(
                    self.choices[&class]
                        .children
                        .iter()
                        .rev()
                        .map(|&child| (child, false)),
                );
            }
        }
        order
    }

    /// Gives `class` a value that can be used after `place`. Its children have theirs.
    fn write(&mut self, class: Id, place: Op, body: &mut Body) {
        if self.values.contains_key(&class) {
            return;
        }
        let node = self.choices[&class];
        let operands: Vec<Value> = node.children.iter().map(|it| self.values[it]).collect();
        let original = self.stretch.originals.get(&(node.head, operands.clone()));
        let value = match (&self.stretch.graph.heads[node.head].origin, original) {
            (Origin::Leaf(value), _) => *value,
            (_, Some(&op)) if body.is_before(op, place) => body.result(op),
            (Origin::Op(new), _) => {
                let op = body.create(new.with_operands(&operands).at(body.location(place)));
                body.move_op(op, InsertPoint::Before(place));
                self.new_ops.push(op);
                body.result(op)
            }
        };
        self.values.insert(class, value);
    }
}
