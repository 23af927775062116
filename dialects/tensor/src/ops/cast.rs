//! The same elements under another type.

use laminir::prelude::*;

use super::*;

/// Makes sizes or the rank dynamic, or claims static ones. A claim must be true.
#[derive(Op)]
#[op(
    name = "tensor.cast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(NoEffects, SameShape, SameElementType), fold = |op, _| Some(op.source))]
#[op(speculatable = |op, body| claims_nothing(body.type_of(op.source), body.type_of(op.result)))]
#[op(implements(Semantics))]
pub struct Cast {
    /// The tensor.
    pub source: Operand<AnyTensor>,
    /// The same tensor.
    #[op(name = "cast")]
    pub result: Output<AnyTensor>,
}

/// Whether every tensor of the type `from` has a shape that `to` admits.
pub(crate) fn claims_nothing(from: Type, to: Type) -> bool {
    match (from.shape(), to.shape()) {
        (_, None) => true,
        (None, _) => false,
        (Some(from), Some(to)) => {
            from.len() == to.len()
                && from
                    .iter()
                    .zip(to)
                    .all(|(from, to)| from == to || *to == DYNAMIC)
        }
    }
}

impl Cast {
    /// Whether `to` is a ranked tensor type that differs from `from` only in sizes that it forgets.
    pub fn forgets(from: Type, to: Type) -> bool {
        let types = from.as_tensor().zip(to.as_tensor());
        types.is_some_and(|(from, to)| (from.element, from.encoding) == (to.element, to.encoding))
            && claims_nothing(from, to)
    }

    /// What `tensor` is a cast of, if that cast only [forgets](Self::forgets), or else `tensor`.
    pub fn most_static(tensor: Value, body: &Body) -> Value {
        body.producer::<Self>(tensor)
            .map(|cast| cast.source)
            .filter(|&source| Self::forgets(body.type_of(source), body.type_of(tensor)))
            .unwrap_or(tensor)
    }

    /// `tensor` as a value of type `ty`, which is cast unless it has that type.
    pub fn build(rw: &mut Rewriter, tensor: Value, ty: Type) -> Value {
        if rw.type_of(tensor) == ty {
            tensor
        } else {
            rw.value(Self::new(tensor, ty))
        }
    }
}

/// The bits of each element, read as another type of the same width.
#[derive(Op)]
#[op(
    name = "tensor.bitcast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(NoEffects, SameShape), verify = verify_bitcast, fold = |op, _| Some(op.source))]
#[op(speculatable = |op, body| claims_nothing(body.type_of(op.source), body.type_of(op.result)))]
#[op(implements(Semantics))]
pub struct Bitcast {
    /// The tensor.
    pub source: Operand<Of<AnyTensor, Or<AnyInteger, AnyFloat>>>,
    /// The same bits.
    pub result: Output<Of<AnyTensor, Or<AnyInteger, AnyFloat>>>,
}

fn verify_bitcast(op: &View<Bitcast>, v: &Verifier) -> Result {
    let [from, to] = [op.source, op.result].map(|value| v.type_of(value).element());
    ensure!(
        v,
        from.width() == to.width(),
        "needs elements of one width, not {from} and {to}"
    );
    Ok(())
}
