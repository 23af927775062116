//! Code from which no symbol can be named.
//!
//! An unregistered op with one region may be a symbol table, so a reference inside it finds nothing.
//! The reference is made outside instead, and comes in as a value:
//!
//! ```mlir
//!                                      %f = func.constant @runtime : () -> ()
//! "other.op"() ({                      "other.op"() ({
//!   func.call @runtime() : ...   ==>     func.call_indirect %f() : ...
//! ```

use laminir_core::{Body, Diagnostic, InsertPoint, Op, OpKind, Result, Trait};

use super::Rewriter;

/// `op` and those around it in `body`, up to the nearest op that is known to be a symbol table.
fn within_table(op: Op, body: &Body) -> impl Iterator<Item = Op> {
    body.ancestors(op)
        .take_while(|&outer| !body.kind(outer).has(Trait::SymbolTable))
}

fn hides_symbols(op: Op, body: &Body) -> bool {
    !body.kind(op).is_registered() && body.regions(op).len() == 1
}

impl Rewriter<'_> {
    /// The kind of the unregistered op that keeps `op` from naming any symbol, if there is one.
    pub fn symbols_hidden_by(&self, op: impl Into<Op>) -> Option<OpKind> {
        let enclosing = std::iter::successors(self.enclosing, |it| it.outer);
        let levels = [(&**self, op.into())]
            .into_iter()
            .chain(enclosing.map(|it| (it.body, it.op)));
        for (body, inner) in levels {
            for outer in body.ancestors(inner) {
                if body.kind(outer).has(Trait::SymbolTable) {
                    return None;
                }
                if hides_symbols(outer, body) {
                    return Some(body.kind(outer));
                }
            }
        }
        None
    }

    /// Whether an op that is built now could name no symbol.
    pub(super) fn is_at_hidden_place(&self) -> bool {
        let (block, _) = self.resolve(self.insertion_point());
        self.block_owner(block)
            .is_some_and(|owner| self.symbols_hidden_by(owner).is_some())
    }

    /// Moves the references that a lowering has built out of the unregistered ops that hide their
    /// symbols, in this body and those in it. It fails if such an op is around a whole function.
    ///
    /// `reference_of` is asked about each hidden op. If that names a symbol, it returns the op without
    /// operands that does so, having first split a call into that and an indirect call.
    pub fn hoist_hidden_references(
        &mut self,
        reference_of: fn(Op, &mut Rewriter) -> Option<Op>,
    ) -> Result {
        if !self.context().allows_unregistered() {
            return Ok(());
        }
        let ops: Vec<Op> = self.walk(self.root()).skip(1).collect();
        for op in ops {
            if let Some(outcome) = self.inside(op, |rw| rw.hoist_hidden_references(reference_of)) {
                outcome?;
                continue;
            }
            if self.symbols_hidden_by(op).is_none() {
                continue;
            }
            self.focus(op);
            if let Some(reference) = reference_of(op, self) {
                self.hoist_reference(reference)?;
            }
        }
        Ok(())
    }

    fn hoist_reference(&mut self, reference: Op) -> Result {
        let outermost = within_table(reference, self)
            .filter(|&outer| outer != self.root() && hides_symbols(outer, self))
            .last();
        if let Some(outermost) = outermost {
            self.move_op(reference, InsertPoint::Before(outermost));
        }
        match self.symbols_hidden_by(reference) {
            None => Ok(()),
            Some(kind) => Err(Diagnostic::error(
                self.location(reference),
                format_args!(
                    "this needs a global or a function of the module, which no function inside '{kind}' can name: \
                     an unregistered op with one region may be a symbol table"
                ),
            )),
        }
    }
}
