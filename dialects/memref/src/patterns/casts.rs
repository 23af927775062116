//! Looking through casts.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub PATTERNS;
    /// Two casts are one, where the second could take the first one's source.
    cast_twice: root @ Cast(Cast(x)) if is_shortcut(x, root.result, rw)
        => Cast(x, rw.type_of(root.result));
    /// Two casts between memory spaces are one.
    space_cast_twice: root @ MemorySpaceCast(MemorySpaceCast(x))
        => MemorySpaceCast(x, rw.type_of(root.result));
    /// A copy takes its buffers from before their casts.
    copy_of_casts;
    /// An access takes its buffer from before a cast.
    bypass_casts::<Load>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<Store>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<Prefetch>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<AtomicRmw>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<GenericAtomicRmw>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<DmaStart>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<DmaWait>;
    /// An access takes its buffer from before a cast.
    bypass_casts::<Dealloc>;
}

fn is_shortcut(from: Value, to: Value, body: &Body) -> bool {
    let from = body.type_of(from);
    let to = body.type_of(to);
    from.as_memref().is_some() && Cast::is_possible(from, to)
}

/// The ranked buffer that `value` is a cast of.
pub(super) fn ranked_source(value: Value, body: &Body) -> Option<Value> {
    Some(body.producer::<Cast>(value)?.source)
        .filter(|&source| body.type_of(source).as_memref().is_some())
}

/// A pattern for an op that takes ranked buffers of any shape and layout, such as a load: it uses
/// the buffer from before a cast. An operand that is an element of another, as in a store, keeps
/// its type.
pub fn bypass_casts<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let operands = rw.operands(op.id);
    let is_element = |ty: Type| {
        operands.iter().any(|&other| {
            rw.type_of(other)
                .as_memref()
                .is_some_and(|other| other.element == ty)
        })
    };
    let (index, source) = operands.iter().enumerate().find_map(|(index, &operand)| {
        ranked_source(operand, rw)
            .filter(|_| !is_element(rw.type_of(operand)))
            .map(|source| (index, source))
    })?;
    rw.set_operand(op, index, source)
}

/// The two shapes must stay compatible.
fn copy_of_casts(op: &View<MemCopy>, rw: &mut Rewriter) -> Option<()> {
    let [source, target] = [op.source, op.target].map(|buffer| Cast::most_static(buffer, rw));
    require(rw.type_of(source).has_compatible_shape(rw.type_of(target)))?;
    rw.update(
        op,
        rw.copy_of(op)
            .with(MemCopy::SOURCE, source)
            .with(MemCopy::TARGET, target),
    )
}
