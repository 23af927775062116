//! Canonicalizations.

use laminir::prelude::*;
use laminir_arith::OrI;
use laminir_memref as memref;
use laminir_tensor as tensor;

use crate::*;

patterns! {
    /// The canonicalizations of `bufferization`.
    pub CANONICALIZE;
    /// Constant sizes move into the type.
    static_alloc_tensor;
    /// The size of a new tensor is what it was made with.
    size_of_alloc_tensor: op @ tensor::Dim(source, _) if rw.producer::<AllocTensor>(source).is_some()
        => Fold::from(tensor::size_from_operands(rw, source, op.dimension(rw)?)?);
    /// A tensor has the sizes of the buffer that it was read from.
    size_of_to_tensor;
    /// A buffer has the sizes of the tensor that it holds.
    size_of_to_buffer: memref::Dim(ToBuffer { tensor: source, .. }, index) => tensor::Dim(source, index);
    /// An element of a buffer that is not written is that of its tensor.
    load_of_to_buffer;
    /// The tensor of an unchanged buffer of a tensor is that tensor.
    tensor_round_trip;
    /// The buffer of the tensor of a buffer is that buffer, if nobody can tell.
    buffer_round_trip;
    /// The buffer of a cast is a cast of the buffer.
    buffer_of_cast;
    /// A copy of a buffer that is freed at once is that buffer.
    clone_of_freed;
    /// Buffers that are not owned go, and so do repeated ones.
    shorter_dealloc;
}

fn static_alloc_tensor(op: &View<AllocTensor>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = tensor::with_constant_sizes(op.result, &op.sizes, rw)?;
    let new = rw.value(
        rw.copy_of(op)
            .with(AllocTensor::SIZES, &sizes)
            .with_result_types(&[ty]),
    );
    rw.replace(op, tensor::Cast::new(new, rw.type_of(op.result)))
}

/// The size is asked for where the buffer was read, since it may be freed later.
fn size_of_to_tensor(op: &View<tensor::Dim>, rw: &mut Rewriter) -> Option<()> {
    let read = rw.producer::<ToTensor>(op.source)?;
    let dimension = op.dimension(rw)?;
    rw.go_to(InsertPoint::Before(read.id));
    let size = tensor::size_of(rw, read.buffer, dimension);
    rw.replace(op, Fold::from(size))
}

/// Whether nothing writes to the buffer that `op` gives.
fn is_only_read(op: &ToBuffer, body: &Body) -> bool {
    let reads = |user| {
        body.is::<memref::Load>(user)
            || body.is::<ToTensor>(user)
            || body.kind(user).has(Trait::ShapeQuery)
    };
    op.read_only || body.users(op.buffer).all(reads)
}

fn load_of_to_buffer(op: &View<memref::Load>, rw: &mut Rewriter) -> Option<()> {
    let origin = rw.producer::<ToBuffer>(op.memref)?;
    require(is_only_read(&origin, rw))?;
    rw.replace(op, tensor::Extract::new(origin.tensor, &op.indices))
}

fn tensor_round_trip(op: &View<ToTensor>, rw: &mut Rewriter) -> Option<()> {
    let origin = rw.producer::<ToBuffer>(op.buffer)?;
    require(rw.type_of(origin.tensor) == rw.type_of(op.result))?;
    require(rw.next_op(origin.id) == Some(op.id) || is_only_read(&origin, rw))?;
    rw.replace(op, origin.tensor)
}

fn buffer_round_trip(op: &View<ToBuffer>, rw: &mut Rewriter) -> Option<()> {
    let origin = rw
        .producer::<ToTensor>(op.tensor)
        .filter(|origin| origin.restrict)?;
    let may_write = origin.writable
        && rw.has_one_use(op.tensor)
        && rw.block_of(origin.id) == rw.block_of(op.id);
    let ty = rw.type_of(op.buffer);
    require((may_write || is_only_read(op, rw)) && has_layout_of(rw.type_of(origin.buffer), ty))?;
    let cast = cast_buffer(rw, origin.buffer, ty);
    rw.replace(op, cast)
}

fn buffer_of_cast(op: &View<ToBuffer>, rw: &mut Rewriter) -> Option<()> {
    let source = rw.producer::<tensor::Cast>(op.tensor)?.source;
    let expected = rw.type_of(op.buffer);
    rw.type_of(source).rank()?;
    let ty = same_layout(expected, rw.type_of(source));
    let new = rw.value(
        rw.copy_of(op)
            .with(ToBuffer::TENSOR, source)
            .with_result_types(&[ty]),
    );
    let cast = cast_buffer(rw, new, expected);
    rw.replace(op, cast)
}

fn clone_of_freed(op: &View<CloneBuffer>, rw: &mut Rewriter) -> Option<()> {
    let free = rw.cast::<memref::Dealloc>(rw.next_op(op.id)?)?;
    let ty = rw.type_of(op.result);
    require(rw.operands(free.id) == [op.source] && has_layout_of(rw.type_of(op.source), ty))?;
    rw.erase(&free);
    let cast = cast_buffer(rw, op.source, ty);
    rw.replace(op, cast)
}

fn shorter_dealloc(op: &View<Dealloc>, rw: &mut Rewriter) -> Option<()> {
    let mut memrefs: Vec<Value> = Vec::new();
    let mut conditions: Vec<Value> = Vec::new();
    for (&buffer, &condition) in op.memrefs.iter().zip(op.conditions.iter()) {
        if rw.constant(condition).and_then(Attribute::as_bool) == Some(false) {
            continue;
        }
        if let Some(earlier) = memrefs.iter().position(|&other| other == buffer) {
            conditions[earlier] = rw.folded(OrI::new(conditions[earlier], condition));
        } else {
            memrefs.push(buffer);
            conditions.push(condition);
        }
    }
    if memrefs.is_empty() {
        return rw.replace(op, vec![Attribute::bool(false); op.owned.len()]);
    }

    let mut retained: Vec<Value> = Vec::new();
    let mut places = Vec::new();
    for &buffer in op.retained.iter() {
        places.push(
            retained
                .iter()
                .position(|&other| other == buffer)
                .unwrap_or(retained.len()),
        );
        retained.extend((places.last() == Some(&retained.len())).then_some(buffer));
    }
    require(memrefs.len() < op.memrefs.len() || retained.len() < op.retained.len())?;
    let new = rw.build(Dealloc::new(&memrefs, &conditions, &retained));
    let owned: Vec<Value> = places
        .into_iter()
        .map(|place| rw.results(new)[place])
        .collect();
    rw.replace(op, owned)
}
