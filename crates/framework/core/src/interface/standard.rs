//! The interfaces that the framework itself asks about.

use std::ops::Range;

use crate::{
    Attribute, AttributePlace, Body, Folder, FunctionType, Ident, NewOp, Op, Region, Result,
    SymbolPath, Type, Value, Verifier, Visibility, ensure, interface,
};

/// A terminator that passes some of its operands to the arguments of its successors.
#[interface(verify = verify_branch)]
pub trait Branch {
    /// The positions, among all its operands, of those that go to successor number `successor`.
    fn forwarded(&self, successor: usize) -> Range<usize>;

    /// `op`, which `self` was read from, with `arguments[i]` going to successor `i`.
    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp;

    /// The number of the successor that it is sure to take.
    fn taken(&self, _folder: &Folder) -> Option<usize> {
        None
    }
}

fn verify_branch(branch: &dyn Branch, v: &Verifier) -> Result {
    for (index, &block) in v.successors(v.op()).iter().enumerate() {
        let passed = v
            .operands(v.op())
            .get(branch.forwarded(index))
            .unwrap_or_default();
        let what = format_args!("the arguments for successor #{index}");
        v.expect_types(what, passed, &v.types_of(v.arguments(block)))?;
    }
    Ok(())
}

/// A symbol with a signature, whose region, unless it is empty, is what a call runs.
///
/// Where it has the properties `arg_attrs` and `res_attrs`, they hold a dictionary for each
/// argument and result.
#[interface(verify = verify_function)]
pub trait FunctionLike {
    /// The types that it takes and returns.
    fn signature(&self) -> &'static FunctionType;

    /// `op`, which `self` was read from, with another function type, if passes may change that.
    fn with_signature(&self, _body: &Body, _op: Op, _signature: Type) -> Option<NewOp> {
        None
    }

    /// Whether it may be public although it has no code, as where a linkage says who sees it.
    fn may_be_public_declaration(&self) -> bool {
        false
    }

    /// Its code. Ask the root of its own body, if it has one.
    fn code(&self, body: &Body, op: Op) -> Option<Region> {
        body.regions(op)
            .first()
            .copied()
            .filter(|&region| body.entry(region).is_some())
    }
}

fn verify_function(function: &dyn FunctionLike, v: &Verifier) -> Result {
    let FunctionType { inputs, results } = function.signature();
    verify_item_attributes(
        v,
        "arg_attrs",
        "argument",
        inputs.len(),
        AttributePlace::Argument,
    )?;
    verify_item_attributes(
        v,
        "res_attrs",
        "result",
        results.len(),
        AttributePlace::Result,
    )?;

    match function.code(v, v.op()).and_then(|code| v.entry(code)) {
        Some(entry) => v.expect_types(
            "the arguments of its entry block",
            v.arguments(entry),
            inputs,
        ),
        None => {
            ensure!(
                v,
                function.may_be_public_declaration() || v.visibility(v.op()) != Visibility::Public,
                "has no body, so it must be private or nested"
            );
            Ok(())
        }
    }
}

/// Checks `property`, which has a dictionary for each of `count` arguments or results.
fn verify_item_attributes(
    v: &Verifier,
    property: &str,
    what: &str,
    count: usize,
    place: fn(usize) -> AttributePlace,
) -> Result {
    let Some(all) = v.attribute(v.op(), property).and_then(Attribute::as_array) else {
        return Ok(());
    };
    ensure!(
        v,
        all.len() == count,
        "has {count} {what}s, but '{property}' describes {}",
        all.len()
    );

    for (position, item) in all.iter().enumerate() {
        let attributes = item.as_dictionary().unwrap_or_default();
        for (name, _) in attributes {
            ensure!(
                v,
                name.as_str().contains('.'),
                "has the {what} attribute '{name}', which needs a dialect prefix"
            );
        }
        v.ask_owners(attributes, place(position))?;
    }
    Ok(())
}

/// What a call calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    /// A symbol of the nearest table.
    Symbol(Ident),
    /// A symbol of a table inside the nearest one, such as `@m::@k`. Make it with `path.into()`.
    Nested(SymbolPath),
    /// A value of a function type.
    Value(Value),
}

impl Callee {
    /// The names that lead to the function, outermost first, unless it is a value.
    pub fn path(&self) -> Option<&[Ident]> {
        match self {
            Self::Symbol(name) => Some(std::slice::from_ref(name)),
            Self::Nested(path) => Some(path.names()),
            Self::Value(_) => None,
        }
    }

    /// The name that the function has in its own table, unless it is a value.
    pub fn name(self) -> Option<Ident> {
        self.path()?.last().copied()
    }
}

impl From<SymbolPath> for Callee {
    fn from(path: SymbolPath) -> Self {
        match path.names() {
            &[name] => Self::Symbol(name),
            _ => Self::Nested(path),
        }
    }
}

/// An op that calls a function, and whose results are that function's.
#[interface(verify = verify_call)]
pub trait CallLike {
    /// What it calls.
    fn callee(&self) -> Callee;

    /// The arguments that it passes, which are its last operands.
    fn arguments(&self) -> &[Value];
}

/// Passes take it that all the calls of a private function are in its own table.
fn verify_call(call: &dyn CallLike, v: &Verifier) -> Result {
    let Callee::Nested(path) = call.callee() else {
        return Ok(());
    };
    let names = path.names();
    for last in 1..names.len() {
        let found = v.resolve_symbol(v.op(), &names[..=last], v.enclosing());
        ensure!(
            v,
            found.is_none_or(|(body, symbol)| body.visibility(symbol) != Visibility::Private),
            "calls {path}, but @{} is private to its table; make it nested or public",
            names[last]
        );
    }
    Ok(())
}

impl Body {
    /// Whether `call` is [`CallLike`], and passes and receives exactly the types of `signature`.
    pub fn call_matches(&self, call: Op, signature: &FunctionType) -> bool {
        let have_types = |values: &[Value], types: &[Type]| {
            values
                .iter()
                .map(|&value| self.type_of(value))
                .eq(types.iter().copied())
        };
        self.interface::<dyn CallLike>(call)
            .is_some_and(|it| have_types(it.arguments(), &signature.inputs))
            && have_types(self.results(call), &signature.results)
    }
}

/// An allocation of memory for one value, which [`SlotAccess`]es read and write.
#[interface]
pub trait MemorySlot {
    /// The type of the value, if its only result is such memory.
    fn content(&self, body: &Body) -> Option<Type>;

    /// An op whose result stands for the content, of type `ty`, before it is first written. Without
    /// one, that is a zero.
    fn uninitialized(&self, _ty: Type) -> Option<NewOp> {
        None
    }
}

/// What a [`SlotAccess`] does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum SlotUse {
    /// Its only result is the content.
    Load,
    /// It makes this value the content.
    Store(Value),
    /// It only says something about the memory, and has no result. It is erased with the memory.
    Mention,
}

/// An op that may do nothing but read or write the whole content of a [`MemorySlot`].
#[interface]
pub trait SlotAccess {
    /// What it does to `slot`, which is one of its operands, if it is that simple.
    fn access(&self, slot: Value) -> Option<SlotUse>;

    /// For a [mention](SlotUse::Mention): the op to put in the place of each store of `content`, as
    /// when a debugger is told the new value of a variable.
    fn at_store(&self, _content: Value) -> Option<NewOp> {
        None
    }
}
