//! Making and freeing buffers, and the tensors that stand for new ones.

use laminir::prelude::*;
use laminir_tensor::{AnyTensor, ResultShapes, size_of, verify_dynamic_sizes};

use crate::Bufferizable;

/// A tensor that bufferization gives a buffer of its own. Its elements are a copy, or else not
/// initialized.
#[derive(Op)]
#[op(name = "bufferization.alloc_tensor", syntax, verify = verify_alloc_tensor)]
#[op(implements(Semantics, Bufferizable, ResultShapes))]
pub struct AllocTensor {
    /// The size of each dynamic dimension, unless it is a copy.
    pub sizes: Vec<Operand<Index>>,
    /// What it is a copy of.
    pub copy: Option<Operand<AnyTensor>>,
    /// How many elements of a sparse tensor are expected not to be zero.
    pub size_hint: Option<Operand<Index>>,
    /// The memory space of the buffer.
    pub memory_space: Option<Prop<Attribute>>,
    /// The tensor.
    #[op(allocates)]
    pub result: Output<AnyTensor>,
}

impl Syntax for AllocTensor {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let sizes = p.list("(", ")", |p| p.value())?;
        let mut copy = None;
        if p.eat("copy") {
            p.expect("(")?;
            copy = Some(p.value()?);
            p.expect(")")?;
        }
        let mut size_hint = None;
        if p.eat("size_hint") {
            p.expect("=")?;
            size_hint = Some(p.value()?);
        }
        let attributes = p.attributes()?;
        let ty = p.colon_type()?;

        let sizes = p.resolve_all(&sizes, &vec![Type::INDEX; sizes.len()])?;
        let copy = copy.map(|copy| p.resolve(copy, ty)).transpose()?;
        let size_hint = size_hint
            .map(|hint| p.resolve(hint, Type::INDEX))
            .transpose()?;
        Ok(Self::new(&sizes, copy, size_hint, ty).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.list("(", ")", op.sizes.iter().copied(), OpPrinter::value);
        if let Some(copy) = op.copy {
            p.list(" copy(", ")", [copy], OpPrinter::value);
        }
        if let Some(hint) = op.size_hint {
            p.text(" size_hint=");
            p.value(hint);
        }
        p.attributes(op, &["operandSegmentSizes"]);
        p.colon_type_of(op.result);
    }
}

impl ResultShapes for AllocTensor {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        Some(match self.copy {
            Some(copy) => size_of(rw, copy, dimension),
            None => Mixed::join(&self.sizes, rw.type_of(self.result).shape()?)[dimension],
        })
    }
}

fn verify_alloc_tensor(op: &View<AllocTensor>, v: &Verifier) -> Result {
    let Some(copy) = op.copy else {
        ensure!(
            v,
            v.type_of(op.result).rank().is_some(),
            "can be unranked only as a copy"
        );
        return verify_dynamic_sizes(op.result, &op.sizes, v);
    };
    ensure!(v, op.sizes.is_empty(), "takes no sizes, since it is a copy");
    v.expect_types("what it copies", &[copy], &[v.type_of(op.result)])
}

/// Says that a tensor is not needed any more. Bufferization erases it, since deallocation finds that
/// out by itself.
#[derive(Op)]
#[op(
    name = "bufferization.dealloc_tensor",
    format = "$tensor attr-dict `:` type($tensor)"
)]
#[op(implements(Semantics, Bufferizable))]
pub struct DeallocTensor {
    /// The tensor.
    pub tensor: Operand<AnyTensor>,
}

/// A new heap buffer with the contents of another.
#[derive(Op)]
#[op(
    name = "bufferization.clone",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(SameShape, SameElementType), implements(Semantics))]
pub struct CloneBuffer {
    /// The buffer.
    #[op(reads)]
    pub source: Operand<AnyMemRef>,
    /// The copy.
    #[op(allocates)]
    pub result: Output<AnyMemRef>,
}

/// Frees each allocation once that one of `memrefs` with a true condition is a view of, unless one of
/// `retained` is a view of it too.
#[derive(Op)]
#[op(name = "bufferization.dealloc", verify = verify_dealloc, infer = one_flag_for_each_retained)]
#[op(
    format = "(` ` `` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
               (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"
)]
#[op(implements(Semantics))]
pub struct Dealloc {
    /// The buffers.
    pub memrefs: Vec<Operand<AnyMemRef>>,
    /// For each of them, whether it is owned.
    pub conditions: Vec<Operand<I1>>,
    /// The buffers that are still needed.
    pub retained: Vec<Operand<AnyMemRef>>,
    /// For each of those, whether it is a view of an allocation that was owned.
    pub owned: Vec<Output<I1>>,
}

/// The retained buffers are the operands after the conditions.
fn one_flag_for_each_retained(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    let last_first = op.operands().iter().rev();
    let retained = last_first.take_while(|&&operand| body.type_of(operand).is_memref());
    Some(vec![Type::I1; retained.count()])
}

fn verify_dealloc(op: &View<Dealloc>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.memrefs.len() == op.conditions.len(),
        "needs one condition for each buffer"
    );
    ensure!(
        v,
        op.retained.len() == op.owned.len(),
        "needs one result for each retained buffer"
    );
    Ok(())
}
