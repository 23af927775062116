//! The text of one pattern, while it can still change: a later line may need the type or an
//! attribute of an op that is already matched.

use laminir::{Attribute, OpKind};

/// What a handle stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Attribute,
    Op,
    Type,
    Types,
    Value,
    Values,
}

impl Sort {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Attribute => "!pdl.attribute",
            Self::Op => "!pdl.operation",
            Self::Type => "!pdl.type",
            Self::Types => "!pdl.range<type>",
            Self::Value => "!pdl.value",
            Self::Values => "!pdl.range<value>",
        }
    }
}

/// A value of the pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle {
    id: usize,
    pub sort: Sort,
}

/// A `pdl.operation`.
pub struct Operation {
    pub kind: OpKind,
    pub operands: Vec<Handle>,
    pub attributes: Vec<(&'static str, Handle)>,
    pub result_types: Vec<Handle>,
}

enum Line {
    /// A value or values, of whatever type the handle has been given by the end.
    Operand(Handle),
    Operation(Handle, Operation),
    Text(String),
}

struct Entry {
    name: String,
    /// The handle for the type of a value.
    ty: Option<Handle>,
    /// A handle that has taken its place.
    merged_into: Option<Handle>,
}

#[derive(Default)]
pub struct Draft {
    entries: Vec<Entry>,
    /// The types and attributes that are matched, which the text starts with.
    unknowns: Vec<Handle>,
    lines: Vec<Line>,
    /// The number of lines that match, and the root, once the rewrite has started.
    rewrite: Option<(usize, Handle)>,
}

impl Draft {
    /// A new handle. It is numbered, unless `wanted` is a name that it can have.
    fn handle(&mut self, sort: Sort, wanted: &str) -> Handle {
        let is_plain = wanted.starts_with(|first: char| first.is_ascii_alphabetic())
            && wanted
                .chars()
                .all(|next| next.is_ascii_alphanumeric() || next == '_');
        let mut name = format!("%{wanted}");
        if !is_plain || self.entries.iter().any(|entry| entry.name == name) {
            name = format!("%{}", self.entries.len());
        }
        self.entries.push(Entry {
            name,
            ty: None,
            merged_into: None,
        });
        Handle {
            id: self.entries.len() - 1,
            sort,
        }
    }

    fn resolve(&self, handle: Handle) -> Handle {
        let merged_into = self.entries[handle.id].merged_into;
        merged_into.map_or(handle, |other| self.resolve(other))
    }

    pub fn name(&self, handle: Handle) -> &str {
        &self.entries[self.resolve(handle).id].name
    }

    /// As in `%a, %b : !pdl.value, !pdl.value`.
    pub fn typed_list(&self, handles: &[Handle]) -> String {
        let names: Vec<_> = handles.iter().map(|&handle| self.name(handle)).collect();
        let sorts: Vec<_> = handles
            .iter()
            .map(|handle| handle.sort.spelling())
            .collect();
        format!("{} : {}", names.join(", "), sorts.join(", "))
    }

    pub fn is_rewriting(&self) -> bool {
        self.rewrite.is_some()
    }

    pub fn is_matching_line(&self, line: usize) -> bool {
        self.rewrite
            .is_none_or(|(matching_count, _)| line < matching_count)
    }

    pub fn start_rewrite(&mut self, root: Handle) {
        self.rewrite = Some((self.lines.len(), root));
    }

    /// A type, types or an attribute that the match binds.
    pub fn unknown(&mut self, sort: Sort, name: &str) -> Handle {
        let handle = self.handle(sort, name);
        self.unknowns.push(handle);
        handle
    }

    /// Makes the two one, if both are [unknowns](Self::unknown). No text may name either yet.
    pub fn merge(&mut self, kept: Handle, other: Handle) -> bool {
        let kept = self.resolve(kept);
        let other = self.resolve(other);
        let can_merge = kept.sort == other.sort
            && self.unknowns.contains(&kept)
            && self.unknowns.contains(&other);
        if can_merge && kept != other {
            self.entries[other.id].merged_into = Some(kept);
            self.unknowns.retain(|&unknown| unknown != other);
        }
        can_merge
    }

