//! `--symbol-privatize`.
//!
//! ```mlir
//! func.func @helper() { ... }     exclude=main ==>     func.func private @helper() { ... }
//! func.func @main() { ... }                            func.func @main() { ... }
//! ```

use laminir_core::{Attribute, Op, Result, Trait, Visibility};
use laminir_rewrite::Rewriter;

use crate::{Pass, PassContext, PassOptions};

/// Makes the symbols of a table private, so that later passes may change or erase them.
#[derive(Default)]
pub struct SymbolPrivatize {
    excluded: Vec<String>,
}

impl Pass for SymbolPrivatize {
    const NAME: &str = "symbol-privatize";
    const SUMMARY: &str = "Make the symbols of a module private";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "exclude",
            "The symbols to leave as they are",
            &mut self.excluded,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let root = cx.root();
        if !cx.kind(root).has(Trait::SymbolTable) {
            return Err(cx.error_at(
                root,
                "is not a symbol table, which 'symbol-privatize' needs",
            ));
        }
        let is_chosen = |&op: &Op| {
            cx.parent_op(op) == Some(root)
                && cx.visibility(op) != Visibility::Private
                && (cx.symbol_name(op))
                    .is_some_and(|name| !self.excluded.iter().any(|it| it == name))
        };
        let symbols: Vec<Op> = cx.walk(root).filter(is_chosen).collect();
        cx.rewrite(|rw| {
            for op in symbols {
                if rw.inside(op, |rw| make_private(rw.root(), rw)).is_none() {
                    make_private(op, rw);
                }
            }
        });
        Ok(())
    }
}

fn make_private(op: Op, rw: &mut Rewriter) {
    let visibility = [("sym_visibility".into(), Attribute::string("private"))];
    rw.update(op, rw.blueprint(op).with_attributes(&visibility));
}
