//! The decision tree that finds, among all the patterns for one kind of op, those that can match.
//!
//! Each order of operands of each rule is a list of questions about the op's surroundings, with
//! the answers that it needs: what kind of op defines an operand, whether that is a constant, and
//! whether two operands are one value. Lists that start alike share a path, so a question is asked
//! once for all the rules that have come the same way, and rules that need other producers cost
//! nothing. The few rules that reach a leaf are then bound by the matcher, which checks the rest.

use foldhash::HashMap;
use laminir_core::{Attribute, Folder, Op, OpKind, Value};
use smallvec::SmallVec;

use super::{Expr, Guard, Item, OpPattern, Part, Pattern, Rule, Variable};

/// Leads from the root to a value: an operand of the root, then one of its producer, and so on.
#[derive(Clone, PartialEq)]
struct Path {
    operand: usize,
    further: Vec<usize>,
}

impl Path {
    /// `operands` are those of the root.
    #[inline(always)]
    fn follow(&self, operands: &[Value], f: &Folder) -> Option<Value> {
        let mut value = *operands.get(self.operand)?;
        for &position in &self.further {
            value = *f.operands(f.defining_op(value)?).get(position)?;
        }
        Some(value)
    }
}

/// What a rule needs of the value at some path.
#[derive(Clone, PartialEq)]
enum Need {
    Producer(OpKind),
    Constant,
    Number(Item),
    SameAs(Path),
}

/// The numbers of some patterns, in rising order.
pub(crate) type Candidates = SmallVec<[u32; 8]>;

#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The patterns that need no more than what holds on the way here.
    accepted: Vec<u32>,
    branches: Vec<Branch>,
}

/// All that is asked about one value, with a subtree for each answer.
#[derive(Clone)]
struct Branch {
    path: Path,
    by_producer: Vec<(OpKind, Tree)>,
    if_constant: Option<Tree>,
    by_number: Vec<(Item, Tree)>,
    if_same_as: Vec<(Path, Tree)>,
}

impl Tree {
    /// Makes pattern `number` a candidate everywhere.
    pub fn insert_function(&mut self, number: u32) {
        self.accepted.push(number);
    }

    /// Makes pattern `number` a candidate wherever `root`, a variant of `rule`, may match.
    pub fn insert_rule(&mut self, number: u32, rule: &Rule, root: &OpPattern) {
        let mut node = self;
        for (path, need) in Needs::of(rule, root) {
            node = node.branch(path).subtree(need);
        }
        node.accepted.push(number);
    }

    fn branch(&mut self, path: Path) -> &mut Branch {
        let known = self.branches.iter().position(|branch| branch.path == path);
        let position = known.unwrap_or(self.branches.len());
        if known.is_none() {
            self.branches.push(Branch {
                path,
                by_producer: Vec::new(),
                if_constant: None,
                by_number: Vec::new(),
                if_same_as: Vec::new(),
            });
        }
        &mut self.branches[position]
    }

    #[inline(always)]
    pub fn candidates(&self, op: Op, f: &Folder) -> Candidates {
        let mut candidates = Candidates::new();
        if !self.branches.is_empty() || !self.accepted.is_empty() {
            self.collect(f.operands(op), f, &mut candidates);
        }
        if candidates.len() > 1 {
            candidates.sort_unstable();
            candidates.dedup();
        }
        candidates
    }

    fn collect(&self, operands: &[Value], f: &Folder, candidates: &mut Candidates) {
        for &number in &self.accepted {
            candidates.push(number);
        }
        for branch in &self.branches {
            if let Some(value) = branch.path.follow(operands, f) {
                branch.collect(value, operands, f, candidates);
            }
        }
    }
}

impl Branch {
    fn subtree(&mut self, need: Need) -> &mut Tree {
        fn entry<K: PartialEq>(children: &mut Vec<(K, Tree)>, key: K) -> &mut Tree {
            let known = children.iter().position(|child| child.0 == key);
            let position = known.unwrap_or(children.len());
            if known.is_none() {
                children.push((key, Tree::default()));
            }
            &mut children[position].1
        }
        match need {
            Need::Producer(kind) => entry(&mut self.by_producer, kind),
            Need::Constant => self.if_constant.get_or_insert_default(),
            Need::Number(number) => entry(&mut self.by_number, number),
            Need::SameAs(other) => entry(&mut self.if_same_as, other),
        }
    }

