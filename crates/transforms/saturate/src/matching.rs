//! Growing an e-graph. A search finds nodes of the kinds that a rule asks for, and the rule itself then
//! runs on real ops that stand for those. So guards, Rust and inferred types work as under any driver.

use std::ops::ControlFlow;

use egg::Id;
use foldhash::{HashMap, HashSet};
use laminir::__private::Arity;
use laminir::FieldPlace;
use laminir::rule::{OpPattern, Part, Pattern, Variable};

use crate::graph::{Graph, Node};
use crate::scratch::Scratch;
use crate::{Saturation, Stop};

const MATCHES_PER_NODE: usize = 10;
/// A graph with less room than this fraction of its limit is not merged and counted again.
const NEARLY_FULL: usize = 50;

/// The number of a pattern, or `None` to fold, and the nodes to build for it, the root first.
type Candidate = (Option<usize>, Vec<(Id, Node)>);

/// Returns why it has stopped, and in which round.
pub(crate) fn saturate(
    graph: &mut Graph,
    driver: &Saturation,
    scratch: &mut Scratch,
) -> (Stop, usize) {
    let mut tried = HashSet::default();
    graph.classes.rebuild();
    for round in 1..=driver.max_rounds {
        let constants = graph.constants();
        let mut finder = Finder {
            graph,
            constants: &constants,
            tried: &mut tried,
            found: Vec::new(),
            room: driver.max_nodes.saturating_mul(MATCHES_PER_NODE),
        };
        let mut is_full = finder.find_all(driver).is_break();
        let candidates = finder.found;

        let mut has_grown = false;
        let mut next_count = 0;
        for (pattern, nodes) in candidates {
            if graph.classes.total_size() >= next_count {
                // Many new nodes turn out to be old ones, once the classes are merged.
                graph.classes.rebuild();
                let room = driver
                    .max_nodes
                    .saturating_sub(graph.classes.total_number_of_nodes());
                if room <= driver.max_nodes / NEARLY_FULL {
                    is_full = true;
                    break;
                }
                next_count = graph.classes.total_size().saturating_add(room);
            }
            let pattern = pattern.map(|number| &driver.patterns[number]);
            if let Some(class) = scratch.rewrite(pattern, &nodes, &constants, graph) {
                has_grown |= graph.classes.union(nodes[0].0, class);
            }
        }
        graph.classes.rebuild();
        if is_full {
            return (Stop::Nodes, round);
        }
        if !has_grown {
            return (Stop::Saturated, round);
        }
    }
    (Stop::Rounds, driver.max_rounds)
}

struct Finder<'a> {
    graph: &'a Graph,
    constants: &'a HashMap<Id, Node>,
    /// The candidates of earlier rounds, as numbers.
    tried: &'a mut HashSet<Box<[u32]>>,
    found: Vec<Candidate>,
    /// How many more matches this round may look at.
    room: usize,
}

/// A match in the making.
#[derive(Default)]
struct Partial<'a> {
    pattern: Option<usize>,
    nodes: Vec<(Id, Node)>,
    /// What some classes are yet to match.
    pending: Vec<(&'a Pattern, Id)>,
    bindings: Vec<(Variable, Id)>,
}

impl<'a> Finder<'a> {
    fn find_all(&mut self, driver: &'a Saturation) -> ControlFlow<()> {
        // Small terms come first, so that the parts which a rule builds are mostly there already.
        let sizes = self.graph.cheapest_trees(|_| 1);
        let mut classes = self.graph.ids();
        classes.sort_by(|a, b| sizes[a].0.total_cmp(&sizes[b].0));
        for class in classes {
            for node in self.graph.classes[class]
                .nodes
                .iter()
                .filter(|it| !it.children.is_empty())
            {
                self.record(None, &[(class, node.clone())])?;
                for (number, pattern) in driver.patterns.iter().enumerate() {
                    for root in pattern.rule().map_or(&[][..], |it| it.1) {
                        self.at_node(
                            root,
                            class,
                            node,
                            &mut Partial {
                                pattern: Some(number),
                                ..Partial::default()
                            },
                        )?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn at_node(
        &mut self,
        pattern: &'a OpPattern,
        class: Id,
        node: &Node,
        partial: &mut Partial<'a>,
    ) -> ControlFlow<()> {
        let Some(kind) = self
            .graph
            .op(node)
            .map(|op| op.kind)
            .filter(|it| pattern.kinds.is_empty() || pattern.kinds.contains(it))
        else {
            return ControlFlow::Continue(());
        };
        let is_fixed = kind.0.operands.iter().all(|it| it.arity == Arity::One);
        let earlier = partial.pending.len();
        for condition in &pattern.conditions {
            let position = match condition.part {
                Part::Operand(position) => position,
                Part::OperandOfGroup(position) if is_fixed => position,
                Part::Field(FieldPlace::Operand(position)) if is_fixed => position.into(),
                _ => continue,
            };
            partial.pending.extend(
                node.children
                    .get(position)
                    .map(|&child| (&condition.pattern, child)),
            );
        }
        partial.nodes.push((class, node.clone()));
        self.go_on(partial)?;
        partial.nodes.pop();
        partial.pending.truncate(earlier);
        ControlFlow::Continue(())
    }

    /// Unless it breaks, it leaves `partial` as it was.
    fn go_on(&mut self, partial: &mut Partial<'a>) -> ControlFlow<()> {
        let Some((pattern, class)) = partial.pending.pop() else {
            return self.record(partial.pattern, &partial.nodes);
        };
        let depth = partial.pending.len();
        match pattern {
            Pattern::Produced(op, _) => {
                for node in &self.graph.classes[class].nodes {
                    self.at_node(op, class, node, partial)?;
                }
            }
            Pattern::Bind(variable)
                if partial
                    .bindings
                    .iter()
                    .any(|it| it.0 == *variable && it.1 != class) => {}
            Pattern::Bind(variable) => {
                partial.bindings.push((*variable, class));
                self.go_on(partial)?;
                partial.bindings.pop();
            }
            Pattern::OneOf(_) if !self.constants.contains_key(&class) => {}
            Pattern::All(all) => {
                partial.pending.extend(all.iter().map(|it| (it, class)));
                self.go_on(partial)?;
            }
            Pattern::OneOf(_) | Pattern::Typed(_) => self.go_on(partial)?,
        }
        partial.pending.truncate(depth);
        partial.pending.push((pattern, class));
        ControlFlow::Continue(())
    }

    fn record(&mut self, pattern: Option<usize>, nodes: &[(Id, Node)]) -> ControlFlow<()> {
        // A class that has turned out to be a constant is worth another try.
        let number =
            |class: &Id| 2 * usize::from(*class) + usize::from(self.constants.contains_key(class));
        let of_nodes = nodes.iter().flat_map(|(_, node)| {
            [node.head]
                .into_iter()
                .chain(node.children.iter().map(number))
        });
        let key = of_nodes
            .chain([pattern.map_or(0, |it| it + 1)])
            .map(|it| it as u32)
            .collect();
        if self.tried.insert(key) {
            self.found.push((pattern, nodes.to_vec()));
        }
        self.room = self.room.saturating_sub(1);
        if self.room == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
