//! Adding to a module the functions and globals that it names and lacks.

use std::collections::BTreeSet;

use laminir::OnClash;
use laminir::prelude::*;

use super::libm;
use super::names::PREFIX;
use crate::symbols::{each_reference, keep_reachable, top_block};

/// The helpers that LLVM's own code for `bf16` calls.
const BF16_HELPERS: [&str; 2] = ["__truncsfbf2", "__truncdfbf2"];

const RUNTIME: &str = concat!(
    include_str!("failure.mlir"),
    include_str!("memory.mlir"),
    include_str!("numbers.mlir"),
    include_str!("print.mlir"),
);

/// What the code in `body` needs of the runtime and lacks, in a fixed order.
pub(crate) fn missing_symbols(
    body: &Body,
    enclosing: Option<&Enclosing>,
) -> BTreeSet<&'static str> {
    let mut missing = needs(body);
    missing.retain(|name| !is_known(name, body, enclosing));
    missing
}

fn needs(body: &Body) -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    each_reference(body, body.root(), &mut |name| {
        if name.starts_with(PREFIX) {
            names.insert(name);
        }
    });
    if has_bf16(body) {
        names.extend(BF16_HELPERS);
    }
    names
}

fn is_known(name: &str, body: &Body, enclosing: Option<&Enclosing>) -> bool {
    body.resolve_symbol(body.root(), &[Ident::new(name)], enclosing)
        .is_some()
}

fn has_bf16(body: &Body) -> bool {
    let computes_bf16 = |op, body: &Body| {
        let is_bf16 =
            |&value: &Value| body.type_of(value).element().as_float() == Some(FloatFormat::BF16);
        require(body.results(op).iter().any(is_bf16) && body.kind(op).dialect() == "llvm")
    };
    !body.find_all(&computes_bf16).is_empty()
}

/// The part of the runtime and of `library` that defines `names`, without what `body` can see already.
pub(crate) fn excerpt(
    library: &str,
    names: &BTreeSet<&str>,
    body: &Body,
    enclosing: Option<&Enclosing>,
) -> Result<Body> {
    let declarations: String = names
        .iter()
        .filter_map(|name| libm::declaration(name))
        .collect();
    let mut excerpt = body
        .context()
        .parse("<runtime>", [RUNTIME, library, &declarations].concat())?;
    let roots = names
        .iter()
        .filter_map(|name| excerpt.symbol_in(excerpt.root(), name))
        .collect();
    keep_reachable(&mut excerpt, roots, |name| is_known(name, body, enclosing));
    Ok(excerpt)
}

/// Moves the symbols of `excerpt` to the module that is or holds `body`. Returns what they lack.
pub(crate) fn append(
    mut excerpt: Body,
    body: &mut Body,
    enclosing: Option<&Enclosing>,
) -> BTreeSet<&'static str> {
    let mut missing = needs(&excerpt);
    for op in excerpt.nested_ops() {
        let name = excerpt
            .symbol_name(op)
            .expect("the runtime has only symbols");
        if is_known(name, body, enclosing) {
            continue;
        }
        let symbol = excerpt.take_nested(op).expect("the op has a body");
        if body.is::<Module>(body.root()) {
            let added = body.adopt(symbol);
            body.move_op(added, InsertPoint::End(top_block(body)));
        } else {
            body.add_new_symbol(*symbol, OnClash::Share);
        }
    }
    missing.retain(|name| !is_known(name, body, enclosing));
    missing
}
