//! The verifier: the rules of the IR's structure, of each op's declaration, and of its own hook.

mod declaration;
mod signature;
mod traits;
mod variables;

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
use std::fmt::Display;
use std::ops::Deref;

use rayon::prelude::*;
use signature::Signature;

use crate::threads::finely;
use crate::{
    AttributePlace, Block, Body, Diagnostic, Dominance, Enclosing, Ident, Op, Region, Result,
    SymbolPath, Trait, Type, Value,
};

/// Returns an error at the op that a [`Verifier`] is checking, unless a condition holds.
/// The message follows the op's name: `ensure!(v, rank == count, "needs {rank} indices")`.
#[macro_export]
macro_rules! ensure {
    ($verifier:expr, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return ::core::result::Result::Err($verifier.error(format_args!($($message)+)));
        }
    };
}

/// What the `verify` hook of an op sees: its body, and the symbols around it.
///
/// By then the op fits its declaration, and the ops inside it have been verified. Those around it
/// fit their declarations, but their hooks have not run.
pub struct Verifier<'a> {
    body: &'a Body,
    op: Op,
    enclosing: Option<&'a Enclosing<'a>>,
    memos: &'a Memos,
}

/// What the hooks of one body share.
#[derive(Default)]
struct Memos {
    values: RefCell<Vec<Box<dyn Any>>>,
    /// The last op whose hook looked into a table that could not be read.
    undecided: Cell<Option<Op>>,
}

impl Deref for Verifier<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> Verifier<'a> {
    /// The op that is being verified.
    pub fn op(&self) -> Op {
        self.op
    }

    /// An error at the op. The message follows its name.
    pub fn error(&self, message: impl Display) -> Diagnostic {
        self.error_at(self.op, message)
    }

    /// The op that `name` refers to from here, and the body that holds it.
    pub fn symbol(&self, name: Ident) -> Option<(&'a Body, Op)> {
        self.body.resolve_symbol(self.op, &[name], self.enclosing)
    }

    /// What is around the body, for a reference that starts further out than the nearest table.
    pub fn enclosing(&self) -> Option<&'a Enclosing<'a>> {
        self.enclosing
    }

    /// The op that `path` refers to from here, and the body that holds it.
    ///
    /// While a pass runs on a table along the path, perhaps on another thread, that table cannot be
    /// read. The answer is then `None`, and the error that the hook makes of it is ignored.
    pub fn nested_symbol(&self, path: SymbolPath) -> Option<(&'a Body, Op)> {
        let names = path.names();
        let resolve = |names| self.body.resolve_symbol(self.op, names, self.enclosing);
        let is_away =
            |(body, op): (&Body, Op)| body.kind(op).has_own_body() && body.nested(op).is_none();
        let found = resolve(names);
        if found.is_none() && (1..names.len()).any(|n| resolve(&names[..n]).is_some_and(is_away)) {
            self.memos.undecided.set(Some(self.op));
        }
        found
    }

    /// The one `T` that all hooks share while this body is verified, for answers that are costly to
    /// find again. Only one memo can be held at a time.
    pub fn memo<T: Any + Default>(&self) -> RefMut<'a, T> {
        RefMut::map(self.memos.values.borrow_mut(), |memos| {
            if !memos.iter().any(|memo| memo.is::<T>()) {
                memos.push(Box::new(T::default()));
            }
            memos
                .iter_mut()
                .find_map(|memo| memo.downcast_mut())
                .expect("it was just added")
        })
    }

    /// Runs the hook of the op, and those of its interfaces.
    #[inline(always)]
    fn run_hooks(&self) -> Result {
        let kind = self.kind(self.op);
        let interfaces = self.context().interface_table();
        let verdict = (kind.0.verify.map_or(Ok(()), |hook| hook(self)))
            .and_then(|()| interfaces.verify(kind, self));
        match verdict {
            Err(_) if self.memos.undecided.get() == Some(self.op) => Ok(()),
            verdict => verdict,
        }
    }

    /// Checks that `values` have exactly `types`. `what` names the values, as in "its results".
    pub fn expect_types(&self, what: impl Display, values: &[Value], types: &[Type]) -> Result {
        ensure!(
            self,
            values.len() == types.len(),
            "needs {} values as {what}, but has {}",
            types.len(),
            values.len()
        );
        for (index, (&value, &expected)) in values.iter().zip(types).enumerate() {
            let actual = self.type_of(value);
            ensure!(
                self,
                actual == expected,
                "needs type {expected} for #{index} of {what}, but has {actual}"
            );
        }
        Ok(())
    }
}

impl Body {
    /// Checks the body and all those nested in it, the latter in parallel. `enclosing` is what is
    /// around it, for references to symbols. Each body gives at most one error.
    pub fn verify(&self, enclosing: Option<&Enclosing>) -> Result<(), Vec<Diagnostic>> {
        let errors = self.context().run(|| self.all_errors(enclosing));
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors)
        }
    }

    /// As [`verify`](Self::verify), taking the nested bodies on trust.
    pub fn verify_without_nested(&self, enclosing: Option<&Enclosing>) -> Result {
        self.context()
            .run(|| Walker::check(self, enclosing).map(drop))
    }

    /// Checks one op, which has no regions, against its declaration and hooks. Its place in its
    /// block is not checked, so a new terminator may still stand before the old one.
    #[doc(hidden)]
    pub fn verify_alone(&self, op: Op, enclosing: Option<&Enclosing>) -> Result {
        let v = &Verifier {
            body: self,
            op,
            enclosing,
            memos: &Memos::default(),
        };
        traits::verify_parent(v)?;
        declaration::verify(v)?;
        traits::verify(v)?;
        v.run_hooks()?;
        v.ask_owners(self.attributes(op), AttributePlace::Op)
    }

    /// Checks one op, which has no regions, against its declaration alone. That holds of a new op
    /// before those around it are complete.
    pub fn verify_declaration(&self, op: Op) -> Result {
        let v = &Verifier {
            body: self,
            op,
            enclosing: None,
            memos: &Memos::default(),
        };
        declaration::verify(v)?;
        traits::verify(v)
    }

    fn all_errors(&self, outer: Option<&Enclosing>) -> Vec<Diagnostic> {
        let check_nested = |&(op, nested): &(Op, &Body)| {
            nested.prefetch();
            nested.all_errors(Some(&Enclosing {
                body: self,
                op,
                outer,
            }))
        };
        let mut errors = match Walker::check(self, outer) {
            Ok(nested) if nested.is_empty() => Vec::new(),
            Ok(nested) => finely(nested.par_iter())
                .flat_map_iter(check_nested)
                .collect(),
            Err(error) => vec![error],
        };
        if let Some(module) = self.new_symbols() {
            errors.extend(module.all_errors(outer));
        }
        errors
    }
}

