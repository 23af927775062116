//! `linalg.elementwise`.

use laminir::prelude::*;

use super::definition::{has_implied_body, implied_body};
use super::syntax::*;
use super::{Shaped, effects, is_speculatable};
use crate::outline::operand_shape;
use crate::payload::Payload;
use crate::{ElementwiseKind, Outline, Structured};

/// One of a fixed set of functions, applied to each element. Its maps may transpose or broadcast.
#[derive(Op)]
#[op(name = "linalg.elementwise", syntax, verify = verify_elementwise)]
#[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
pub struct Elementwise {
    /// The operands of the function.
    pub inputs: Vec<Operand>,
    /// The one tensor that gives the result its shape, or the buffer that is written.
    pub inits: Vec<Operand<Shaped>>,
    /// The function.
    #[op(name = "kind")]
    pub function: Prop<ElementwiseKind>,
    /// The map of each operand, if they are not all the identity.
    pub indexing_maps: Option<Prop<Vec<AffineMap>>>,
    /// What one iteration computes. The custom form leaves it out.
    #[op(needs_block)]
    pub body: Region,
    /// The outcome, if the init is a tensor.
    pub results: Vec<Output<RankedTensor>>,
}

/// The identity for each operand, in the rank of the last.
fn usual_maps(operands: &[Value], body: &Body) -> Vec<AffineMap> {
    let rank = operands
        .last()
        .map_or(0, |&init| operand_shape(body.type_of(init)).len());
    vec![AffineMap::identity(rank as u32); operands.len()]
}

impl Structured for Elementwise {
    fn outline(&self, op: Op, body: &Body) -> Option<Outline> {
        let maps = match &self.indexing_maps {
            Some(maps) => maps.iter().map(|&map| map.clone()).collect(),
            None => usual_maps(body.operands(op), body),
        };
        Some(Outline::new(&self.inputs, &self.inits, maps))
    }
}

fn verify_elementwise(op: &View<Elementwise>, v: &Verifier) -> Result {
    let arity = op.function.arity();
    ensure!(
        v,
        op.inputs.len() == arity && op.inits.len() == 1,
        "needs {arity} in 'ins' and 1 in 'outs'"
    );
    let init_map = op.indexing_maps.as_ref().and_then(|maps| maps.last());
    let rank = operand_shape(v.type_of(op.inits[0])).len();
    ensure!(
        v,
        init_map.is_none_or(|map| map.num_dims() as usize == rank),
        "needs one loop for each dimension of its init"
    );
    Ok(())
}

impl Syntax for Elementwise {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        p.expect("kind")?;
        p.expect("=")?;
        let Some(function) = ElementwiseKind::decode(p.attribute()?) else {
            return Err(p.op_error("needs its kind to be a #linalg.elementwise_kind"));
        };
        let maps = parse_maps(p)?;
        let Operands {
            mut attributes,
            inputs,
            inits,
        } = Operands::parse(p)?;
        attributes.extend(p.attributes()?);
        let result_types = p.optional_arrow_types()?;

        let new = Self::new(&inputs, &inits, function, &result_types);
        let maps = maps.unwrap_or_else(|| maps_attribute(&usual_maps(new.operands(), p.body())));
        let new = new
            .with_attributes(&[("indexing_maps".into(), maps)])
            .with_attributes(&attributes);
        let implied = implied_body(&new, Payload::Function(function), p.body());
        let (types, term) = implied.map_err(|message| p.op_error(message))?;
        Ok(new.with_regions([term.implied_region(p, &types)]))
    }

    fn has_custom_form(op: &View<Self>, body: &Body) -> bool {
        has_implied_body(op.id, Payload::Function(op.function), body)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let body = p.body();
        p.text(" kind=");
        p.attribute(ElementwiseKind::encode(op.function));
        print_maps(p, op.id, Some(&usual_maps(body.operands(op.id), body)));
        print_attributes(p, " ", op.id, &["kind", "indexing_maps"]);
        print_operands(p, &op.inputs, &op.inits);
        print_results(p, op.id);
    }
}
