//! The text of one type, attribute or operation.

use std::collections::HashMap;
use std::sync::Arc;

use laminir::__private::{Arity, OpInfo, Presence, RegionConstraint, TypeSource, ValueField};
use laminir::*;

use super::short;
use super::widen::{Form, Node, Widener};
use crate::extensions::{
    DOC, EACH, KNOWN_TRAITS, NARROWED, NEEDS_BLOCK, OPTIONAL, PARENTS, PROPERTIES, TERMINATOR,
    TRAITS,
};
use crate::names;

/// `prefix{entries}`, or nothing if there are none.
pub fn attributes(prefix: &str, entries: impl IntoIterator<Item = String>) -> String {
    let entries: Vec<String> = entries.into_iter().collect();
    if entries.is_empty() {
        return String::new();
    }
    format!("{prefix}{{{}}}", entries.join(", "))
}

fn string_entry(name: &str, value: &str) -> String {
    format!("{name} = {}", Attribute::string(value))
}

fn list_entry(name: &str, values: Vec<&str>) -> Option<String> {
    require(!values.is_empty())?;
    Some(format!("{name} = {}", <Vec<String>>::encode(values)))
}

pub fn doc_entry(docs: &str) -> Option<String> {
    require(!docs.trim().is_empty())?;
    Some(string_entry(DOC, docs.trim()))
}

pub struct Writer<'a> {
    widener: &'a Widener,
    lines: Vec<String>,
    values: usize,
    fields: usize,
    /// The value that each variable was written as.
    variables: HashMap<Ident, String>,
}

impl<'a> Writer<'a> {
    pub fn new(widener: &'a Widener) -> Self {
        Self {
            widener,
            lines: Vec::new(),
            values: 0,
            fields: 0,
            variables: HashMap::new(),
        }
    }

    pub fn entity(mut self, base: EntityBase) -> String {
        let mut parameters = Vec::new();
        for (field, tree) in base.0.parameters.iter().zip(base.constraints()) {
            // The text of such a field is not the attribute that it reads as.
            let tree = if field.is_omissible {
                ConstraintTree::Any
            } else {
                tree
            };
            let constraint = self.constraint(&tree, false);
            parameters.push(format!("{}: {constraint}", self.label(field.name)));
        }
        self.list("parameters(", parameters, ")");
        let extensions = doc_entry(base.0.docs).into_iter().collect();
        self.finish(base.sort().noun(), base.name(), extensions)
    }

    pub fn op(mut self, kind: OpKind) -> String {
        let info = kind.0;
        if let Some(comment) = unexported(info) {
            self.lines.push(comment);
        }

        let mut operands = Vec::new();
        let fields = info.operands.iter().chain(info.results);
        for (field, tree) in fields.zip(value_trees(info)) {
            let constraint = self.constraint(&tree, field.arity == Arity::Many);
            let count = match field.arity {
                Arity::One => "",
                Arity::Optional => "optional ",
                Arity::Many => "variadic ",
            };
            operands.push(format!("{}: {count}{constraint}", self.label(field.name)));
        }
        let results = operands.split_off(info.operands.len());
        let required = self.properties(info);
        let regions = (0..info.regions.len())
            .map(|at| self.region(kind, at))
            .collect();

        self.list("operands(", operands, ")");
        self.list("results(", results, ")");
        self.list("attributes {", required, "}");
        self.list("regions(", regions, ")");
        self.finish("operation", info.name, op_extensions(kind))
    }

    /// Writes the constraints of all properties, and returns the entries of the required ones.
    fn properties(&mut self, info: &OpInfo) -> Vec<String> {
        let mut required = Vec::new();
        for field in info.declared_properties() {
            let tree = field.constraint.tree();
            if let Presence::Required = field.presence {
                let constraint = self.constraint(&tree, false);
                required.push(format!("{} = {constraint}", Attribute::string(field.name)));
                continue;
            }
            // The mark needs an op of its own, which a variable is not.
            let node = self.widener.widen(&tree);
            let mark = vec![string_entry(OPTIONAL, field.name)];
            if let Form::Variable(_) = node.form {
                let variable = self.node(&node, false, Vec::new());
                self.define(&format!("all_of({variable})"), mark);
            } else {
                self.node(&node, false, mark);
            }
        }
        required
    }

    fn region(&mut self, kind: OpKind, position: usize) -> String {
        let field = &kind.0.regions[position];
        let loaded = kind.0.loaded.map(|loaded| loaded.regions[position].clone());
        let RegionConstraint { arguments, blocks } = loaded.unwrap_or_else(|| RegionConstraint {
            arguments: kind.has(Trait::NoRegionArguments).then(Vec::new),
            blocks: (field.needs_block && kind.has(Trait::SingleBlock)).then_some(1),
        });

        let mut text = "region".to_owned();
        if let Some(trees) = arguments {
            let arguments: Vec<_> = trees.iter().map(|it| self.constraint(it, false)).collect();
            text += &format!("({})", arguments.join(", "));
        }
        let mut extensions = Vec::new();
        match blocks {
            Some(count) => text += &format!(" with size {count}"),
            None if field.needs_block => extensions.push(NEEDS_BLOCK.to_owned()),
            None => {}
        }
        let constraint = self.define(&text, extensions);
        format!("{}: {constraint}", self.label(field.name))
    }

    /// Writes `tree`, and returns its value. `is_for_many` says that it constrains several values,
    /// which may differ outside its variables.
    fn constraint(&mut self, tree: &ConstraintTree, is_for_many: bool) -> String {
        self.node(&self.widener.widen(tree), is_for_many, Vec::new())
    }