    pub fn operand(&mut self, sort: Sort, name: &str) -> Handle {
        let handle = self.handle(sort, name);
        self.lines.push(Line::Operand(handle));
        handle
    }

    /// Adds an op. Returns its handle, and its line for [`operation_at`](Self::operation_at).
    pub fn operation(&mut self, name: &str, op: Operation) -> (Handle, usize) {
        let handle = self.handle(Sort::Op, name);
        self.lines.push(Line::Operation(handle, op));
        (handle, self.lines.len() - 1)
    }

    pub fn operation_at(&mut self, line: usize) -> &mut Operation {
        match &mut self.lines[line] {
            Line::Operation(_, op) => op,
            _ => unreachable!("only `operation` tells the number of a line"),
        }
    }

    pub fn statement(&mut self, text: String) {
        self.lines.push(Line::Text(text));
    }

    /// Adds the line `%new = text`.
    pub fn define(&mut self, sort: Sort, text: &str) -> Handle {
        let handle = self.handle(sort, "");
        self.statement(format!("{} = {text}", self.name(handle)));
        handle
    }

    pub fn set_type(&mut self, value: Handle, ty: Option<Handle>) {
        self.entries[value.id].ty = ty;
    }

    /// The type of `value`, if the pattern has a handle for it or can get one by matching.
    pub fn type_of(&mut self, value: Handle) -> Option<Handle> {
        let is_it = |line: &Line| matches!(line, Line::Operand(operand) if *operand == value);
        if self.entries[value.id].ty.is_none() && self.lines.iter().any(is_it) {
            let sort = if value.sort == Sort::Values {
                Sort::Types
            } else {
                Sort::Type
            };
            self.entries[value.id].ty = Some(self.unknown(sort, ""));
        }
        self.entries[value.id].ty
    }

    pub fn text(&self) -> String {
        let (matching_count, root) = self.rewrite.expect("every pattern has a rewrite");
        let mut text = String::new();
        for &unknown in &self.unknowns {
            let op = match unknown.sort {
                Sort::Attribute => "attribute",
                Sort::Types => "types",
                _ => "type",
            };
            text += &format!("  {} = {op}\n", self.name(unknown));
        }
        for line in &self.lines[..matching_count] {
            text += &format!("  {}\n", self.line_text(line));
        }
        text += &format!("  rewrite {} {{\n", self.name(root));
        for line in &self.lines[matching_count..] {
            text += &format!("    {}\n", self.line_text(line));
        }
        text + "  }\n"
    }

    fn line_text(&self, line: &Line) -> String {
        match line {
            Line::Text(text) => text.clone(),
            Line::Operation(handle, op) => {
                format!("{} = {}", self.name(*handle), self.operation_text(op))
            }
            &Line::Operand(handle) => {
                let op = if handle.sort == Sort::Values {
                    "operands"
                } else {
                    "operand"
                };
                let ty = self.entries[handle.id]
                    .ty
                    .map(|ty| format!(" : {}", self.name(ty)));
                format!("{} = {op}{}", self.name(handle), ty.unwrap_or_default())
            }
        }
    }

    fn operation_text(&self, op: &Operation) -> String {
        let mut text = format!("operation {}", Attribute::string(op.kind.name()));
        if !op.operands.is_empty() {
            text += &format!("({})", self.typed_list(&op.operands));
        }
        if !op.attributes.is_empty() {
            let entry = |&(name, handle): &(&str, Handle)| {
                format!("{} = {}", Attribute::string(name), self.name(handle))
            };
            let entries: Vec<_> = op.attributes.iter().map(entry).collect();
            text += &format!(" {{{}}}", entries.join(", "));
        }
        if !op.result_types.is_empty() {
            text += &format!(" -> ({})", self.typed_list(&op.result_types));
        }
        text
    }
}
