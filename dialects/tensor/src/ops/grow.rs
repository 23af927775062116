//! Tensors that hold others whole.

use laminir::prelude::*;
use laminir_memref::layout::may_equal;

use super::*;
use crate::{ResultShapes, size_of, sum_of};

/// A tensor with more elements before and after it, in each dimension.
#[derive(Op)]
#[op(name = "tensor.pad", traits(RecursiveEffects), terminator = Yield, verify = verify_pad)]
#[op(
    format = "$source (`nofold` $nofold^)? `low` `` custom<IndexList>($low, $static_low)
               `high` `` custom<IndexList>($high, $static_high) $body attr-dict
               `:` type($source) `to` type($result)"
)]
#[op(implements(Semantics, ResultShapes))]
pub struct Pad {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// The values among `static_low`.
    pub low: Vec<Operand<Index>>,
    /// The values among `static_high`.
    pub high: Vec<Operand<Index>>,
    /// How many elements come before it. None may be negative.
    pub static_low: Prop<[i64]>,
    /// How many elements come after it. None may be negative.
    pub static_high: Prop<[i64]>,
    /// Whether the op stays even if it adds nothing.
    pub nofold: Flag,
    /// One block, which takes the indices of a new element in the result, and yields it.
    #[op(needs_block)]
    pub body: Region,
    /// The padded tensor.
    #[op(name = "padded")]
    pub result: Output<RankedTensor>,
}

impl Pad {
    /// One with these amounts, whose result has the type `ty`. Its region is still empty.
    pub fn with_amounts(source: Value, low: &[Mixed], high: &[Mixed], ty: Type) -> NewOp<Self> {
        let [low, high] = [low, high].map(Mixed::split);
        Self::new(source, &low.0, &high.0, &low.1, &high.1, ty)
    }

    /// Builds one whose new elements are all `padding`, and whose type follows from the amounts.
    pub fn build(
        rw: &mut Rewriter,
        source: Value,
        low: &[Mixed],
        high: &[Mixed],
        padding: Value,
    ) -> Value {
        let from = tensor(source, rw);
        let shape = Self::padded_shape(&from.shape, low, high);
        let new = Self::with_amounts(source, low, high, TensorType { shape, ..*from }.into());
        build_with_elements(rw, new, |_, _| padding)
    }

    /// The sizes that follow from `shape` and the static amounts.
    pub fn padded_shape(shape: &[i64], low: &[Mixed], high: &[Mixed]) -> Vec<i64> {
        let size = |dimension: usize| {
            require(shape[dimension] != DYNAMIC)?;
            let added = low[dimension]
                .as_static()?
                .checked_add(high[dimension].as_static()?)?;
            shape[dimension].checked_add(added)
        };
        (0..shape.len())
            .map(|dimension| size(dimension).unwrap_or(DYNAMIC))
            .collect()
    }

    /// How many elements it adds before the source, and how many after it.
    pub fn amounts(&self) -> [Vec<Mixed>; 2] {
        [
            Mixed::join(&self.low, self.static_low),
            Mixed::join(&self.high, self.static_high),
        ]
    }

    /// The value of all the new elements, if the region does nothing but yield one: a value from
    /// outside, or a constant.
    pub fn constant_padding(&self, body: &Body) -> Option<Fold> {
        let (block, element) = element_block(self.body, body);
        require(body.ops(block).all(|op| body.is_effect_free(op)))?;
        if body.defining_block(element) == Some(block) {
            body.constant(element).map(Fold::from)
        } else {
            Some(element.into())
        }
    }
}

impl ResultShapes for Pad {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        let [low, high] = self.amounts();
        let size = size_of(rw, self.source, dimension);
        Some(sum_of(rw, &[size, low[dimension], high[dimension]]))
    }
}

