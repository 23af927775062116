//! Declarations as Markdown, for the reference and for an editor's hover. Each piece ends in a
//! blank line.

use laminir_core::__private::{Arity, DialectTables, Presence, SyntaxInfo, TypeSource, ValueField};
use laminir_core::{Context, EntityBase, OpKind, Sort};
use laminir_passes::PassInfo;
use laminir_rewrite::{PatternInfo, Patterns};

use super::markup::{cell, code, code_block};

fn paragraph(text: &str) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("{}\n\n", text.trim())
    }
}

/// Nothing, if there are no rows.
fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: String = rows
        .into_iter()
        .map(|row| format!("| {} |\n", row.map(|text| cell(&text)).join(" | ")))
        .collect();
    if rows.is_empty() {
        rows
    } else {
        format!(
            "| {} |\n|{}\n{rows}\n",
            header.join(" | "),
            "---|".repeat(N)
        )
    }
}

fn labelled<'a>(label: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(code).collect();
    if names.is_empty() {
        String::new()
    } else {
        format!("{label}: {}.\n\n", names.join(", "))
    }
}

fn syntax(name: &str, format: &str) -> String {
    let words: Vec<_> = [name]
        .into_iter()
        .chain(format.split_whitespace())
        .collect();
    code_block("text", &words.join(" ")) + "\n\n"
}

pub fn dialect(context: &Context, dialect: &DialectTables) -> String {
    let section = |title, text: String| {
        if text.is_empty() {
            text
        } else {
            format!("## {title}\n\n{text}")
        }
    };
    let mut ops: Vec<OpKind> = dialect.ops.clone();
    ops.sort_by_key(|kind| kind.name());
    let entities = |sort| {
        let bases = dialect.bases.iter().filter(|base| base.sort() == sort);
        bases.map(|&base| entity(base)).collect()
    };
    let general = if dialect.name == "builtin" {
        patterns(context, None)
    } else {
        String::new()
    };
    [
        format!(
            "# The `{}` dialect\n\n{}",
            dialect.name,
            paragraph(dialect.docs)
        ),
        section("Types", entities(Sort::Type)),
        section("Attributes", entities(Sort::Attribute)),
        section(
            "Ops",
            ops.into_iter()
                .map(|kind| op_with_patterns(context, kind))
                .collect(),
        ),
        section("Patterns that are tried on any op", general),
    ]
    .concat()
}

pub fn entity(base: EntityBase) -> String {
    let info = base.0;
    let name = base.to_string();
    let parameters = info.parameters.iter().zip(base.constraints());
    let rows = parameters
        .filter(|_| info.cases.is_empty())
        .map(|(field, constraint)| {
            let class = match field.rust_type {
                "" => constraint.to_string(),
                rust_type => code(rust_type),
            };
            [code(field.name), class]
        });
    [
        format!("### {}\n\n{}", code(&name), paragraph(info.docs)),
        syntax(&name, info.format),
        table(["Parameter", "Type"], rows),
        labelled("Cases", info.cases.iter().copied()),
        labelled("Interfaces", info.interfaces.iter().map(|it| it.name)),
    ]
    .concat()
}

pub fn op_with_patterns(context: &Context, kind: OpKind) -> String {
    op(kind) + &patterns(context, Some(kind))
}

/// The patterns that are tried on ops of the kind `root`, or with none, on all ops.
fn patterns(context: &Context, root: Option<OpKind>) -> String {
    let rows = |patterns: Patterns| -> Vec<[String; 2]> {
        let is_listed = |pattern: &PatternInfo| match root {
            Some(kind) => pattern.roots.contains(&kind),
            None => pattern.roots.is_empty(),
        };
        let row = |pattern: PatternInfo| {
            let rule = code(&pattern.text.replace("| |", "||"));
            [code(pattern.name), format!("{} {rule}", pattern.docs)]
        };
        patterns.declarations().filter(is_listed).map(row).collect()
    };
    let identities = rows(Patterns::identities(context));
    let canonicalizations = rows(Patterns::canonical(context));
    table(["Identity", "Rule"], identities)
        + &table(["Canonicalization", "Rule"], canonicalizations)
}

