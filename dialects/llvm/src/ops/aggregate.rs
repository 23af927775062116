//! Reading and replacing the parts of structs and arrays.

use laminir::prelude::*;

use crate::{Aggregate, Compatible, Primitive, type_at};

/// A part of a struct or an array.
#[derive(Op)]
#[op(name = "llvm.extractvalue", traits(Pure), infer = infer_part)]
#[op(verify = |op, v| verify_part(op.container, op.position, op.result, v))]
#[op(format = "$container `` $position attr-dict `:` type($container)
               custom<PartType>(type($result), ref(type($container)), ref($position))")]
#[op(fold = crate::transforms::fold_part)]
pub struct ExtractValue {
    /// The whole.
    pub container: Operand<Aggregate>,
    /// An index for each level of nesting.
    pub position: Prop<[i64]>,
    /// The part.
    pub result: Output<Compatible>,
}

/// A struct or an array with one part replaced.
#[derive(Op)]
#[op(name = "llvm.insertvalue", traits(Pure))]
#[op(verify = |op, v| verify_part(op.container, op.position, op.value, v))]
#[op(
    format = "$value `,` $container `` $position attr-dict `:` type($container)
               custom<PartType>(type($value), ref(type($container)), ref($position))"
)]
pub struct InsertValue {
    /// The whole.
    pub container: Operand<Aggregate>,
    /// The new part.
    pub value: Operand<Primitive>,
    /// An index for each level of nesting.
    pub position: Prop<[i64]>,
    /// The new whole.
    #[op(ty = container)]
    pub result: Output<Aggregate>,
}

fn infer_part(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    let position = <[i64]>::decode(op.property("position")?)?;
    Some(vec![type_at(
        body.type_of(*op.operands().first()?),
        position,
    )?])
}

fn verify_part(container: Value, position: &[i64], part: Value, v: &Verifier) -> Result {
    let whole = v.type_of(container);
    let Some(wanted) = type_at(whole, position) else {
        return Err(v.error(format_args!(
            "has the position {position:?}, which is not in {whole}"
        )));
    };
    v.expect_types(format_args!("the part at {position:?}"), &[part], &[wanted])
}

/// No text: the type follows from the position.
struct PartType;

impl PartType {
    fn parse(p: &mut OpParser, whole: Type, position: Option<Attribute>) -> Result<Type> {
        let position = position.and_then(<[i64]>::decode).unwrap_or_default();
        type_at(whole, position).ok_or_else(|| {
            p.op_error(format_args!(
                "has the position {position:?}, which is not in {whole}"
            ))
        })
    }

    fn print(_: &mut OpPrinter, _: Type, _: Type, _: &[i64]) {}
}
