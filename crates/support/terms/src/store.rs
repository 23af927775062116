//! The table of terms. Equal nodes are stored once, so comparing two terms compares two numbers.

use std::cell::{Ref, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir_number::Int;
use smallvec::SmallVec;

use crate::polynomial::Polynomials;

/// A position in the table. The operands of a node come before it.
pub(crate) type Id = u32;

/// Each means what it does in SMT-LIB. A test gives one bit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Constant(Int),
    /// With a number that sets it apart from others of the name.
    Variable(Rc<str>, Id),
    Apply(Function),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    Shl,
    LShr,
    AShr,
    Equal,
    ULess,
    Select,
    /// The high part, and the low one.
    Concat,
    /// The bits from this one up.
    Extract(u32),
    SignExtend,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub operator: Operator,
    pub operands: SmallVec<[Id; 3]>,
    pub width: u32,
}

/// Owns some terms.
#[derive(Default)]
pub struct Terms {
    nodes: RefCell<Vec<Node>>,
    ids: RefCell<HashMap<Node, Id>>,
    pub(crate) polynomials: RefCell<Polynomials>,
}

/// A bit-vector of at least one bit. A condition has exactly one.
///
/// The operators `+ - * & | ^ !` wrap, and need operands of one width.
#[derive(Clone, Copy)]
pub struct Term<'t> {
    pub(crate) terms: &'t Terms,
    pub(crate) id: Id,
}

type Code = dyn Fn(&[Int]) -> Int;

/// A function that has no circuit. Two with one name are the same.
#[derive(Clone)]
pub struct Function {
    pub(crate) name: Rc<str>,
    pub(crate) code: Option<Rc<Code>>,
    /// Whether the solver is told that equal arguments give equal values.
    pub(crate) is_congruent: bool,
}

impl Function {
    /// An input, such as the contents of an array.
    pub fn unknown(name: &str) -> Self {
        Self {
            name: name.into(),
            code: None,
            is_congruent: true,
        }
    }

    /// One that can only be evaluated. A proof knows no more of it than that it is a function,
    /// unless all its arguments are tried.
    pub fn computed(name: &str, code: impl Fn(&[Int]) -> Int + 'static) -> Self {
        Self {
            code: Some(Rc::new(code)),
            ..Self::unknown(name)
        }
    }

    /// The same, of which a proof knows only that one term has one value. That is much cheaper.
    #[must_use]
    pub fn loosely(self) -> Self {
        Self {
            is_congruent: false,
            ..self
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Terms {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// A new input.
    pub fn variable(&self, name: &str, width: u32) -> Term<'_> {
        self.intern(
            Operator::Variable(name.into(), self.count() as Id),
            &[],
            width,
        )
    }

    /// A known number.
    pub fn constant(&self, value: Int) -> Term<'_> {
        let width = value.width();
        self.intern(Operator::Constant(value), &[], width)
    }

    /// `value`, cut short or widened with its sign.
    pub fn integer(&self, width: u32, value: i64) -> Term<'_> {
        self.constant(Int::new(width, value))
    }

    /// A known condition.
    pub fn truth(&self, holds: bool) -> Term<'_> {
        self.constant(Int::from_bool(holds))
    }

    /// Whether all of `conditions` hold.
    pub fn all<'t>(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions
            .into_iter()
            .fold(self.truth(true), |all, it| all & it)
    }

    /// Whether any of `conditions` holds.
    pub fn any<'t>(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions
            .into_iter()
            .fold(self.truth(false), |any, it| any | it)
    }

    /// The value of `function`, which has `width` bits.
    pub fn apply<'t>(
        &'t self,
        function: &Function,
        arguments: &[Term<'t>],
        width: u32,
    ) -> Term<'t> {
        let known: Option<Vec<Int>> = arguments.iter().map(|it| it.as_constant()).collect();
        match (&function.code, known) {
            (Some(code), Some(known)) => self.constant(code(&known)),
            _ => self.intern(Operator::Apply(function.clone()), arguments, width),
        }
    }

    pub(crate) fn intern(&self, operator: Operator, operands: &[Term], width: u32) -> Term<'_> {
        assert!(width > 0, "a term has at least one bit");
        let operands = operands.iter().map(|it| it.id).collect();
        let node = Node {
            operator,
            operands,
            width,
        };
        let mut ids = self.ids.borrow_mut();
        let id = ids.entry(node).or_insert_with_key(|node| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.clone());
            nodes.len() as Id - 1
        });
        self.at(*id)
    }

    pub(crate) fn at(&self, id: Id) -> Term<'_> {
        Term { terms: self, id }
    }

    /// No term can be made while the result lives.
    pub(crate) fn node(&self, id: Id) -> Ref<'_, Node> {
        Ref::map(self.nodes.borrow(), |nodes| &nodes[id as usize])
    }
}

impl<'t> Term<'t> {
    /// The table that it is in.
    pub fn terms(self) -> &'t Terms {
        self.terms
    }

    /// The number of its bits.
    pub fn width(self) -> u32 {
        self.terms.node(self.id).width
    }

    /// Its value, if that is known.
    pub fn as_constant(self) -> Option<Int> {
        match &self.terms.node(self.id).operator {
            Operator::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// Whether it is known to have every bit set.
    pub fn is_true(self) -> bool {
        self.as_constant().is_some_and(|it| it.is_all_ones())
    }

    /// Whether it is known to be zero.
    pub fn is_false(self) -> bool {
        self.as_constant().is_some_and(|it| it.is_zero())
    }

    /// The number `value`, as wide as this.
    pub fn like(self, value: i64) -> Self {
        self.terms.integer(self.width(), value)
    }

    /// Two terms in an order that does not depend on which is given first. A constant is second.
    pub fn in_order(self, other: Self) -> [Self; 2] {
        let key = |it: Self| (it.as_constant().is_some(), it.id);
        if key(self) <= key(other) {
            [self, other]
        } else {
            [other, self]
        }
    }

    pub(crate) fn operator(self) -> Operator {
        self.terms.node(self.id).operator.clone()
    }

    pub(crate) fn operands(self) -> SmallVec<[Self; 3]> {
        let node = self.terms.node(self.id);
        node.operands.iter().map(|&id| self.terms.at(id)).collect()
    }

    /// Its operands, if it has this operator.
    pub(crate) fn parts<const N: usize>(self, operator: Operator) -> Option<[Self; N]> {
        let node = self.terms.node(self.id);
        (node.operator == operator)
            .then(|| std::array::from_fn(|at| self.terms.at(node.operands[at])))
    }

    /// It and all that it is made of, each after its operands.
    pub(crate) fn cone(self) -> Vec<Id> {
        let mut seen = HashSet::default();
        let mut pending = vec![self.id];
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(&self.terms.node(id).operands);
            }
        }
        let mut ids: Vec<Id> = seen.into_iter().collect();
        ids.sort_unstable();
        ids
    }
}

/// Whether they are one term. Others may still be [equal](Term::equals).
impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
