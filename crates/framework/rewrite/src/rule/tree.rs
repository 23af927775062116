//! The decision tree that finds, among all the patterns for one kind of op, those that can match.
//!
//! Each order of operands of each rule is a list of questions about the op's surroundings, with
//! the answers that it needs: what kind of op defines an operand, whether that is a constant, and
//! whether two operands are one value. Lists that start alike share a path, so a question is asked
//! once for all the rules that have come the same way, and rules that need other producers cost
//! nothing. The few rules that reach a leaf are then bound by the matcher, which checks the rest.

use foldhash::HashMap;
use laminir_core::__private::Arity;
use laminir_core::{FieldPlace, Folder, Op, OpKind, Value};
use smallvec::SmallVec;

use super::{Item, OpPattern, Part, Pattern, Variable};

/// Leads from the root to a value: the position of an operand, then that of an operand of its
/// producer, and so on.
type Path = SmallVec<[u32; 4]>;

#[derive(Clone, PartialEq)]
enum Question {
    /// The [index](OpKind::index) of the kind of op that defines a value.
    Producer(Path),
    IsConstant(Path),
    IsNumber(Path, Item),
    AreSame(Path, Path),
}

/// The answer that the questions other than [`Question::Producer`] need.
const YES: usize = 0;

impl Question {
    #[inline]
    fn answer(&self, root: Op, f: &Folder) -> Option<usize> {
        let holds = match self {
            Self::Producer(path) => {
                let producer = f.defining_op(follow(path, root, f)?)?;
                return Some(f.kind(producer).index());
            }
            Self::IsConstant(path) => f.constant(follow(path, root, f)?).is_some(),
            Self::IsNumber(path, number) => {
                number.is_number_of(f.constant(follow(path, root, f)?)?)
            }
            Self::AreSame(a, b) => follow(a, root, f)? == follow(b, root, f)?,
        };
        holds.then_some(YES)
    }
}

#[inline]
fn follow(path: &[u32], root: Op, f: &Folder) -> Option<Value> {
    let (&first, rest) = path.split_first()?;
    let mut value = *f.operands(root).get(first as usize)?;
    for &position in rest {
        value = *f.operands(f.defining_op(value)?).get(position as usize)?;
    }
    Some(value)
}

/// The numbers of some patterns, in rising order.
pub(crate) type Candidates = SmallVec<[u32; 8]>;

#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The patterns that need no more than the answers on the way here.
    accepted: Vec<u32>,
    /// Each further question, with a subtree for each answer, sorted by that.
    branches: Vec<(Question, Vec<(usize, Tree)>)>,
}

impl Tree {
    /// Makes pattern `number` a candidate wherever `root` may match, or with none, everywhere.
    pub fn insert(&mut self, number: u32, root: Option<&OpPattern>) {
        let mut list = Questions::default();
        if let Some(root) = root {
            list.op(root, &Path::new());
        }
        let mut node = self;
        for (question, answer) in list.questions {
            node = node.child(question, answer);
        }
        node.accepted.push(number);
    }

    fn child(&mut self, question: Question, answer: usize) -> &mut Tree {
        let known = self.branches.iter().position(|branch| branch.0 == question);
        let branch = known.unwrap_or(self.branches.len());
        if known.is_none() {
            self.branches.push((question, Vec::new()));
        }
        let children = &mut self.branches[branch].1;
        let position = children
            .binary_search_by_key(&answer, |child| child.0)
            .unwrap_or_else(|position| {
                children.insert(position, (answer, Tree::default()));
                position
            });
        &mut children[position].1
    }

    #[inline]
    pub fn candidates(&self, op: Op, f: &Folder) -> Candidates {
        let mut candidates = Candidates::new();
        self.collect(op, f, &mut candidates);
        if candidates.len() > 1 {
            candidates.sort_unstable();
            candidates.dedup();
        }
        candidates
    }

    fn collect(&self, op: Op, f: &Folder, candidates: &mut Candidates) {
        for &number in &self.accepted {
            candidates.push(number);
        }
        for (question, children) in &self.branches {
            if let Some(answer) = question.answer(op, f)
                && let Ok(position) = children.binary_search_by_key(&answer, |child| child.0)
            {
                children[position].1.collect(op, f, candidates);
            }
        }
    }
}

/// What one order of one rule asks. It may leave out what is hard to ask, since the matcher has
/// the last word.
#[derive(Default)]
struct Questions {
    questions: Vec<(Question, usize)>,
    first_seen: HashMap<Variable, Path>,
}

impl Questions {
    fn op(&mut self, pattern: &OpPattern, path: &Path) {
        for condition in &pattern.conditions {
            if let Some(position) = operand_position(condition.part, pattern.kinds.first()) {
                let mut path = path.clone();
                path.push(position);
                self.value(&condition.pattern, path);
            }
        }
    }

    fn value(&mut self, pattern: &Pattern, path: Path) {
        match pattern {
            Pattern::Bind(variable) => match self.first_seen.get(variable) {
                Some(earlier) => self.ask(Question::AreSame(earlier.clone(), path), YES),
                None => _ = self.first_seen.insert(*variable, path),
            },
            Pattern::OneOf(allowed) => {
                if let [number @ (Item::Integer(_) | Item::Float(_))] = &allowed[..] {
                    self.ask(Question::IsConstant(path.clone()), YES);
                    self.ask(Question::IsNumber(path, number.clone()), YES);
                }
            }
            Pattern::Produced(op, _) => {
                if let [kind] = op.kinds[..] {
                    self.ask(Question::Producer(path.clone()), kind.index());
                }
                self.op(op, &path);
            }
            Pattern::All(all) => all
                .iter()
                .for_each(|pattern| self.value(pattern, path.clone())),
            Pattern::Typed(_) => {}
        }
    }

    /// Questions about the operands of the root go first, as most rules share them.
    fn ask(&mut self, question: Question, answer: usize) {
        let depth = |question: &Question| match question {
            Question::Producer(path) | Question::IsConstant(path) => (0, path.len()),
            Question::IsNumber(path, _) | Question::AreSame(_, path) => (1, path.len()),
        };
        let position = self
            .questions
            .partition_point(|(earlier, _)| depth(earlier) <= depth(&question));
        self.questions.insert(position, (question, answer));
    }
}

/// Where `part` is among the operands of any op of `kind`, if it is one operand at a fixed place.
fn operand_position(part: Part, kind: Option<&OpKind>) -> Option<u32> {
    match part {
        Part::Operand(position) => position.try_into().ok(),
        Part::Field(FieldPlace::Operand(index)) => {
            let fields = &kind?.0.operands[..=usize::from(index)];
            let is_fixed = fields.iter().all(|field| field.arity == Arity::One);
            is_fixed.then_some(index.into())
        }
        _ => None,
    }
}
