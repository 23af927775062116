//! Calls.

use laminir::prelude::*;

use super::bundles::{Bundles, verify_bundles};
use super::linkage::{parse_keyword, print_keyword};
use super::signature::CallTypes;
use super::{Alias, Func, IFunc};
use crate::metadata::{AccessGroup, AliasScope, ListOf, MemoryEffects, TbaaTag};
use crate::{CallingConvention, Compatible, FastMath, FuncType, TailCallKind, is_pointer};

/// Calls a function, by its name or through a pointer.
#[derive(Op)]
#[op(name = "llvm.call", syntax, implements(CallLike), verify = verify_call)]
pub struct Call {
    /// The function, unless the first operand is its address.
    pub callee: Option<Prop<SymbolRef>>,
    /// That address, if there is one, and then the arguments. See `CallLike::arguments`.
    pub operands: Vec<Operand<Compatible>>,
    /// The type of the function, if it is variadic.
    #[op(name = "var_callee_type")]
    pub variadic_type: Option<Prop<TypeOf<FuncType>>>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// It must be that of the function.
    #[op(name = "CConv", default)]
    pub convention: Prop<CallingConvention>,
    /// Whether it may reuse the frame of its caller.
    #[op(name = "TailCallKind", default)]
    pub tail: Prop<TailCallKind>,
    /// What it does to memory.
    pub memory_effects: Option<Prop<MemoryEffects>>,
    /// Whether threads that run in step must reach it together.
    pub convergent: Flag,
    /// Whether it never throws.
    pub no_unwind: Flag,
    /// Whether it always comes back.
    pub will_return: Flag,
    /// Forbids inlining it.
    pub no_inline: Flag,
    /// Demands inlining it.
    pub always_inline: Flag,
    /// Suggests inlining it.
    pub inline_hint: Flag,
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
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// What the function returns.
    pub result: Option<Output<Compatible>>,
}

impl Call {
    /// A call of the function `name`, whose type is the `!llvm.func` `ty`.
    pub fn direct(name: impl Into<Ident>, ty: Type, arguments: &[Value]) -> NewOp<Self> {
        Self::typed(ty, arguments).with(Self::CALLEE, Some(name.into()))
    }

    /// A call of the function at `address`, whose type is the `!llvm.func` `ty`.
    pub fn indirect(address: Value, ty: Type, arguments: &[Value]) -> NewOp<Self> {
        Self::typed(ty, &[&[address], arguments].concat())
    }

    fn typed(ty: Type, operands: &[Value]) -> NewOp<Self> {
        let function = ty.get::<FuncType>().expect("a call needs a !llvm.func");
        Self::new(operands, &[], function.returned())
            .with(Self::VARIADIC_TYPE, function.is_variadic.then_some(ty))
    }

    /// The `!llvm.func` that it calls the function as.
    pub fn function_type(&self, body: &Body) -> Type {
        let result = self.result.map(|result| body.type_of(result));
        self.variadic_type
            .unwrap_or_else(|| crate::func_type(body.types_of(self.arguments()), result))
    }
}

impl CallLike for Call {
    /// Analyses take the arguments of a call to be its last operands. Where bundles follow them, it
    /// counts as a call of an unknown function.
    fn callee(&self) -> Callee {
        if let Some(&last) = self.bundle_operands.last() {
            return Callee::Value(last);
        }
        self.callee
            .map_or_else(|| Callee::Value(self.operands[0]), Callee::Symbol)
    }

    fn arguments(&self) -> &[Value] {
        &self.operands[usize::from(self.callee.is_none())..]
    }
}

/// `@name(%arguments)` or `%address(%arguments)`.
pub(super) struct Head {
    pub name: Option<Ident>,
    pub address: Option<ValueUse>,
    pub arguments: Vec<ValueUse>,
}

