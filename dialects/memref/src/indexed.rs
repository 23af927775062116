//! The interface by which an access moves from a view to its source.

use laminir::prelude::*;

/// An op that reaches into a memref at some indices, and could as well reach into what that is a
/// view of.
#[interface]
pub trait IndexedAccess {
    /// The memref and the indices.
    fn place(&self) -> (Value, &[Value]);

    /// The same access at `indices` of `memref`. Entry `i` of `steps` is the dimension of `memref`
    /// where one step is one step along dimension `i` of the old memref, if there is such a
    /// dimension.
    ///
    /// The default suits an op on one element whose last operands are the memref and the indices,
    /// and that has no other list of operands.
    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        _steps: &[Option<usize>],
    ) -> Option<NewOp> {
        let (old_memref, old_indices) = self.place();
        let others = body
            .operands(op)
            .strip_suffix(old_indices)?
            .strip_suffix(&[old_memref])?;
        let operands = [others, &[memref], indices].concat();
        Some(body.blueprint(op).with_operands(&operands))
    }
}
