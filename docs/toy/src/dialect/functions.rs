//! Functions, which take tensors of any shape, and the casts that inlining them needs.

use laminir::Inlining;
use laminir::prelude::*;

use super::ShapeInference;
use super::{Struct, ToyDialect, ToyValue, any_tensor};

#[derive(Op)]
#[op(name = "toy.func", syntax, traits(IsolatedFromAbove, Symbol, SingleBlock), implements(FunctionLike))]
pub struct Func {
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    pub function_type: Prop<TypeOf<AnyFunction>>,
    #[op(name = "sym_visibility")]
    pub visibility: Option<Prop<str>>,
    pub body: Region,
}

impl FunctionLike for Func {
    fn signature(&self) -> &'static FunctionType {
        self.function_type.as_function().unwrap()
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

#[derive(Op)]
#[op(name = "toy.return", format = "attr-dict ($values^ `:` type($values))?")]
#[op(traits(Pure, ReturnLike), parent(Func), verify = verify_return)]
pub struct Return {
    pub values: Vec<Operand<ToyValue>>,
}

fn verify_return(op: &View<Return>, v: &Verifier) -> Result {
    let function = v.parent::<Func>(op).unwrap();
    v.expect_types("the results of its function", &op.values, &function.signature().results)
}

/// A call, whose arguments may have shapes where the function's have none.
#[derive(Op)]
#[op(name = "toy.call", implements(CallLike), verify = verify_call)]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)")]
pub struct Call {
    pub callee: Prop<SymbolRef>,
    pub arguments: Vec<Operand<ToyValue>>,
    pub results: Vec<Output<ToyValue>>,
}

impl CallLike for Call {
    fn callee(&self) -> Callee {
        Callee::Symbol(self.callee)
    }

    fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

fn verify_call(op: &View<Call>, v: &Verifier) -> Result {
    let function = v.symbol(op.callee).and_then(|(module, function)| module.cast::<Func>(function));
    let signature = function.ok_or_else(|| v.error("must name a 'toy.func'"))?.signature();
    let [wanted, given] = [signature.inputs.len(), op.arguments.len()];
    ensure!(v, wanted == given, "passes {given} arguments to a function that takes {wanted}");
    for (&argument, &parameter) in op.arguments.iter().zip(&signature.inputs) {
        let ty = v.type_of(argument);
        ensure!(v, shapeless(ty) == parameter, "passes a {ty} for a {parameter}");
    }
    v.expect_types("its results", &op.results, &signature.results)
}

/// `ty` without the shapes of its tensors.
pub fn shapeless(ty: Type) -> Type {
    let Some(Struct { name, fields }) = ty.get() else {
        return any_tensor();
    };
    Struct { name: *name, fields: fields.iter().copied().map(shapeless).collect() }.into()
}

/// The same value, in a type that has no shapes.
#[derive(Op)]
#[op(name = "toy.cast", format = "$input attr-dict `:` type($input) `to` type($result)")]
#[op(traits(Pure), implements(ShapeInference), verify = verify_cast)]
#[op(fold = |op, f| (f.type_of(op.input) == f.type_of(op.result)).then_some(op.input))]
pub struct Cast {
    pub input: Operand<ToyValue>,
    pub result: Output<ToyValue>,
}

fn verify_cast(op: &View<Cast>, v: &Verifier) -> Result {
    let [from, to] = [op.input, op.result].map(|value| v.type_of(value));
    ensure!(v, to == from || to == shapeless(from), "may only drop shapes");
    Ok(())
}

impl ShapeInference for Cast {
    fn result_type(&self, body: &Body) -> Result<Type, String> {
        Ok(body.type_of(self.input))
    }
}

impl Inlining for ToyDialect {
    fn cast(&self, value: Value, from: Type, to: Type) -> Option<NewOp> {
        (shapeless(from) == to).then(|| Cast::new(value, to).untyped())
    }
}