impl Head {
    pub fn parse(p: &mut OpParser) -> Result<Self> {
        let address = p.is_at_value().then(|| p.value()).transpose()?;
        let name = address.is_none().then(|| p.symbol_name()).transpose()?;
        let arguments = p.list("(", ")", |p| p.value())?;
        Ok(Self {
            name,
            address,
            arguments,
        })
    }

    /// Returns the address, if there is one, and the arguments.
    pub fn print<'a>(
        p: &mut OpPrinter,
        name: Option<Ident>,
        operands: &'a [Value],
    ) -> (Option<Value>, &'a [Value]) {
        let (address, arguments) = operands.split_at(usize::from(name.is_none()));
        p.text(" ");
        name.iter().for_each(|name| p.symbol_name(name.as_str()));
        p.values(address);
        p.value_list("(", ")", arguments);
        (address.first().copied(), arguments)
    }
}

/// Takes `vararg(!llvm.func<...>)` if it comes next.
pub(super) fn parse_vararg(p: &mut OpParser) -> Result<Option<NamedAttribute>> {
    if !p.eat("vararg") {
        return Ok(None);
    }
    p.expect("(")?;
    let ty = p.ty()?;
    p.expect(")")
        .map(|()| Some(("var_callee_type".into(), ty.into())))
}

pub(super) fn print_vararg(p: &mut OpPrinter, ty: Option<Type>) {
    if let Some(ty) = ty {
        p.list(" vararg(", ")", [ty], |p, ty| p.ty(ty));
    }
}

/// The properties that the text of any call shows.
pub(super) const SHOWN: [&str; 9] = [
    "callee",
    "var_callee_type",
    "CConv",
    "TailCallKind",
    "intrin",
    "arg_attrs",
    "res_attrs",
    Bundles::SHOWN[0],
    Bundles::SHOWN[1],
];

impl Syntax for Call {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let convention = parse_keyword(p)?;
        let tail = parse_keyword(p)?;
        let head = Head::parse(p)?;
        let vararg = parse_vararg(p)?;
        let bundles = Bundles::parse(p)?;
        let attributes = p.attributes()?;
        let types = CallTypes::parse(p, head.address, &head.arguments)?;
        Ok(Self::new(&types.operands, &bundles.operands, types.result)
            .with(Self::CALLEE, head.name)
            .with(Self::CONVENTION, convention)
            .with(Self::TAIL, tail)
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
        print_keyword(p, op.tail);
        let (address, arguments) = Head::print(p, op.callee, &op.operands);
        print_vararg(p, op.variadic_type);
        Bundles::print(p, &op.bundle_operands, op.bundle_sizes, op.bundle_tags);
        p.attributes(op, &SHOWN);
        CallTypes::print(p, op.id, address, arguments);
    }
}

fn verify_call(op: &View<Call>, v: &Verifier) -> Result {
    verify_bundles(&op.bundle_operands, op.bundle_sizes, op.bundle_tags, v)?;
    verify_callee(op.callee, &op.operands, op.variadic_type, v)
}

/// Checks that the operands and the result are those of the function.
pub(super) fn verify_callee(
    name: Option<Ident>,
    operands: &[Value],
    variadic_type: Option<Type>,
    v: &Verifier,
) -> Result {
    let has_address = operands
        .first()
        .is_some_and(|&first| is_pointer(v.type_of(first)));
    ensure!(
        v,
        name.is_some() || has_address,
        "needs the name of a function, or a pointer as its first operand"
    );
    let arguments = &operands[usize::from(name.is_none())..];
    if let Some(ty) = variadic_type.and_then(Type::get::<FuncType>) {
        ensure!(
            v,
            ty.is_variadic,
            "needs the type in 'vararg(...)' to be variadic"
        );
        verify_signature("its 'vararg' type", ty, arguments, v)?;
    }

    let Some(name) = name else {
        return Ok(());
    };
    let declared = v.symbol(name).and_then(|(body, symbol)| {
        let property = [
            (body.is::<Func>(symbol), "function_type"),
            (body.is::<IFunc>(symbol), "i_func_type"),
            (body.is::<Alias>(symbol), "alias_type"),
        ];
        let property = property.into_iter().find(|found| found.0)?.1;
        body.attribute(symbol, property)?
            .as_type()?
            .get::<FuncType>()
    });
    let Some(ty) = declared else {
        return Err(v.error(format_args!(
            "calls @{name}, which is no function of the llvm dialect"
        )));
    };
    ensure!(
        v,
        !ty.is_variadic || variadic_type.is_some(),
        "calls @{name}, which is variadic, so it needs 'vararg(type)'"
    );
    verify_signature(format_args!("@{name}"), ty, arguments, v)
}