    #[inline(always)]
    fn collect(&self, value: Value, operands: &[Value], f: &Folder, candidates: &mut Candidates) {
        for (other, tree) in &self.if_same_as {
            if other.follow(operands, f) == Some(value) {
                tree.collect(operands, f, candidates);
            }
        }
        if !self.by_producer.is_empty()
            && let Some(kind) = f.defining_kind(value)
            && let Some((_, tree)) = self.by_producer.iter().find(|child| child.0 == kind)
        {
            tree.collect(operands, f, candidates);
        }
        if (self.if_constant.is_some() || !self.by_number.is_empty())
            && let Some(constant) = f.constant(value)
        {
            self.collect_for_constant(constant, operands, f, candidates);
        }
    }

    fn collect_for_constant(
        &self,
        constant: Attribute,
        operands: &[Value],
        f: &Folder,
        candidates: &mut Candidates,
    ) {
        if let Some(tree) = &self.if_constant {
            tree.collect(operands, f, candidates);
        }
        for (number, tree) in &self.by_number {
            if number.is_number_of(constant) {
                tree.collect(operands, f, candidates);
            }
        }
    }
}

/// What one order of one rule needs. It may leave out what is hard to ask, since the matcher has
/// the last word.
#[derive(Default)]
struct Needs {
    all: Vec<(Path, Need)>,
    first_seen: HashMap<Variable, Path>,
}

impl Needs {
    /// The needs that most rules share and most ops lack come first: producers near the root.
    fn of(rule: &Rule, root: &OpPattern) -> Vec<(Path, Need)> {
        let mut needs = Self::default();
        needs.op(root, None);
        for guard in &rule.guards {
            needs.guard(guard);
        }
        needs.all.sort_by_key(|(path, need)| {
            let depth = match need {
                Need::SameAs(other) => path.further.len().max(other.further.len()),
                _ => path.further.len(),
            };
            (depth, !matches!(need, Need::Producer(_)))
        });
        needs.all
    }

    /// `path` leads to the result of the op, unless that is the root.
    fn op(&mut self, pattern: &OpPattern, path: Option<&Path>) {
        for condition in &pattern.conditions {
            let Part::Operand(position) = condition.part else {
                continue;
            };
            let path = match path {
                None => Path {
                    operand: position,
                    further: Vec::new(),
                },
                Some(path) => Path {
                    further: [&path.further[..], &[position]].concat(),
                    ..*path
                },
            };
            self.value(&condition.pattern, path);
        }
    }

    fn value(&mut self, pattern: &Pattern, path: Path) {
        match pattern {
            Pattern::Bind(variable) => match self.first_seen.get(variable) {
                Some(earlier) => self.all.push((path, Need::SameAs(earlier.clone()))),
                None => _ = self.first_seen.insert(*variable, path),
            },
            Pattern::OneOf(allowed) => {
                if let [number @ (Item::Integer(_) | Item::Float(_))] = &allowed[..] {
                    self.all.push((path, Need::Number(number.clone())));
                }
            }
            Pattern::Produced(op, _) => {
                if let [kind] = op.kinds[..] {
                    self.all.push((path.clone(), Need::Producer(kind)));
                }
                self.op(op, Some(&path));
            }
            Pattern::All(all) => {
                for pattern in all {
                    self.value(pattern, path.clone());
                }
            }
            Pattern::Typed(_) => {}
        }
    }

    fn guard(&mut self, guard: &Guard) {
        if let Guard::Require(Expr::Call(function, arguments), _) = guard
            && function.holds_only_of_constants()
            && let [Expr::Variable(variable)] = arguments[..]
            && let Some(path) = self.first_seen.get(&variable)
        {
            self.all.push((path.clone(), Need::Constant));
        }
    }
}
