//! From the tables of dialects to IRDL, which is exact wherever IRDL can say what they do.

mod definition;
mod widen;

use definition::{Writer, attributes, doc_entry};
use laminir::__private::{Arity, DialectTables, OpInfo};
use laminir::*;
use widen::Widener;

use crate::names;

/// The dialects of `context` that have these names, as text for `--irdl-file`. What IRDL cannot
/// declare at all is left out, with a comment.
pub fn export(context: &Context, dialects: &[&str]) -> String {
    let mut chosen: Vec<&DialectTables> = Vec::new();
    for &name in dialects {
        if chosen.iter().all(|earlier| earlier.name != name) {
            chosen.extend(context.dialect_tables().find(|it| it.name == name));
        }
    }
    let mut defined = Vec::new();
    for dialect in chosen
        .iter()
        .filter(|it| names::dialect_fault(it.name).is_none())
    {
        let bases = dialect.bases.iter().copied();
        defined.extend(bases.filter(|&base| base_obstacle(dialect, base).is_none()));
    }
    let widener = Widener(defined);
    chosen.iter().map(|it| dialect(it, &widener)).collect()
}

fn dialect(dialect: &DialectTables, widener: &Widener) -> String {
    let name = dialect.name;
    if let Some(fault) = names::dialect_fault(name) {
        return format!("// {name} is left out: in IRDL its name {fault}.\n");
    }
    let extensions = attributes(" attributes ", doc_entry(dialect.docs));
    let mut text = format!("irdl.dialect @{name}{extensions} {{\n");
    for &base in &dialect.bases {
        text += &match base_obstacle(dialect, base) {
            None => Writer::new(widener).entity(base),
            Some(reason) => format!("  // {base} is left out: {reason}.\n"),
        };
    }
    for kind in &dialect.ops {
        text += &match op_obstacle(dialect, kind.0) {
            None => Writer::new(widener).op(*kind),
            Some(reason) => format!("  // {kind} is left out: {reason}.\n"),
        };
    }
    text + "}\n"
}

/// A full name without its dialect.
fn short(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, short)| short)
}

fn name_obstacle(name: &str) -> Option<String> {
    names::fault(short(name)).map(|fault| format!("in IRDL its name {fault}"))
}

/// Why IRDL cannot declare `base`.
fn base_obstacle(dialect: &DialectTables, base: EntityBase) -> Option<String> {
    let is_namesake =
        |other: &EntityBase| other.sort() == Sort::Type && other.name() == base.name();
    if base.sort() == Sort::Attribute && dialect.bases.iter().any(is_namesake) {
        return Some("in IRDL it cannot share its name with a type".to_owned());
    }
    name_obstacle(base.name())
}

/// Why IRDL cannot declare the op.
fn op_obstacle(dialect: &DialectTables, op: &OpInfo) -> Option<String> {
    let open_results = op.results.iter().filter(|it| it.arity != Arity::One);
    let reason = if dialect.bases.iter().any(|base| base.name() == op.name) {
        "in IRDL it cannot share its name with a type or attribute"
    } else if op.regions.iter().any(|field| field.arity != Arity::One) {
        "IRDL cannot declare a list of regions"
    } else if !op.successors.is_empty() {
        "IRDL cannot declare successors"
    } else if open_results.count() > 1 && op.result_segments.is_none() {
        "IRDL cannot declare lists of results that are equally long"
    } else {
        return name_obstacle(op.name);
    };
    Some(reason.to_owned())
}
