//! Structs, and how they fold.

use laminir::prelude::*;

use super::Tensor;

/// As in `!toy.struct<Pair: [tensor<2xf64>, tensor<*xf64>]>`.
#[derive(Type)]
#[ty(name = "toy.struct", format = "`<` $name `` `:` `[` $fields `]` `>`")]
pub struct Struct {
    pub name: Ident,
    pub fields: Vec<Type>,
}

pub type ToyValue = Or<Tensor, Struct>;

fn fields_of(record: Value, body: &Body) -> &'static [Type] {
    &body.type_of(record).get::<Struct>().unwrap().fields
}

/// Makes a struct.
#[derive(Op)]
#[op(
    name = "toy.pack",
    format = "`(` $fields `)` attr-dict `:` functional-type($fields, $record)",
    traits(Pure)
)]
#[op(verify = |op, v| v.expect_types("its fields", &op.fields, fields_of(op.record, v)), fold = fold_pack)]
pub struct Pack {
    pub fields: Vec<Operand<ToyValue>>,
    pub record: Output<Struct>,
}

fn fold_pack(op: &View<Pack>, f: &Folder) -> Option<Attribute> {
    let constants: Option<Vec<_>> = op.fields.iter().map(|&field| f.constant(field)).collect();
    Some(Attribute::array(constants?))
}

/// One field of a struct.
#[derive(Op)]
#[op(name = "toy.field", format = "$record `[` $index `]` attr-dict `:` type($record) `->` type($field)")]
#[op(traits(Pure), verify = verify_field, fold = fold_field)]
pub struct Field {
    pub record: Operand<Struct>,
    pub index: Prop<u32>,
    pub field: Output<ToyValue>,
}

fn verify_field(op: &View<Field>, v: &Verifier) -> Result {
    let declared = fields_of(op.record, v).get(op.index as usize);
    ensure!(v, declared == Some(&v.type_of(op.field)), "needs the type of field #{} as its result", op.index);
    Ok(())
}

fn fold_field(op: &View<Field>, f: &Folder) -> Option<Fold> {
    let index = op.index as usize;
    if let Some(pack) = f.producer::<Pack>(op.record) {
        return Some(pack.fields[index].into());
    }
    Some(f.constant(op.record)?.as_array()?[index].into())
}

/// A struct of constants, as an array with an item for each field.
#[derive(Op)]
#[op(name = "toy.struct_constant", format = "$value attr-dict `:` type($record)", traits(Pure, ConstantLike))]
#[op(verify = verify_constant)]
pub struct StructConstant {
    pub value: Prop<Attribute>,
    pub record: Output<Struct>,
}

fn verify_constant(op: &View<StructConstant>, v: &Verifier) -> Result {
    ensure!(v, is_constant_of(v.type_of(op.record), op.value), "needs a constant for each field");
    Ok(())
}

fn is_constant_of(ty: Type, value: Attribute) -> bool {
    let (Some(Struct { fields, .. }), Some(items)) = (ty.get(), value.as_array()) else {
        return value.ty() == Some(ty) && value.as_dense().is_some();
    };
    fields.len() == items.len() && fields.iter().zip(items).all(|(&field, &item)| is_constant_of(field, item))
}
