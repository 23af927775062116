//! Choosing one node of each class.
//!
//! The first choice is the cheapest tree, which is best where nothing is shared. Then each class in use
//! tries its other nodes, and keeps one if the cost of all classes in use, each counted once, goes down.
//! Finding the very best is NP-hard.

use egg::Id;
use foldhash::{HashMap, HashSet};

use crate::graph::{Graph, Node};

const MAX_SWEEPS: usize = 8;

/// No class leads back to itself by its choices.
pub(crate) fn extract<'g>(graph: &'g Graph, roots: &[Id]) -> HashMap<Id, &'g Node> {
    let ids = graph.ids();
    let trees = graph.cheapest_trees(|node| graph.heads[node.head].cost);
    let mut selection = Selection {
        graph,
        choices: trees
            .into_iter()
            .map(|(class, (_, node))| (class, node))
            .collect(),
        uses: HashMap::default(),
    };
    roots.iter().for_each(|&root| _ = selection.acquire(root));
    for _ in 0..MAX_SWEEPS {
        let improved = ids
            .iter()
            .filter(|&&class| selection.improve(class))
            .count();
        if improved == 0 {
            break;
        }
    }
    selection.choices
}

struct Selection<'g> {
    graph: &'g Graph,
    choices: HashMap<Id, &'g Node>,
    /// How many roots and chosen nodes in use have each class as a child.
    uses: HashMap<Id, usize>,
}

impl<'g> Selection<'g> {
    fn cost(&self, node: &Node) -> u128 {
        self.graph.heads[node.head].cost.into()
    }

    /// Adds a use of `class`, and returns the cost of all that comes into use.
    fn acquire(&mut self, class: Id) -> u128 {
        self.count_use(class, |uses| {
            *uses += 1;
            *uses == 1
        })
    }

    /// The opposite.
    fn release(&mut self, class: Id) -> u128 {
        self.count_use(class, |uses| {
            *uses -= 1;
            *uses == 0
        })
    }

    /// `count` says whether the change goes on to the children.
    fn count_use(&mut self, class: Id, count: impl Fn(&mut usize) -> bool) -> u128 {
        let mut total = 0;
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            if count(self.uses.entry(class).or_default()) {
                total += self.cost(self.choices[&class]);
                pending.extend(&self.choices[&class].children);
            }
        }
        total
    }

    fn acquire_children(&mut self, node: &Node) -> u128 {
        self.cost(node)
            + node
                .children
                .iter()
                .map(|&it| self.acquire(it))
                .sum::<u128>()
    }

    fn release_children(&mut self, node: &Node) -> u128 {
        self.cost(node)
            + node
                .children
                .iter()
                .map(|&it| self.release(it))
                .sum::<u128>()
    }

    /// Returns whether `class` has a better node now.
    fn improve(&mut self, class: Id) -> bool {
        let nodes = &self.graph.classes[class].nodes;
        if nodes.len() == 1 || self.uses.get(&class).is_none_or(|&uses| uses == 0) {
            return false;
        }
        let old = self.choices[&class];
        let mut best = (self.release_children(old), old);
        for node in nodes {
            let cost = self.acquire_children(node);
            self.release_children(node);
            if cost < best.0 && !self.leads_to(node, class) {
                best = (cost, node);
            }
        }
        self.choices.insert(class, best.1);
        self.acquire_children(best.1);
        best.1 != old
    }

    fn leads_to(&self, node: &Node, goal: Id) -> bool {
        let mut seen = HashSet::default();
        let mut pending = node.children.to_vec();
        while let Some(class) = pending.pop() {
            if seen.insert(class) && class != goal {
                pending.extend(&self.choices[&class].children);
            }
        }
        seen.contains(&goal)
    }
}
