//! Giving the functions of the C library their real names, which the module may use for its own.
//!
//! | The module has, of that name | Then |
//! |---|---|
//! | A declaration | Lowered code calls that, by its address if the types differ. |
//! | A private definition | That is renamed. |
//! | A public definition | Lowered code calls a second name of the function, if it has one. |

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_llvm as llvm;

use super::libm;
use super::names::{C_PREFIX, IMPLICIT_IMPORTS};
use crate::symbols::{
    call_by_address, forbid_builtin, is_declaration, is_local, rename, top_block,
};

pub(crate) fn bind(module: &mut Body) -> Result {
    let with_name = |op| Some((op, module.symbol_name(op)?.strip_prefix(C_PREFIX)?));
    let imports: Vec<(Op, &str)> = module
        .ops(top_block(module))
        .filter_map(with_name)
        .collect();
    let mut binder = Binder {
        module,
        renamed: HashMap::new(),
    };
    for (import, name) in imports {
        binder.bind(import, name)?;
    }
    IMPLICIT_IMPORTS
        .into_iter()
        .for_each(|name| binder.free_name(name));
    let Binder { renamed, .. } = binder;
    if !renamed.is_empty() {
        module.redirect_references(&|name| renamed.get(&name).copied());
    }
    Ok(())
}

struct Binder<'a> {
    module: &'a mut Body,
    /// The new name of each symbol whose references are yet to follow it.
    renamed: HashMap<Ident, Ident>,
}

impl Binder<'_> {
    fn bind(&mut self, import: Op, name: &str) -> Result {
        let module = &mut *self.module;
        let Some(rival) = module.symbol_in(module.root(), name) else {
            self.rename(import, Ident::new(name));
            return Ok(());
        };
        if module.kind(rival).dialect() != "llvm" {
            // The pass that lowers it will come here again.
        } else if is_declaration(rival, module) {
            self.share(import, rival);
        } else if is_local(rival, module) {
            self.free_name(name);
            self.rename(import, Ident::new(name));
        } else if let Some(second) = second_name(name) {
            forbid_builtin(rival, module);
            self.bind(import, &second)?;
        } else {
            let message = "has the name of a function of the C library that the lowered code calls: rename it, or make it private";
            return Err(module.error_at(rival, message));
        }
        Ok(())
    }

    /// Renames a local symbol that has `name`.
    fn free_name(&mut self, name: &str) {
        let module = &mut *self.module;
        if let Some(rival) = module
            .symbol_in(module.root(), name)
            .filter(|&it| is_local(it, module))
        {
            let other = module.unused_symbol_name(name, module.root(), None);
            self.rename(rival, other);
        }
    }

    fn name_of(&self, symbol: Op) -> Ident {
        Ident::new(self.module.symbol_name(symbol).expect("it is a symbol"))
    }

    fn rename(&mut self, symbol: Op, new: Ident) {
        self.renamed.insert(self.name_of(symbol), new);
        rename(symbol, new, self.module);
    }

    fn share(&mut self, import: Op, declaration: Op) {
        let [ours, theirs] = [import, declaration].map(|op| self.name_of(op));
        let [our_type, their_type] =
            [import, declaration].map(|op| self.module.attribute(op, "function_type"));
        if our_type != their_type {
            call_all_by_address(ours, self.module);
        } else if libm::stem(theirs.as_str()).is_some() {
            forbid_builtin(declaration, self.module);
        }
        self.renamed.insert(ours, theirs);
        self.module.erase_op(import);
    }
}

/// Another name that glibc has for the function `name`.
fn second_name(name: &str) -> Option<String> {
    require(cfg!(target_env = "gnu"))?;
    if name == "write" {
        Some("__write".into())
    } else {
        libm::second_name(name)
    }
}

fn call_all_by_address(name: Ident, body: &mut Body) {
    for nested in body.nested_ops() {
        body.edit_nested(nested, |nested| call_all_by_address(name, nested));
    }
    let calls = body
        .walk(body.root())
        .filter_map(|op| body.cast::<llvm::Call>(op));
    let calls: Vec<_> = calls.filter(|call| call.callee == Some(name)).collect();
    let rw = &mut Rewriter::new(body, None);
    for call in calls {
        call_by_address(&call, rw);
    }
}
