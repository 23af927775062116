//! Calls that may throw, and catching what they throw.

use std::ops::Range;

use laminir::prelude::*;

use super::Func;
use super::branch::verify_weights;
use super::bundles::{Bundles, verify_bundles};
use super::call::{Head, SHOWN, parse_vararg, print_vararg, verify_callee};
use super::linkage::{parse_keyword, print_keyword};
use super::signature::CallTypes;
use super::switch::{parse_target, print_target};
use crate::{ArrayType, CallingConvention, Compatible, FuncType};

/// Calls a function, and goes to one block if that returns and to another if it throws.
#[derive(Op)]
#[op(name = "llvm.invoke", syntax, traits(Terminator), implements(Branch), verify = verify_invoke)]
pub struct Invoke {
    /// The function, unless the first operand is its address.
    pub callee: Option<Prop<SymbolRef>>,
    /// That address, if there is one, and then the arguments.
    pub operands: Vec<Operand<Compatible>>,
    /// Where it goes after a return.
    pub normal_dest: Block,
    /// The arguments of that block.
    pub normal_arguments: Vec<Operand<Compatible>>,
    /// Where it goes after a throw. That block starts with an `llvm.landingpad`.
    pub unwind_dest: Block,
    /// The arguments of that block.
    pub unwind_arguments: Vec<Operand<Compatible>>,
    /// The type of the function, if it is variadic.
    #[op(name = "var_callee_type")]
    pub variadic_type: Option<Prop<TypeOf<FuncType>>>,
    /// How often each way is taken, relative to the other.
    #[op(name = "branch_weights")]
    pub weights: Option<Prop<[i32]>>,
    /// It must be that of the function.
    #[op(name = "CConv", default)]
    pub convention: Prop<CallingConvention>,
    /// The values of all its operand bundles, one after the other.
    pub bundle_operands: Vec<Operand<Compatible>>,
    /// How many values each bundle has.
    #[op(name = "op_bundle_sizes", default, bytecode = Required)]
    pub bundle_sizes: Prop<[i32]>,
    /// The name of each bundle.
    #[op(name = "op_bundle_tags")]
    pub bundle_tags: Option<Prop<[Attribute]>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// What the function returns.
    pub result: Option<Output<Compatible>>,
}

impl Branch for Invoke {
    fn forwarded(&self, successor: usize) -> Range<usize> {
        let start = self.operands.len();
        let middle = start + self.normal_arguments.len();
        if successor == 0 {
            start..middle
        } else {
            middle..middle + self.unwind_arguments.len()
        }
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        body.copy_of(&body.cast::<Self>(op).expect("it was read from this op"))
            .with(Self::NORMAL_ARGUMENTS, &arguments[0])
            .with(Self::UNWIND_ARGUMENTS, &arguments[1])
            .untyped()
    }
}

impl Syntax for Invoke {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let convention = parse_keyword(p)?;
        let head = Head::parse(p)?;
        p.expect("to")?;
        let normal = parse_target(p)?;
        p.expect("unwind")?;
        let unwind = parse_target(p)?;
        let vararg = parse_vararg(p)?;
        let bundles = Bundles::parse(p)?;
        let attributes = p.attributes()?;
        let types = CallTypes::parse(p, head.address, &head.arguments)?;
        let op = Self::new(
            &types.operands,
            normal.0,
            &normal.1,
            unwind.0,
            &unwind.1,
            &bundles.operands,
            types.result,
        );
        Ok(op
            .with(Self::CALLEE, head.name)
            .with(Self::CONVENTION, convention)
            .with_attributes(
                &[
                    attributes,
                    types.properties,
                    bundles.properties(),
                    vararg.into_iter().collect(),
                ]
                .concat(),
            ))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_keyword(p, op.convention);
        let (address, arguments) = Head::print(p, op.callee, &op.operands);
        p.text(" to ");
        print_target(p, op.normal_dest, &op.normal_arguments);
        p.text(" unwind ");
        print_target(p, op.unwind_dest, &op.unwind_arguments);
        print_vararg(p, op.variadic_type);
        Bundles::print(p, &op.bundle_operands, op.bundle_sizes, op.bundle_tags);
        p.attributes(op, &SHOWN);
        CallTypes::print(p, op.id, address, arguments);
    }
}

fn verify_invoke(op: &View<Invoke>, v: &Verifier) -> Result {
    let lands = v
        .first_op(op.unwind_dest)
        .is_some_and(|first| v.is::<Landingpad>(first));
    ensure!(
        v,
        lands,
        "unwinds to a block that does not start with an 'llvm.landingpad'"
    );
    verify_weights(op.weights, v)?;
    verify_bundles(&op.bundle_operands, op.bundle_sizes, op.bundle_tags, v)?;
    verify_callee(op.callee, &op.operands, op.variadic_type, v)
}

/// Starts the block to which an `llvm.invoke` unwinds, and gives what was thrown.
#[derive(Op)]
#[op(name = "llvm.landingpad", syntax, verify = verify_landingpad)]
pub struct Landingpad {
    /// Whether the block runs whatever was thrown.
    pub cleanup: Flag,
    /// Each is a type to catch, or an array of those that alone may pass.
    pub clauses: Vec<Operand<Compatible>>,
    /// What was thrown.
    pub result: Output<Compatible>,
}

impl Syntax for Landingpad {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let cleanup = p.eat("cleanup");
        let mut clauses = Vec::new();
        while p.eat("(") {
            if !p.eat("filter") {
                p.expect("catch")?;
            }
            let value = p.value()?;
            let ty = p.colon_type()?;
            clauses.push(p.resolve(value, ty)?);
            p.expect(")")?;
        }
        let attributes = p.attributes()?;
        Ok(Self::new(&clauses, p.colon_type()?)
            .with(Self::CLEANUP, cleanup)
            .with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(if op.cleanup { " cleanup " } else { " " });
        for &clause in &op.clauses {
            let is_filter = p.body().type_of(clause).get::<ArrayType>().is_some();
            p.text(if is_filter { "(filter " } else { "(catch " });
            p.value(clause);
            p.colon_type_of(clause);
            p.text(") ");
        }
        p.attributes(op, &["cleanup"]);
        p.text(": ");
        p.type_of(op.result);
    }
}

fn verify_landingpad(op: &View<Landingpad>, v: &Verifier) -> Result {
    let lacks_personality =
        v.is::<Func>(v.root()) && v.attribute(v.root(), "personality").is_none();
    ensure!(
        v,
        !lacks_personality,
        "needs its function to have a 'personality'"
    );
    ensure!(
        v,
        op.cleanup || !op.clauses.is_empty(),
        "needs a clause, or 'cleanup'"
    );
    verify_exception_type(v.type_of(op.result), v)
}

/// The type of what is thrown in one function.
#[derive(Default)]
struct ExceptionType(Option<Type>);

fn verify_exception_type(ty: Type, v: &Verifier) -> Result {
    let first = *v.memo::<ExceptionType>().0.get_or_insert(ty);
    ensure!(
        v,
        ty == first || !v.is::<Func>(v.root()),
        "has an exception of type {ty}, but its function has one of type {first}"
    );
    Ok(())
}

/// Throws again what an `llvm.landingpad` gave.
#[derive(Op)]
#[op(
    name = "llvm.resume",
    format = "$value attr-dict `:` type($value)",
    traits(Terminator)
)]
#[op(verify = |op, v| verify_exception_type(v.type_of(op.value), v))]
pub struct Resume {
    /// What was thrown.
    pub value: Operand<Compatible>,
}
