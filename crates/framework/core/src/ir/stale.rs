//! What a panic says about a handle that leads to nothing: whose it was, who erased it, and who
//! used it.

use super::{Block, Body, Op, Region, Value};
use crate::OpKind;

/// Older erasures are forgotten, and their panics say less.
const REMEMBERED_ERASURES: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Op(Op),
    Value(Value),
    Block(Block),
    Region(Region),
}

#[derive(Clone, Copy)]
pub(super) struct Erasure {
    part: Part,
    /// The first result of an op is noted with it, as that is all that most erasures need.
    first_result: Option<Value>,
    /// Leads up to the name of `owner`, as in "a result of".
    role: &'static str,
    /// `None` for a block that was in no op.
    owner: Option<OpKind>,
    editor: &'static str,
}

impl Body {
    /// Notes that `op` is erased, with its results and regions.
    #[inline]
    pub(super) fn remember_op(
        &mut self,
        op: Op,
        kind: OpKind,
        results: &[Value],
        regions: &[Region],
    ) {
        self.remember(Part::Op(op), results.first().copied(), "the op", Some(kind));
        for &result in results.iter().skip(1) {
            self.remember(Part::Value(result), None, "a result of", Some(kind));
        }
        for &region in regions {
            self.remember(Part::Region(region), None, "a region of", Some(kind));
        }
    }

    /// Notes that `block`, which is still in its place, is about to be erased.
    pub(super) fn remember_block(&mut self, block: Block) {
        if self.editor.is_none() {
            return;
        }
        self.remember(
            Part::Block(block),
            None,
            "a block of",
            self.owner_kind(block),
        );
        for position in 0..self.arguments(block).len() {
            self.remember_argument(block, self.arguments(block)[position]);
        }
    }

    pub(super) fn remember_argument(&mut self, block: Block, argument: Value) {
        let owner = self.owner_kind(block);
        self.remember(Part::Value(argument), None, "a block argument of", owner);
    }

    fn owner_kind(&self, block: Block) -> Option<OpKind> {
        self.block_owner(block).map(|owner| self.kind(owner))
    }

    #[inline]
    fn remember(
        &mut self,
        part: Part,
        first_result: Option<Value>,
        role: &'static str,
        owner: Option<OpKind>,
    ) {
        let Some(editor) = self.editor else {
            return;
        };
        if self.erased.len() == REMEMBERED_ERASURES {
            self.erased.pop_front();
        }
        self.erased.push_back(Erasure {
            part,
            first_result,
            role,
            owner,
            editor,
        });
    }

    #[cold]
    #[track_caller]
    pub(super) fn stale(&self, part: Part) -> ! {
        let user = self
            .editor
            .map(|editor| format!(" by '{editor}'"))
            .unwrap_or_default();
        let (noun, is_foreign) = match part {
            Part::Op(op) => ("an op", self.ops.is_foreign(op)),
            Part::Value(value) => ("a value", self.values.is_foreign(value)),
            Part::Block(block) => ("a block", self.blocks.is_foreign(block)),
            Part::Region(region) => ("a region", self.regions.is_foreign(region)),
        };
        if is_foreign || part == Part::Region(self.regions.null()) {
            let root = self.root.and_then(|root| self.ops.get(root));
            let name = root.map_or("an op", |root| root.kind.name());
            panic!(
                "{noun} of another body is used{user} in that of '{name}'; \
                 a function or module has handles of its own: see `Body::nested`"
            );
        }

        for erasure in &self.erased {
            let role = match erasure.first_result {
                _ if erasure.part == part => erasure.role,
                Some(result) if Part::Value(result) == part => "a result of",
                _ => continue,
            };
            let what = erasure
                .owner
                .map_or(noun.into(), |owner| format!("{role} '{owner}'"));
            panic!("{what} is used{user} after '{}' erased it", erasure.editor);
        }
        panic!("{noun} is used{user} after it was erased, or in another body than its own")
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use crate::{Body, Context};

    fn said<R>(query: impl FnOnce() -> R) -> String {
        let panic = catch_unwind(AssertUnwindSafe(query)).err().unwrap();
        *panic.downcast().unwrap()
    }

    fn module() -> Body {
        let text = r#"%r:2 = "a.loop"() ({ ^entry(%i: i32, %j: i32): "a.end"() : () -> () }) : () -> (i1, i1)"#;
        let context = Context::builder().allow_unregistered(true).build();
        context.parse("in.mlir", text).unwrap()
    }

    #[test]
    fn each_part_of_an_erased_op_names_it() {
        let mut body = module();
        let op = body.walk(body.root()).nth(1).unwrap();
        let results = body.results(op).to_vec();
        let region = body.regions(op)[0];
        let block = body.entry(region).unwrap();
        let arguments = body.arguments(block).to_vec();
        body.set_editor(Some("first"));
        body.retain_arguments(block, |position| position == 0);
        body.erase_op(op);
        body.set_editor(Some("second"));

        for (message, role) in [
            (said(|| body.kind(op)), "the op"),
            (said(|| body.type_of(results[0])), "a result of"),
            (said(|| body.type_of(results[1])), "a result of"),
            (said(|| body.entry(region)), "a region of"),
            (said(|| body.arguments(block)), "a block of"),
            (said(|| body.type_of(arguments[0])), "a block argument of"),
            (said(|| body.type_of(arguments[1])), "a block argument of"),
        ] {
            assert_eq!(
                message,
                format!("{role} 'a.loop' is used by 'second' after 'first' erased it")
            );
        }
    }

    #[test]
    #[cfg(debug_assertions)]
    fn a_handle_of_another_body_says_so() {
        let mut body = module();
        body.set_editor(Some("mixer"));
        let message = said(|| body.kind(module().root()));
        assert!(
            message.starts_with(
                "an op of another body is used by 'mixer' in that of 'builtin.module'"
            )
        );
    }
}
