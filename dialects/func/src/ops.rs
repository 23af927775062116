//! Functions, returns, calls, and functions as values.

use laminir::prelude::*;

/// A function. With an empty region it is declared here and defined elsewhere.
#[derive(Op)]
#[op(
    name = "func.func",
    syntax,
    default_dialect = "func",
    implements(FunctionLike)
)]
#[op(traits(IsolatedFromAbove, Symbol, AffineScope, AllocationScope))]
pub struct Func {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// The types that it takes and returns.
    pub function_type: Prop<TypeOf<AnyFunction>>,
    /// `public`, `private` or `nested`.
    #[op(name = "sym_visibility")]
    pub visibility: Option<Prop<str>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of each result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// Forbids inlining it.
    pub no_inline: Flag,
    /// The code.
    pub body: Region,
}

impl FunctionLike for Func {
    fn signature(&self) -> &'static FunctionType {
        self.function_type
            .as_function()
            .expect("the property admits only function types")
    }

    fn with_signature(&self, body: &Body, op: Op, signature: Type) -> Option<NewOp> {
        Some(
            body.copy_of(&body.cast::<Self>(op)?)
                .with(Self::FUNCTION_TYPE, signature)
                .untyped(),
        )
    }
}

impl Syntax for Func {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        p.function()
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.function(op, op.signature());
    }
}

/// Leaves the function.
#[derive(Op)]
#[op(
    name = "func.return",
    format = "attr-dict ($values^ `:` type($values))?"
)]
#[op(traits(Pure, ReturnLike), parent(Func), verify = verify_return)]
pub struct Return {
    /// The function's results.
    pub values: Vec<Operand>,
}

fn verify_return(op: &View<Return>, v: &Verifier) -> Result {
    let Some(function) = v.parent::<Func>(op) else {
        return Ok(());
    };
    v.expect_types(
        format_args!("the results of @{}", function.name),
        &op.values,
        &function.signature().results,
    )
}

/// Calls a function by its name.
#[derive(Op)]
#[op(name = "func.call", implements(CallLike), verify = verify_call)]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)")]
pub struct Call {
    /// The function.
    pub callee: Prop<SymbolRef>,
    /// What it is given.
    pub arguments: Vec<Operand>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of each result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// Forbids inlining this call.
    pub no_inline: Flag,
    /// What it returns.
    pub results: Vec<Output>,
}

impl CallLike for Call {
    fn callee(&self) -> Callee {
        Callee::Symbol(self.callee)
    }

    fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

fn function(name: Ident, v: &Verifier) -> Result<View<Func>> {
    let found = v.symbol(name).and_then(|(body, op)| body.cast(op));
    found.ok_or_else(|| {
        v.error(format_args!(
            "refers to @{name}, which is no function of the nearest symbol table"
        ))
    })
}

fn verify_call(op: &View<Call>, v: &Verifier) -> Result {
    let name = op.callee;
    let signature = function(op.callee, v)?.signature();
    v.expect_types(
        format_args!("the arguments of @{name}"),
        &op.arguments,
        &signature.inputs,
    )?;
    v.expect_types(
        format_args!("the results of @{name}"),
        &op.results,
        &signature.results,
    )
}

/// Calls a function that is given as a value.
#[derive(Op)]
#[op(name = "func.call_indirect", implements(CallLike))]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` type($callee)")]
pub struct CallIndirect {
    /// The function.
    pub callee: Operand<AnyFunction>,
    /// What it is given.
    #[op(ty = inputs(callee))]
    pub arguments: Vec<Operand>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of each result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// What it returns.
    #[op(ty = results(callee))]
    pub results: Vec<Output>,
}

fn inputs(function: Type) -> Option<Vec<Type>> {
    Some(function.as_function()?.inputs.clone())
}

fn results(function: Type) -> Option<Vec<Type>> {
    Some(function.as_function()?.results.clone())
}

impl CallLike for CallIndirect {
    fn callee(&self) -> Callee {
        Callee::Value(self.callee)
    }

    fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

/// A function as a value.
#[derive(Op)]
#[op(
    name = "func.constant",
    format = "attr-dict $function `:` type($result)"
)]
#[op(traits(Pure, ConstantLike), verify = verify_constant, implements(Semantics))]
pub struct Constant {
    /// Its name.
    #[op(name = "value")]
    pub function: Prop<SymbolRef>,
    /// The value, of the function's type.
    #[op(name = "f")]
    pub result: Output,
}

fn verify_constant(op: &View<Constant>, v: &Verifier) -> Result {
    v.expect_types(
        "its result",
        &[op.result],
        &[function(op.function, v)?.function_type],
    )
}

pub(crate) fn constant(value: Attribute, ty: Type) -> Option<NewOp> {
    ty.as_function()?;
    Some(Constant::new(SymbolRef::decode(value)?, ty).untyped())
}
