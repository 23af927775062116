//! `--lower-string`.
//!
//! ```mlir
//! %s = string.to_string %b     ==>     %s = call @string.to_string(%b) : (memref<memref<?xi8>>) -> memref<?xi8>
//!                                      call @string.str.keep(%slots, %c0, %s) : ...
//! ```

mod buffers;
mod ownership;
mod patterns;
mod runtime;
mod types;

use laminir::prelude::*;
use runtime::{Constants, Runtime};
use types::{attribute_mentions_strings, is_managed_buffer, mentions_strings};

use crate::*;

/// Turns strings and builders into reference-counted memrefs, and adds the functions that work on
/// those.
#[derive(Default)]
pub struct LowerString;

impl Pass for LowerString {
    const NAME: &str = "lower-string";
    const SUMMARY: &str = "Turn strings into reference-counted memrefs";
    const SCOPE: Scope = Scope::Op("builtin.module");

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut constants = Constants::default();
        let table = Table::prepare(cx.body_mut(), &mut constants)?;
        let conversion = Conversion::new(Patterns::from(&patterns::LOWER).holding(constants))
            .illegal_dialect("string")
            .types(types::converter())
            .retype_if(|op, body| body.kind(op).dialect() != "string");
        cx.apply(&conversion)?;
        cx.each_body(|cx| refuse_leftovers(cx))?;
        cx.rewrite(laminir_func::reach_hidden_symbols)?;
        table.install(cx.body_mut())
    }
}

/// What one symbol table needs. Each gets a runtime of its own.
#[derive(Default)]
struct Table {
    /// `None` if nothing in it is counted.
    runtime: Option<Runtime>,
    has_unfilled_globals: bool,
    /// The tables inside it, in the order of the text.
    inner: Vec<Table>,
}

impl Table {
    /// Adds the counting of owners to all the code in `module`, whose types stay as they are.
    fn prepare(module: &mut Body, constants: &mut Constants) -> Result<Self> {
        let globals = buffers::unfilled_globals(module);
        let mut table = Self {
            has_unfilled_globals: !globals.is_empty(),
            ..Self::default()
        };
        table.prepare_body(module, constants)?;

        if table.has_unfilled_globals {
            table.runtime.get_or_insert_default();
            let (function, flag) = buffers::global_filler(&globals, module);
            constants.number_those_of(&function);
            let block = module
                .entry(module.regions(module.root())[0])
                .expect("it holds globals");
            for op in [module.create(flag), module.adopt(function)] {
                module.move_op(op, InsertPoint::Start(block));
            }
        }
        Ok(table)
    }

    fn prepare_body(&mut self, body: &mut Body, constants: &mut Constants) -> Result {
        for op in body.nested_ops() {
            let is_table = body.kind(op).has(Trait::SymbolTable);
            let prepare = |nested: &mut Body| {
                if is_table {
                    Self::prepare(nested, constants).map(|table| self.inner.push(table))
                } else {
                    self.prepare_body(nested, constants)
                }
            };
            body.edit_nested(op, prepare).transpose()?;
        }

        let rw = &mut Rewriter::new(body, None);
        let is_counted = |ty| is_managed(ty) || is_managed_buffer(ty);
        if rw
            .values_in(rw.root())
            .any(|value| is_counted(rw.type_of(value)))
        {
            // A builder there may be appended to its own result.
            rw.erase_unreachable_blocks();
            replace_poison(rw);
            ownership::count_owners(rw);
            buffers::count_elements(rw)?;
            self.runtime.get_or_insert_default().note_needs_of(rw);
            constants.number_those_of(rw);
        }
        if self.has_unfilled_globals {
            buffers::fill_globals_on_entry(rw);
        }
        Ok(())
    }

    fn install(self, module: &mut Body) -> Result {
        install_inner(&mut self.inner.into_iter(), module)?;
        match self.runtime {
            Some(runtime) => runtime.install(&mut Rewriter::new(module, None)),
            None => Ok(()),
        }
    }
}

/// Installs one of `tables` in each symbol table that is inside `body` and in no other.
fn install_inner(tables: &mut dyn Iterator<Item = Table>, body: &mut Body) -> Result {
    for op in body.nested_ops() {
        let is_table = body.kind(op).has(Trait::SymbolTable);
        let install = |nested: &mut Body| {
            if is_table {
                tables.next().expect("each was prepared").install(nested)
            } else {
                install_inner(tables, nested)
            }
        };
        body.edit_nested(op, install).transpose()?;
    }
    Ok(())
}

/// Poison has no owners to count.
fn replace_poison(rw: &mut Rewriter) {
    for op in rw
        .walk(rw.root())
        .filter(|&op| rw.is::<laminir_ub::Poison>(op))
        .collect::<Vec<_>>()
    {
        let ty = rw.type_of(rw.result(op));
        if is_managed(ty) {
            rw.focus(op);
            let placeholder = ownership::placeholder(ty, rw);
            rw.replace(op, placeholder);
        }
    }
}

/// Fails at strings in a place where nothing counts their owners, which the conversion has left.
fn refuse_leftovers(body: &Body) -> Result {
    for value in body.values_in(body.root()) {
        let ty = body.type_of(value);
        if mentions_strings(ty) {
            let message = format_args!("the strings in the type {ty} cannot be lowered");
            return Err(Diagnostic::error(body.value_location(value), message));
        }
    }
    for op in body
        .walk(body.root())
        .filter(|&op| body.nested(op).is_none())
    {
        let properties = body.properties(op).iter().flatten().copied();
        let mut all = properties.chain(body.attributes(op).iter().map(|entry| entry.1));
        if all.any(attribute_mentions_strings) {
            return Err(body.error_at(
                op,
                "has strings in a property or an attribute that cannot be lowered",
            ));
        }
    }
    Ok(())
}
