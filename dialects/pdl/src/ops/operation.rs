//! An op that is matched or built, and its results.

use laminir::prelude::*;

use super::{
    ApplyNativeRewrite, OperandOp, OperandsOp, Replace, Rewrite, TypeOp, TypesOp, is_in,
    verify_is_bound,
};
use crate::types::*;

/// Matches an op, or in a rewrite builds one.
#[derive(Op)]
#[op(name = "pdl.operation", verify = verify_operation)]
#[op(format = "($name^)? (`(` $operands^ `:` type($operands) `)`)?
               custom<NamedHandles>($attributes, $attribute_names)
               (`->` `(` $result_types^ `:` type($result_types) `)`)? attr-dict")]
pub struct Operation {
    /// Its full name. Without one, any op matches.
    #[op(name = "opName")]
    pub name: Option<Prop<str>>,
    /// All its operands.
    pub operands: Vec<Operand<OneOrSeveral<ValueHandle>>>,
    /// Some of its attributes or properties. A matched op may have others.
    pub attributes: Vec<Operand<AttributeHandle>>,
    /// The name of each of `attributes`.
    #[op(name = "attributeValueNames")]
    pub attribute_names: Prop<StringArray>,
    /// The types of all its results. A rewrite may leave them out if they can be inferred.
    pub result_types: Vec<Operand<OneOrSeveral<TypeHandle>>>,
    /// The op.
    pub op: Output<OperationHandle>,
}

/// The class of arrays such as `["a", "b"]`.
pub struct StringArray;

impl Property for StringArray {
    type Value<'a> = Vec<&'a str>;

    fn describe() -> String {
        "an array of UTF-8 strings".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<Vec<&'static str>> {
        let elements = attribute.as_array()?;
        elements.iter().map(|element| element.as_str()).collect()
    }

    fn encode(strings: Vec<&str>) -> Attribute {
        Attribute::array(strings.into_iter().map(Attribute::string))
    }
}

/// `{"name" = %handle, ...}`, or nothing.
struct NamedHandles;

impl NamedHandles {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        let mut names = Vec::new();
        let mut handles = Vec::new();
        if p.eat("{") {
            handles = p.separated(|p| {
                names.push(<str as Property>::parse(p)?);
                p.expect("=")?;
                p.value()
            })?;
            p.expect("}")?;
        }
        Ok((handles, Attribute::array(names)))
    }

    fn print(p: &mut OpPrinter, handles: &[Value], names: Vec<&str>) {
        if handles.is_empty() {
            return;
        }
        p.list(
            " {",
            "}",
            names.iter().zip(handles),
            |p, (name, &handle)| {
                p.string(name);
                p.text(" = ");
                p.value(handle);
            },
        );
    }
}

fn verify_operation(op: &View<Operation>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.attribute_names.len() == op.attributes.len(),
        "has {} attributes, but names for {}",
        op.attributes.len(),
        op.attribute_names.len()
    );
    if !is_in::<Rewrite>(v, op.id) {
        return verify_is_bound(v);
    }
    let Some(name) = op.name else {
        return Err(v.error("is in a rewrite, so it needs the name of the op to build"));
    };
    match v.context().op_kind(name) {
        Some(kind) => verify_result_types(op, kind, v),
        // Its dialect may be there by the time that the pattern is applied.
        None => Ok(()),
    }
}

/// Checks that the rewrite will know the types of the results when it builds `op`, a `kind`.
fn verify_result_types(op: &View<Operation>, kind: OpKind, v: &Verifier) -> Result {
    if kind.infers_results() || replaces_earlier_op(op, v) {
        return Ok(());
    }
    ensure!(
        v,
        !op.result_types.is_empty() || !kind.needs_results(),
        "needs result types, since '{kind}' cannot infer them"
    );
    match op.result_types.iter().find(|&&ty| !is_known(ty, v)) {
        Some(&unknown) => {
            let error = v.error(format_args!(
                "has a result type that is neither given nor matched, and '{kind}' cannot infer it"
            ));
            Err(error.note(v.value_location(unknown), "it is this type"))
        }
        None => Ok(()),
    }
}

/// Whether `op` replaces one that exists before it, and so can take that one's result types.
fn replaces_earlier_op(op: &View<Operation>, body: &Body) -> bool {
    let is_earlier = |other: Op| {
        other != op.id
            && (body.block_of(other) != body.block_of(op.id) || body.is_before(other, op.id))
    };
    body.users(op.op)
        .filter_map(|user| body.cast::<Replace>(user))
        .filter(|replace| replace.new_op == Some(op.op))
        .any(|replace| body.defining_op(replace.op).is_some_and(is_earlier))
}

/// Whether the handle `ty` is given, computed by the host, or bound by the match.
fn is_known(ty: Value, body: &Body) -> bool {
    let is_given = body.producer::<ApplyNativeRewrite>(ty).is_some()
        || body
            .producer::<TypeOp>(ty)
            .is_some_and(|it| it.constant.is_some())
        || body
            .producer::<TypesOp>(ty)
            .is_some_and(|it| it.constants.is_some());
    let is_open = body.producer::<TypeOp>(ty).is_some() || body.producer::<TypesOp>(ty).is_some();
    let binds = |user: Op| {
        !is_in::<Rewrite>(body, user)
            && (body.is::<OperandOp>(user)
                || body.is::<OperandsOp>(user)
                || body.is::<Operation>(user))
    };
    is_given || is_open && body.users(ty).any(binds)
}

/// One result of an op.
#[derive(Op)]
#[op(
    name = "pdl.result",
    format = "$index `of` $parent attr-dict",
    traits(Pure)
)]
pub struct ResultOp {
    /// The op.
    pub parent: Operand<OperationHandle>,
    /// The position among all its results.
    pub index: Prop<i32>,
    /// The result.
    pub value: Output<ValueHandle>,
}

/// All the results of an op, or those of one of its declared fields.
#[derive(Op)]
#[op(name = "pdl.results", traits(Pure), verify = verify_results)]
#[op(format = "($index^)? `of` $parent custom<ResultsType>(ref($index), type($values)) attr-dict")]
pub struct ResultsOp {
    /// The op.
    pub parent: Operand<OperationHandle>,
    /// The position of the field among the op's result fields.
    pub index: Option<Prop<i32>>,
    /// The results. A field that holds one may be taken as a single value.
    pub values: Output<OneOrSeveral<ValueHandle>>,
}

fn verify_results(op: &View<ResultsOp>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.index.is_some() || RangeHandle::admits(v.type_of(op.values)),
        "has no index, so its result must be a range"
    );
    Ok(())
}

/// `-> type` after an index. Without an index the type is always a range.
struct ResultsType;

impl ResultsType {
    fn parse(p: &mut OpParser, index: Option<Attribute>) -> Result<Type> {
        if index.is_none() {
            return Ok(RangeHandle::of(ValueHandle));
        }
        p.expect("->")?;
        p.ty()
    }

    fn print(p: &mut OpPrinter, index: Option<i32>, ty: Type) {
        if index.is_some() {
            p.text(" -> ");
            p.ty(ty);
        }
    }
}