struct Walker<'a, 'm> {
    body: &'a Body,
    enclosing: Option<&'a Enclosing<'a>>,
    dominance: Dominance,
    memos: &'m Memos,
    nested: Vec<(Op, &'a Body)>,
    /// The closest isolated op around the current one, if that is not the root.
    isolated: Option<Op>,
}

impl<'a> Walker<'a, '_> {
    /// Returns the nested bodies, which are still to be checked.
    fn check(body: &'a Body, enclosing: Option<&'a Enclosing<'a>>) -> Result<Vec<(Op, &'a Body)>> {
        let dominance = Dominance::new(body);
        let memos = &Memos::default();
        let mut walker = Walker {
            body,
            enclosing,
            dominance,
            memos,
            nested: Vec::new(),
            isolated: None,
        };
        walker.op(body.root())?;
        Ok(walker.nested)
    }

    fn op(&mut self, op: Op) -> Result {
        let body = self.body;
        let v = &Verifier {
            body,
            op,
            enclosing: self.enclosing,
            memos: self.memos,
        };
        let kind = body.kind(op);
        traits::verify_placement(v)?;
        if op != body.root() && kind.has_own_body() {
            self.nested
                .extend(body.nested(op).map(|nested| (op, nested)));
            return Ok(());
        }
        self.operands(v)?;
        declaration::verify(v)?;
        traits::verify(v)?;
        body.plain(op)
            .and_then(|plain| Signature::of(body, &plain, |value| Some(body.type_of(value))))
            .inspect(Signature::remember);
        if !body.regions(op).is_empty() {
            let outer = self.isolated;
            if kind.has(Trait::IsolatedFromAbove) && op != body.root() {
                self.isolated = Some(op);
            }
            body.regions(op)
                .iter()
                .try_for_each(|&region| self.region(v, region))?;
            self.isolated = outer;
        }
        self.hooks(op)?;
        v.ask_owners(body.attributes(op), AttributePlace::Op)
    }

    /// Whether a quick look shows that `op` passes all but its hooks, as most ops do.
    #[inline(always)]
    fn is_known_to_fit(&self, op: Op) -> bool {
        let body = self.body;
        let Some(plain) = body.plain(op) else {
            return false;
        };
        let type_if_available = |value| {
            let (ty, comes_before) = body.type_and_precedence(value, &plain);
            let is_available = comes_before
                || self.isolated.is_none() && self.dominance.is_available(body, value, op);
            is_available.then_some(ty)
        };
        Signature::of(body, &plain, type_if_available).is_some_and(|it| it.has_passed())
    }

    #[inline(always)]
    fn hooks(&self, op: Op) -> Result {
        let v = Verifier {
            body: self.body,
            op,
            enclosing: self.enclosing,
            memos: self.memos,
        };
        v.run_hooks()
    }

    fn operands(&self, v: &Verifier) -> Result {
        for (index, &value) in v.operands(v.op).iter().enumerate() {
            let problem = if !self.dominance.is_available(v, value, v.op) {
                "is not defined on every path to it"
            } else if self
                .isolated
                .is_some_and(|isolated| !v.is_defined_inside(value, isolated))
            {
                "is defined outside an op that is isolated from above"
            } else {
                continue;
            };
            let name = v
                .source_name(value)
                .map_or_else(|| format!("operand #{index}"), str::to_owned);
            let error = v.error(format_args!("uses {name}, which {problem}"));
            return Err(error.note(v.value_location(value), "it is defined here"));
        }
        Ok(())
    }

    fn region(&mut self, owner: &Verifier, region: Region) -> Result {
        let body = self.body;
        if let Some(edge) = body
            .entry(region)
            .and_then(|entry| body.block_uses(entry).next())
        {
            return Err(body.error_at(edge.op, "branches to the entry block of a region"));
        }
        let may_be_open = body.only_block(region).is_some()
            && body.kind(owner.op).might_have(Trait::NoTerminator);
        for block in body.blocks(region) {
            for op in body.ops(block) {
                if self.is_known_to_fit(op) {
                    self.hooks(op)?
                } else {
                    self.op(op)?
                }
            }
            if !may_be_open {
                Self::terminator(owner, block)?;
            }
        }
        Ok(())
    }

    fn terminator(owner: &Verifier, block: Block) -> Result {
        match owner.last_op(block) {
            None => Err(owner.error("has an empty block, which needs a terminator")),
            Some(last) if owner.kind(last).might_have(Trait::Terminator) => Ok(()),
            Some(last) => {
                Err(owner.error_at(last, "is the last of its block, but is not a terminator"))
            }
        }
    }
}
