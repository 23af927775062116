//! A dialect that uses every kind of field.

use laminir::prelude::*;

#[derive(Dialect)]
#[dialect(name = "toy", types(Poly, Text), constant = constant)]
#[dialect(ops(
    Function, Return, Jump, Constant, Add, Mul, Lift, Name, Mix, Scope, Sink
))]
pub struct Toy;

pub fn context() -> Context {
    Context::builder()
        .dialect(Toy)
        .allow_unregistered(true)
        .build()
}

/// The text of a function with the arguments `%a`, `%b` and `%c`, of type `i32`.
pub fn function(lines: &str) -> String {
    format!("toy.function @f(%a: i32, %b: i32, %c: i32) {{\n{lines}\ntoy.return\n}}")
}

#[derive(Type)]
#[ty(name = "toy.poly", format = "`<` $degree `>`")]
pub struct Poly {
    pub degree: u32,
}

#[derive(Type)]
#[ty(name = "toy.text")]
pub struct Text;

#[derive(Op)]
#[op(
    name = "toy.function",
    syntax,
    traits(IsolatedFromAbove, Symbol),
    implements(FunctionLike)
)]
pub struct Function {
    sym_name: Prop<SymbolName>,
    function_type: Prop<TypeOf<AnyFunction>>,
    body: Region,
}

impl FunctionLike for Function {
    fn signature(&self) -> &'static FunctionType {
        self.function_type.as_function().unwrap()
    }
}

impl Syntax for Function {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        p.function()
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.function(op, op.signature());
    }
}

#[derive(Op)]
#[op(name = "toy.return", format = "attr-dict", traits(Pure, ReturnLike))]
pub struct Return {}

#[derive(Op)]
#[op(name = "toy.jump", format = "$targets attr-dict", traits(Terminator))]
pub struct Jump {
    targets: Vec<Block>,
}

#[derive(Op)]
#[op(
    name = "toy.constant",
    format = "$value attr-dict",
    traits(Pure, ConstantLike)
)]
pub struct Constant {
    value: Prop<TypedAttribute>,
    #[op(ty = value)]
    result: Output,
}

fn constant(value: Attribute, _: Type) -> Option<NewOp> {
    Some(Constant::new(value).untyped())
}

#[derive(Op)]
#[op(name = "toy.add", format = "$lhs `,` $rhs attr-dict `:` type($sum)")]
#[op(traits(Pure, Commutative, SameType), implements(Arithmetic))]
pub struct Add {
    pub lhs: Operand,
    pub rhs: Operand,
    pub sum: Output,
}

impl Arithmetic for Add {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        operands[0].int().add(operands[1].int()).into()
    }
}

#[derive(Op)]
#[op(
    name = "toy.mul",
    format = "$lhs `,` $rhs attr-dict `:` type($product)",
    traits(Pure, Commutative, SameType)
)]
pub struct Mul {
    pub lhs: Operand,
    pub rhs: Operand,
    pub product: Output,
}

#[derive(Op)]
#[op(
    name = "toy.lift",
    format = "$input attr-dict `:` type($poly)",
    traits(Pure)
)]
pub struct Lift {
    pub input: Operand<I32>,
    pub poly: Output<Poly>,
}

#[derive(Op)]
#[op(name = "toy.name", format = "$text attr-dict", traits(Pure))]
pub struct Name {
    text: Prop<str>,
    #[op(name = "name")]
    result: Output<Text>,
}

#[derive(Op)]
#[op(name = "toy.mix")]
#[op(
    format = "`[` $many `]` (`or` $maybe^)? (`size` $size^)? (`exact` $exact^)? attr-dict `:` type($first) `and` type($rest)"
)]
pub struct Mix {
    pub many: Vec<Operand<I32>>,
    pub maybe: Option<Operand<I32>>,
    #[op(default = 4)]
    pub size: Prop<i64>,
    pub exact: Flag,
    pub note: Option<Prop<str>>,
    pub first: Option<Output>,
    pub rest: Vec<Output>,
}

#[derive(Op)]
#[op(name = "toy.scope", format = "$body attr-dict", terminator = Return, traits(RecursiveEffects))]
pub struct Scope {
    body: Region,
}

#[derive(Op)]
#[op(name = "toy.sink", format = "$value attr-dict `:` type($value)")]
pub struct Sink {
    #[op(writes)]
    pub value: Operand,
}
