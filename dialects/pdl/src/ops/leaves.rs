//! The leaves of a pattern: operands, types and attributes.

use laminir::prelude::*;

use super::{Pattern, Rewrite, is_in, verify_is_bound};
use crate::types::*;

/// Matches any one value.
#[derive(Op)]
#[op(name = "pdl.operand", format = "(`:` $value_type^)? attr-dict")]
#[op(parent(Pattern), verify = |_, v| verify_is_bound(v))]
pub struct OperandOp {
    /// The type that the value must have.
    pub value_type: Option<Operand<TypeHandle>>,
    /// The value.
    pub value: Output<ValueHandle>,
}

/// Matches any number of values.
#[derive(Op)]
#[op(name = "pdl.operands", format = "(`:` $value_types^)? attr-dict")]
#[op(parent(Pattern), verify = |_, v| verify_is_bound(v))]
pub struct OperandsOp {
    /// The types that the values must have.
    pub value_types: Option<Operand<Several<TypeHandle>>>,
    /// The values.
    pub values: Output<Several<ValueHandle>>,
}

/// A given type, or whichever type is matched.
#[derive(Op)]
#[op(name = "pdl.type", format = "attr-dict (`:` $constant^)?")]
#[op(verify = |op, v| if op.constant.is_some() { Ok(()) } else { verify_is_bound(v) })]
pub struct TypeOp {
    /// The type, if it is given.
    #[op(name = "constantType")]
    pub constant: Option<Prop<TypeOf<AnyType>>>,
    /// The type.
    pub result: Output<TypeHandle>,
}

/// A given list of types, or whichever types are matched.
#[derive(Op)]
#[op(name = "pdl.types", format = "attr-dict (`:` $constants^)?")]
#[op(verify = |op, v| if op.constants.is_some() { Ok(()) } else { verify_is_bound(v) })]
pub struct TypesOp {
    /// The types, if they are given.
    #[op(name = "constantTypes")]
    pub constants: Option<Prop<TypeArray>>,
    /// The types.
    pub result: Output<Several<TypeHandle>>,
}

/// The class of arrays such as `[i32, f32]`.
pub struct TypeArray;

impl Property for TypeArray {
    type Value<'a> = Vec<Type>;

    fn describe() -> String {
        "an array of types".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<Vec<Type>> {
        let elements = attribute.as_array()?;
        elements.iter().map(|element| element.as_type()).collect()
    }

    fn encode(types: Vec<Type>) -> Attribute {
        Attribute::array(types.into_iter().map(Attribute::from))
    }
}

/// A given attribute, or whichever attribute is matched.
#[derive(Op)]
#[op(name = "pdl.attribute", verify = verify_attribute)]
#[op(format = "(`:` $value_type^)? (`=` $constant^)? attr-dict-with-keyword")]
pub struct AttributeOp {
    /// The type that a matched attribute must have.
    pub value_type: Option<Operand<TypeHandle>>,
    /// The attribute, if it is given.
    #[op(name = "value")]
    pub constant: Option<Prop<Attribute>>,
    /// The attribute.
    pub result: Output<AttributeHandle>,
}

fn verify_attribute(op: &View<AttributeOp>, v: &Verifier) -> Result {
    if op.constant.is_some() {
        ensure!(
            v,
            op.value_type.is_none(),
            "takes either a type or a value, not both"
        );
        return Ok(());
    }
    ensure!(
        v,
        !is_in::<Rewrite>(v, op.id),
        "is in a rewrite, so it needs a value"
    );
    verify_is_bound(v)
}