fn verify_signature(
    whose: impl std::fmt::Display,
    ty: &FuncType,
    arguments: &[Value],
    v: &Verifier,
) -> Result {
    let fixed = match ty.is_variadic {
        true => arguments.get(..ty.parameters.len()).unwrap_or(arguments),
        false => arguments,
    };
    v.expect_types(
        format_args!("the arguments of {whose}"),
        fixed,
        &ty.parameters,
    )?;
    v.expect_types(
        format_args!("the result of {whose}"),
        v.results(v.op()),
        ty.returned().as_slice(),
    )
}

/// Calls an intrinsic that has no op of its own.
#[derive(Op)]
#[op(name = "llvm.call_intrinsic", syntax, verify = verify_intrinsic)]
pub struct CallIntrinsic {
    /// Its name, which starts with `llvm.`.
    #[op(name = "intrin")]
    pub name: Prop<str>,
    /// What it is given.
    pub arguments: Vec<Operand<Compatible>>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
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
    /// What it returns.
    pub result: Option<Output<Compatible>>,
}

impl Syntax for CallIntrinsic {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let name = p.string()?;
        let arguments = p.list("(", ")", |p| p.value())?;
        let bundles = Bundles::parse(p)?;
        let attributes = p.attributes()?;
        let types = CallTypes::parse(p, None, &arguments)?;
        let op = Self::new(&name, &types.operands, &bundles.operands, types.result);
        Ok(op.with_attributes(&[attributes, types.properties, bundles.properties()].concat()))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.string(op.name);
        p.value_list("(", ")", &op.arguments);
        Bundles::print(p, &op.bundle_operands, op.bundle_sizes, op.bundle_tags);
        p.attributes(op, &SHOWN);
        CallTypes::print(p, op.id, None, &op.arguments);
    }
}

fn verify_intrinsic(op: &View<CallIntrinsic>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.name.starts_with("llvm."),
        "needs a name that starts with 'llvm.'"
    );
    verify_bundles(&op.bundle_operands, op.bundle_sizes, op.bundle_tags, v)
}

/// An argument with `llvm.byval`: a pointer to memory of which the function gets a copy.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ByValue {
    /// Its position among the arguments.
    pub position: usize,
    /// The type of what is copied.
    pub ty: Type,
    /// What the address of the copy is a multiple of, if that is said.
    pub alignment: Option<i64>,
}

impl ByValue {
    /// Those that `op`, a function or a call, marks.
    pub fn all(body: &Body, op: Op) -> Vec<Self> {
        let all = body
            .attribute(op, "arg_attrs")
            .and_then(Attribute::as_array);
        let of = |(position, attributes): (usize, &Attribute)| {
            let entries = attributes.as_dictionary()?;
            let get = |name| {
                entries
                    .iter()
                    .find(|entry| entry.0.as_str() == name)
                    .map(|entry| entry.1)
            };
            let alignment = get("llvm.align")
                .and_then(Attribute::as_i64)
                .filter(|&bytes| bytes > 0);
            Some(Self {
                position,
                ty: get("llvm.byval")?.as_type()?,
                alignment,
            })
        };
        all.unwrap_or_default()
            .iter()
            .enumerate()
            .filter_map(of)
            .collect()
    }
}