fn verify_pad(op: &View<Pad>, v: &Verifier) -> Result {
    let from = tensor(op.source, v);
    let rank = from.shape.len();
    v.expect_index_list("low amounts", &op.low, op.static_low, rank)?;
    v.expect_index_list("high amounts", &op.high, op.static_high, rank)?;
    verify_same_element(op.source, op.result, v)?;

    let [low, high] = op.amounts();
    let expected = Pad::padded_shape(&from.shape, &low, &high);
    let found = &tensor(op.result, v).shape;
    ensure!(v, found.len() == rank, "cannot change the rank");
    if let Some(at) = (0..rank).find(|&at| expected[at] != DYNAMIC && expected[at] != found[at]) {
        return Err(v.error(format_args!(
            "needs dimension {at} of its result to be {}",
            expected[at]
        )));
    }
    verify_element_region(op.body, op.result, v)
}

/// Tensors one after another, along one dimension.
#[derive(Op)]
#[op(name = "tensor.concat", verify = verify_concat, implements(Semantics, ResultShapes))]
#[op(format = "`dim` `(` $dimension `)` $inputs attr-dict `:` functional-type(operands, results)")]
#[op(traits(NoEffects), speculatable = |op, body| op.inputs.iter().all(|&input| is_static(input, body)))]
#[op(fold = |op, _| (op.inputs.len() == 1).then(|| op.inputs[0]))]
pub struct Concat {
    /// The dimension.
    #[op(name = "dim")]
    pub dimension: Prop<i64>,
    /// The tensors, which must agree in the size of each other dimension.
    pub inputs: Vec<Operand<RankedTensor>>,
    /// All of them.
    #[op(name = "concat")]
    pub result: Output<RankedTensor>,
}

impl Concat {
    /// The sizes of the result that follow from the types of `inputs`, which have one rank. `None`
    /// if those contradict each other.
    pub fn joined_shape(dimension: usize, inputs: &[Value], body: &Body) -> Option<Vec<i64>> {
        let mut joined = tensor(inputs[0], body).shape.clone();
        for &input in &inputs[1..] {
            for (at, (total, &size)) in joined
                .iter_mut()
                .zip(&tensor(input, body).shape)
                .enumerate()
            {
                if at != dimension {
                    require(may_equal(*total, size))?;
                    *total = size.max(*total);
                } else if *total == DYNAMIC || size == DYNAMIC {
                    *total = DYNAMIC;
                } else {
                    *total = total.checked_add(size)?;
                }
            }
        }
        Some(joined)
    }
}

impl ResultShapes for Concat {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        let joined = Self::joined_shape(self.dimension as usize, &self.inputs, rw)?;
        if joined[dimension] != DYNAMIC {
            return Some(Mixed::Static(joined[dimension]));
        }
        if dimension as i64 != self.dimension {
            return Some(size_of(rw, self.inputs[0], dimension));
        }
        let sizes: Vec<_> = self
            .inputs
            .iter()
            .map(|&input| size_of(rw, input, dimension))
            .collect();
        Some(sum_of(rw, &sizes))
    }
}

fn verify_concat(op: &View<Concat>, v: &Verifier) -> Result {
    let shape = &tensor(op.result, v).shape;
    let rank = shape.len();
    ensure!(v, !op.inputs.is_empty(), "needs at least one input");
    ensure!(
        v,
        (0..rank as i64).contains(&op.dimension),
        "needs a dimension below {rank}, not {}",
        op.dimension
    );
    for &input in &op.inputs {
        ensure!(
            v,
            tensor(input, v).shape.len() == rank,
            "needs inputs of rank {rank}, not {}",
            v.type_of(input)
        );
        verify_same_element(input, op.result, v)?;
    }
    let joined = Concat::joined_shape(op.dimension as usize, &op.inputs, v)
        .ok_or_else(|| v.error("has inputs whose sizes do not agree"))?;
    ensure!(
        v,
        joined.iter().zip(shape).all(|(&a, &b)| may_equal(a, b)),
        "needs a result that agrees with {}",
        Type::from(TensorType::new(joined, v.type_of(op.result).element()))
    );
    Ok(())
}
