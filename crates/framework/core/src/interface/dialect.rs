//! The interfaces that the framework asks of dialects.

use crate::{Attribute, Block, Body, Ident, NewOp, Op, Result, Type, Value, Verifier, interface};

/// A dialect that has an unconditional branch. The inliner needs one for a callee of several blocks.
#[interface]
pub trait JumpBuilder {
    /// A branch that passes `arguments` to `target`.
    fn jump(&self, target: Block, arguments: &[Value]) -> NewOp;
}

/// A call that the inliner would replace by the code of its function.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct InlineSite<'a> {
    /// The function that holds the call.
    pub caller: &'a Body,
    /// The call, an op of `caller`.
    pub call: Op,
    /// The function that is called. It is the root of this body.
    pub callee: &'a Body,
}

impl<'a> InlineSite<'a> {
    /// A site with these fields.
    pub fn new(caller: &'a Body, call: Op, callee: &'a Body) -> Self {
        Self {
            caller,
            call,
            callee,
        }
    }
}

/// A dialect's say in `--inline`. Without it, everything may be inlined, and nothing is cast.
#[interface]
pub trait Inlining {
    /// Whether the call may be replaced. The dialects of the call, of the function, and of each op
    /// around the call are asked.
    fn may_inline_call(&self, _site: InlineSite) -> bool {
        true
    }

    /// Whether `op`, which is of this dialect and anywhere in `site.callee`, may move to the call.
    fn may_inline_op(&self, _op: Op, _site: InlineSite) -> bool {
        true
    }

    /// An op whose one result is `value`, of type `from`, as a `to`. The dialect of a call is asked
    /// for each argument and result whose type is not the function's. With `None`, the call stays.
    ///
    /// The answer must depend on the types alone: the inliner asks before it has the real value.
    fn cast(&self, _value: Value, _from: Type, _to: Type) -> Option<NewOp> {
        None
    }
}

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum AttributePlace {
    /// The op itself.
    Op,
    /// This argument of a function.
    Argument(usize),
    /// This result of a function.
    Result(usize),
}

/// A dialect that checks the attributes whose names start with its own, such as `my.unroll`, on the
/// ops of any dialect.
#[interface]
pub trait VerifyAttributes {
    /// Checks the attribute `name = value`, which is at `place` of `v.op()`.
    fn verify(&self, name: &str, value: Attribute, place: AttributePlace, v: &Verifier) -> Result;
}

impl Verifier<'_> {
    /// Lets the dialect that each of `attributes` is named after check it.
    pub(crate) fn ask_owners(
        &self,
        attributes: &[(Ident, Attribute)],
        place: AttributePlace,
    ) -> Result {
        for &(name, value) in attributes {
            let name = name.as_str();
            if let Some((dialect, _)) = name.split_once('.')
                && let Some(owner) = self
                    .context()
                    .dialect_interface::<dyn VerifyAttributes>(dialect)
            {
                owner.verify(name, value, place, self)?;
            }
        }
        Ok(())
    }
}

/// A dialect that has a section among the `dialect_resources` of a file. See
/// [`ResourceOf`](crate::ResourceOf).
#[interface]
pub trait HasResources {}
