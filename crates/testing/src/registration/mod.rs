//! What a crate declares but a context does not know.
//!
//! An op that is missing from `ops(...)` compiles, and so does an `impl` of an interface that is in
//! no `implements(...)`, since another crate may register or attach them. No derive sees both ends,
//! so this reads the sources and compares them with the context.

mod sources;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use laminir_core::__private::Owner;
use laminir_core::{Context, Sort};
use sources::{Declaration, Derive, Impl, Sources};

/// Panics if `context` lacks anything that is declared in the crate whose root file is `root`. See
/// [`unregistered`].
#[track_caller]
pub fn assert_registered(root: impl AsRef<Path>, context: &Context) {
    match unregistered(root, context) {
        Ok(faults) => assert!(faults.is_empty(), "{}", faults.join("\n")),
        Err(error) => panic!("{error:#}"),
    }
}

/// A message for each op, type, attribute and dialect that the file `root` or its modules declare
/// and `context` does not know, and for each `impl` of an interface that it cannot find.
///
/// It goes by the names in the source, and skips items with a `#[cfg]` and those that a macro
/// writes. An interface is one that the crate defines, or that anything in `context` has.
pub fn unregistered(root: impl AsRef<Path>, context: &Context) -> Result<Vec<String>> {
    let sources = Sources::read(root.as_ref())?;
    let mut faults = Vec::new();
    for declaration in &sources.declarations {
        if owner(context, declaration).is_none() {
            faults.push(unregistered_message(declaration));
        }
    }

    let interfaces = known_interfaces(context);
    for found in &sources.impls {
        let name = &found.interface;
        let is_interface = interfaces.contains(name.as_str()) || sources.interfaces.contains(name);
        if is_interface && is_unlisted(found, &sources, context) {
            let class = &found.class;
            faults.push(format!(
                "{}: `{class}` implements `{name}`, but nothing can find that; \
                 add `implements({name})` to its declaration, or attach it",
                found.file.display()
            ));
        }
    }
    Ok(faults)
}

fn unregistered_message(declaration: &Declaration) -> String {
    let Declaration { class, name, .. } = declaration;
    let class = declaration.family.as_ref().unwrap_or(class);
    let place = match declaration.derive {
        Derive::Op => "`ops(...)` of its dialect",
        Derive::Type => "`types(...)` of its dialect",
        Derive::Attribute => "`attributes(...)` of its dialect",
        Derive::Dialect => "dialects of the tool",
    };
    let file = declaration.file.display();
    format!("{file}: '{name}' is not registered; add `{class}` to the {place}")
}

fn owner(context: &Context, declaration: &Declaration) -> Option<Owner> {
    let name = declaration.name.as_str();
    match declaration.derive {
        Derive::Op => context.op_kind(name).map(Owner::Op),
        Derive::Type => context.base(Sort::Type, name).map(Owner::Base),
        Derive::Attribute => context.base(Sort::Attribute, name).map(Owner::Base),
        Derive::Dialect => context
            .dialects()
            .find(|it| *it == name)
            .map(Owner::Dialect),
    }
}

fn known_interfaces(context: &Context) -> HashSet<&'static str> {
    let ops = context.op_kinds().map(Owner::Op);
    let bases = context.bases().map(Owner::Base);
    let dialects = context.dialects().map(Owner::Dialect);
    let owners = ops.chain(bases).chain(dialects);
    owners.flat_map(|it| context.interface_names(it)).collect()
}

/// Whether the struct of `found` is registered, and lacks the interface. Where several have its
/// name, or it is a family, one that has the interface is enough.
fn is_unlisted(found: &Impl, sources: &Sources, context: &Context) -> bool {
    let is_meant =
        |it: &&Declaration| it.class == found.class || it.family.as_ref() == Some(&found.class);
    let meant = sources.declarations.iter().filter(is_meant);
    let owners: Vec<Owner> = meant.filter_map(|it| owner(context, it)).collect();
    let has_it = |&owner: &Owner| context.interface_names(owner).contains(&&*found.interface);
    !owners.is_empty() && !owners.iter().any(has_it)
}