    fn node(&mut self, node: &Node, is_for_many: bool, mut extensions: Vec<String>) -> String {
        if let Form::Variable(name) = node.form {
            if !self.variables.contains_key(&name) {
                let value = self.node(&node.parts[0], false, Vec::new());
                self.variables.insert(name, value);
            }
            return self.variables[&name].clone();
        }

        let parts = node.parts.iter();
        let parts: Vec<_> = parts
            .map(|it| self.node(it, is_for_many, Vec::new()))
            .collect();
        let parts = parts.join(", ");
        let text = match &node.form {
            Form::Any => "any".to_owned(),
            Form::Is(only) => format!("is {only}"),
            Form::Base(base) => format!("base {base}"),
            Form::Parametric(base) => format!("parametric {base}<{parts}>"),
            Form::AnyOf => format!("any_of({parts})"),
            Form::AllOf | Form::Variable(_) => format!("all_of({parts})"),
        };
        extensions.extend(node.narrowed.iter().map(|it| string_entry(NARROWED, it)));
        if is_for_many && !matches!(node.form, Form::Is(_)) {
            extensions.push(EACH.to_owned());
        }
        self.define(&text, extensions)
    }

    fn define(&mut self, text: &str, extensions: Vec<String>) -> String {
        let value = format!("%{}", self.values);
        self.values += 1;
        self.lines.push(format!(
            "{value} = irdl.{text}{}",
            attributes(" ", extensions)
        ));
        value
    }

    /// The name of a field, or its number if IRDL does not allow the name.
    fn label(&mut self, name: &str) -> String {
        self.fields += 1;
        match names::dialect_fault(name) {
            None => name.to_owned(),
            Some(_) => format!("unnamed_{}", self.fields),
        }
    }

    fn list(&mut self, open: &str, items: Vec<String>, close: &str) {
        if !items.is_empty() {
            self.lines
                .push(format!("irdl.{open}{}{close}", items.join(", ")));
        }
    }

    fn finish(self, noun: &str, name: &str, extensions: Vec<String>) -> String {
        let name = Attribute::symbol(short(name));
        let mut text = format!(
            "  irdl.{noun} {name}{}",
            attributes(" attributes ", extensions)
        );
        if !self.lines.is_empty() {
            text += &format!(" {{\n    {}\n  }}", self.lines.join("\n    "));
        }
        text + "\n"
    }
}

/// The constraint of each operand and result. Fields that must have one type share a variable.
fn value_trees(info: &OpInfo) -> Vec<ConstraintTree> {
    let fields: Vec<&ValueField> = info.operands.iter().chain(info.results).collect();
    // Each field is in the group of some field; `None` if it is tied to none, not even to itself.
    let mut groups: Vec<Option<usize>> = vec![None; fields.len()];
    for (target, source) in equal_fields(info) {
        let old = *groups[target].get_or_insert(target);
        let new = *groups[source].get_or_insert(source);
        for group in groups.iter_mut().filter(|group| **group == Some(old)) {
            *group = Some(new);
        }
    }

    let tree_of = |field: usize| fields[field].constraint.tree().into_owned();
    let shared = |group: usize| {
        let members = (0..fields.len()).filter(|&field| groups[field] == Some(group));
        let all = ConstraintTree::AllOf(members.map(tree_of).collect());
        ConstraintTree::Variable(Ident::new(&format!("group {group}")), Arc::new(all))
    };
    let trees = groups.iter().enumerate();
    trees
        .map(|(field, group)| group.map_or_else(|| tree_of(field), shared))
        .collect()
}

/// The pairs of fields all of whose values have one type.
fn equal_fields(info: &OpInfo) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for rule in info.rules.iter().filter(|rule| rule.transform.is_none()) {
        if let TypeSource::Field(source) = rule.source {
            pairs.push((usize::from(rule.target), usize::from(source)));
        }
    }
    // A rule looks only at the first value of its source.
    let arities: Vec<_> = info
        .operands
        .iter()
        .chain(info.results)
        .map(|it| it.arity)
        .collect();
    let is_uniform = |field| arities[field] != Arity::Many || pairs.contains(&(field, field));
    pairs
        .iter()
        .copied()
        .filter(|&(_, source)| is_uniform(source))
        .collect()
}

/// A comment that lists the checks of the op that are in Rust.
fn unexported(info: &OpInfo) -> Option<String> {
    let mut checks = Vec::new();
    if equal_fields(info).len() < info.rules.len() || info.infer.is_some() {
        checks.push("how its types follow from each other");
    }
    if info.verify.is_some() {
        checks.push("its verifier");
    }
    require(!checks.is_empty())?;
    Some(format!("// Not exported: {}.", checks.join(", and ")))
}

fn op_extensions(kind: OpKind) -> Vec<String> {
    let info = kind.0;
    let traits = KNOWN_TRAITS.map(Trait::name).into_iter();
    let traits = traits.filter(|name| info.declared.contains(name));
    let has_properties = info.loaded.is_none_or(|loaded| loaded.has_properties);

    let mut entries = Vec::new();
    entries.extend(doc_entry(info.docs));
    entries.extend(list_entry(TRAITS, traits.collect()));
    entries.extend(list_entry(PARENTS, info.parent_names().collect()));
    entries.extend(
        info.terminator_name()
            .map(|it| string_entry(TERMINATOR, it)),
    );
    if has_properties && !info.properties.is_empty() {
        entries.push(PROPERTIES.to_owned());
    }
    entries
}