pub fn op(kind: OpKind) -> String {
    let info = kind.0;

    let form = match info.syntax {
        SyntaxInfo::Format(_) => syntax(info.name, info.format),
        SyntaxInfo::Custom { .. } => paragraph("Its syntax is written by hand."),
        SyntaxInfo::Generic => paragraph("It has only the generic form."),
    };
    [
        format!("### {}\n\n{}", code(kind.name()), paragraph(info.docs)),
        form,
        table(["Field", "Role", "Must be", "Meaning"], field_rows(kind)),
        labelled(
            "It computes",
            Some(info.computes).filter(|text| !text.is_empty()),
        ),
        labelled("Traits and interfaces", info.declared.iter().copied()),
        labelled("Its parent must be one of", info.parent_names()),
        labelled("Its regions end in", info.terminator_name()),
    ]
    .concat()
}

/// A row of the table of an op for each of its fields.
fn field_rows(kind: OpKind) -> Vec<[String; 4]> {
    let info = kind.0;
    let mut rows = Vec::new();
    let mut add = |name: &str, role: &str, arity, constraint: String| {
        let role = match arity {
            Arity::One => role.to_owned(),
            Arity::Optional => format!("optional {role}"),
            Arity::Many => format!("{role} list"),
        };
        let docs = info
            .field_docs
            .iter()
            .find(|field| field.0 == name || field.1 == name);
        let meaning = docs.map_or("", |field| field.2).to_owned();
        rows.push([code(name), role, constraint, meaning]);
    };

    let values: Vec<&ValueField> = info.operands.iter().chain(info.results).collect();
    for (index, field) in values.iter().enumerate() {
        let role = if index < info.operands.len() {
            "operand"
        } else {
            "result"
        };
        add(
            field.name,
            role,
            field.arity,
            value_constraint(kind, &values, index),
        );
    }
    for field in info.declared_properties() {
        let mut constraint = field.constraint.tree().to_string();
        let arity = match field.presence {
            Presence::Required => Arity::One,
            Presence::Optional => Arity::Optional,
            Presence::Default(value) | Presence::Implied(value) => {
                constraint += &format!("; by default {}", code(&value().to_string()));
                Arity::Optional
            }
        };
        add(field.name, "property", arity, constraint);
    }
    for (index, field) in info.regions.iter().enumerate() {
        add(field.name, "region", field.arity, region(kind, index));
    }
    for &(name, arity) in info.successors {
        add(name, "successor", arity, String::new());
    }
    rows
}

/// What the operand or result `values[index]` must be, where its type comes from, and its effects.
fn value_constraint(kind: OpKind, values: &[&ValueField], index: usize) -> String {
    let info = kind.0;
    let mut text = values[index].constraint.tree().to_string();
    for rule in info
        .rules
        .iter()
        .filter(|rule| usize::from(rule.target) == index)
    {
        let source = match rule.source {
            TypeSource::Field(source) => values[usize::from(source)].name,
            TypeSource::Property(slot) => info.properties[usize::from(slot)].name,
            TypeSource::Exact => continue,
        };
        let link = if rule.transform.is_some() {
            "follows from"
        } else {
            "is the type of"
        };
        text += &format!("; {link} `{source}`");
    }
    for effect in values[index].effects {
        text += &format!("; effect: {effect:?}").to_lowercase();
    }
    text
}

/// What the region at `index` must be like.
fn region(kind: OpKind, index: usize) -> String {
    let mut demands = Vec::new();
    if kind.0.regions[index].needs_block {
        demands.push("not empty".to_owned());
    }
    if let Some(loaded) = kind.0.loaded {
        let constraint = &loaded.regions[index];
        demands.extend(constraint.blocks.map(|count| format!("blocks: {count}")));
        if let Some(arguments) = &constraint.arguments {
            let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
            demands.push(format!("arguments: ({})", arguments.join(", ")));
        }
    }
    demands.join("; ")
}

pub fn pass(pass: &PassInfo) -> String {
    let rows = pass
        .options()
        .into_iter()
        .map(|option| [code(option.name), code(&option.default), option.help]);
    format!(
        "### `--{}`\n\n{}.\n\n{}",
        pass.name(),
        pass.summary(),
        table(["Option", "Default", "Meaning"], rows)
    )
}
