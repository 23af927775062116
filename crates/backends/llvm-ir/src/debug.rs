//! Debug information: that which a module carries, and line tables made of plain locations.

use foldhash::HashMap;
use laminir::LocationKind;
use laminir::prelude::*;
use laminir_llvm::metadata::{Node, is_local_scope};

use crate::Writer;
use crate::metadata::{Id, tuple};
use crate::text::{put, quoted};

/// The bit of a function's flags that says that it has code.
const DEFINITION: i64 = 1 << 3;

#[derive(Default)]
pub struct DebugInfo {
    /// The variables that each compile unit lists.
    globals: HashMap<Attribute, Vec<Id>>,
    /// The compile unit of the line tables.
    line_unit: Option<Id>,
    pub is_present: bool,
}

/// The function of the source that some code is.
#[derive(Clone, Copy)]
pub struct Subprogram {
    pub id: Id,
    /// Its file, if it was made up for a line table.
    made_in: Option<Ident>,
}

impl Subprogram {
    /// Whether the module describes it.
    pub fn is_of_source(self) -> bool {
        self.made_in.is_none()
    }
}

/// The first function of the source that `location` names.
fn subprogram_in(location: Attribute) -> Option<Attribute> {
    match &location.as_location()? {
        LocationKind::Fused(_, Some(scope))
            if Node::of(*scope).is_some_and(|it| it.name() == "di_subprogram") =>
        {
            Some(*scope)
        }
        LocationKind::Fused(parts, _) => parts.iter().copied().find_map(subprogram_in),
        LocationKind::Name(_, child) => subprogram_in((*child)?),
        LocationKind::CallSite(callee, caller) => {
            subprogram_in(*callee).or_else(|| subprogram_in(*caller))
        }
        _ => None,
    }
}

/// The first file, line and column in `location`.
fn place_in(location: Attribute) -> Option<(Ident, (u32, u32))> {
    match &location.as_location()? {
        LocationKind::File { file, start, .. } => Some((*file, *start)),
        LocationKind::Fused(parts, _) => parts.iter().copied().find_map(place_in),
        LocationKind::Name(_, child) => place_in((*child)?),
        LocationKind::CallSite(callee, caller) => place_in(*callee).or_else(|| place_in(*caller)),
        _ => None,
    }
}

/// The compile unit that `record` is in.
fn unit_of(record: Attribute) -> Option<Attribute> {
    let outward = |&inner: &Attribute| {
        ["var", "compileUnit", "scope"]
            .into_iter()
            .find_map(|field| Node::of(inner)?.get(field))
    };
    std::iter::successors(Some(record), outward)
        .find(|&it| Node::of(it).is_some_and(|it| it.name() == "di_compile_unit"))
}

impl Writer<'_> {
    /// That of the function `name` at `location`, if it is to have one.
    pub(crate) fn subprogram(&mut self, name: &str, location: Location) -> Option<Subprogram> {
        let location = self.module.context().location_attribute(location);
        if let Some(record) = subprogram_in(location) {
            return Some(Subprogram {
                id: self.metadata.record(record),
                made_in: None,
            });
        }
        require(self.options.line_tables)?;

        let (path, (line, _)) = place_in(location).unwrap_or(("<unknown>".into(), (0, 0)));
        let file = self.file(path);
        let unit = self
            .debug
            .line_unit
            .unwrap_or_else(|| self.add_line_unit(file));
        let ty = self.metadata.node("!DISubroutineType(types: !{})".into());
        let id = self.metadata.distinct(format!(
            "!DISubprogram(name: {}, scope: {file}, file: {file}, line: {line}, scopeLine: {line}, type: {ty}, \
             spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: {unit})",
            quoted(name)
        ));
        Some(Subprogram {
            id,
            made_in: Some(path),
        })
    }

    fn file(&mut self, path: Ident) -> Id {
        self.metadata.node(format!(
            "!DIFile(filename: {}, directory: \"\")",
            quoted(path.as_str())
        ))
    }

    fn add_line_unit(&mut self, file: Id) -> Id {
        let unit = self.metadata.distinct(format!(
            "!DICompileUnit(language: DW_LANG_C, file: {file}, producer: \"Laminir\", isOptimized: true, emissionKind: LineTablesOnly)"
        ));
        self.metadata.add_to("llvm.dbg.cu", unit);
        self.debug.is_present = true;
        *self.debug.line_unit.insert(unit)
    }

    /// The `!DILocation` of an op of `function`. One with no known place is at line 0.
    pub(crate) fn location(&mut self, location: Location, function: Subprogram) -> Id {
        let location = self.module.context().location_attribute(location);
        let found = match function.made_in {
            None => self.nested_location(location, Some(function.id), None),
            Some(home) => place_in(location).map(|(path, place)| {
                let mut scope = function.id;
                if path != home {
                    let file = self.file(path);
                    scope = self.metadata.node(format!(
                        "!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)"
                    ));
                }
                self.place(place, scope, None)
            }),
        };
        found.unwrap_or_else(|| self.place((0, 0), function.id, None))
    }

    /// The `!DILocation` of a location that names its own scope.
    pub(crate) fn scoped_location(&mut self, location: Attribute) -> Option<Id> {
        self.nested_location(location, None, None)
    }

    fn nested_location(
        &mut self,
        location: Attribute,
        scope: Option<Id>,
        inlined_at: Option<Id>,
    ) -> Option<Id> {
        match &location.as_location()? {
            LocationKind::File { start, .. } => Some(self.place(*start, scope?, inlined_at)),
            LocationKind::Name(_, child) => self.nested_location((*child)?, scope, inlined_at),
            LocationKind::Fused(parts, own) => {
                let own = own
                    .filter(|&own| is_local_scope(own))
                    .map(|own| self.metadata.record(own));
                parts
                    .iter()
                    .find_map(|&part| self.nested_location(part, own.or(scope), inlined_at))
            }
            LocationKind::CallSite(callee, caller) => {
                let caller = self
                    .nested_location(*caller, scope, inlined_at)
                    .or(inlined_at)?;
                self.nested_location(*callee, None, Some(caller))
                    .or(Some(caller))
            }
            _ => None,
        }
    }

    fn place(&mut self, (line, column): (u32, u32), scope: Id, inlined_at: Option<Id>) -> Id {
        // LLVM keeps 16 bits of a column, and 0 means that it is unknown.
        let column = u16::try_from(column).unwrap_or(0);
        let inlined_at = inlined_at
            .map(|at| format!(", inlinedAt: {at}"))
            .unwrap_or_default();
        self.metadata.node(format!(
            "!DILocation(line: {line}, column: {column}, scope: {scope}{inlined_at})"
        ))
    }

    /// The node of a variable that a global holds. Its compile unit then lists it.
    pub(crate) fn global_variable(&mut self, record: Attribute) -> Id {
        let id = self.metadata.record(record);
        if let Some(unit) = unit_of(record) {
            self.debug.globals.entry(unit).or_default().push(id);
        }
        id
    }

    /// Gives each record that has been referred to its text.
    pub(crate) fn define_records(&mut self) {
        while let Some((id, attribute)) = self.metadata.pending.pop() {
            let Some(record) = Node::of(attribute) else {
                self.metadata.define(id, "!{}".into());
                continue;
            };
            if record.get("isRecSelf").is_some() || self.metadata.is_defined(id) {
                continue;
            }
            let text = self
                .hint(id, record)
                .unwrap_or_else(|| self.debug_node(attribute, record));
            self.metadata.define(id, text);
            if record.name() == "di_compile_unit" {
                self.metadata.add_to("llvm.dbg.cu", id);
            }
            self.debug.is_present |= record.name().starts_with("di_");
        }
    }

    fn debug_node(&mut self, attribute: Attribute, record: &Node) -> String {
        let kind = record.name();
        let is_definition = record
            .number("subprogramFlags")
            .is_some_and(|flags| flags & DEFINITION != 0);
        let mut fields = Vec::new();
        for (name, value) in record.fields() {
            if !matches!(name, "id" | "recId") && (name != "compileUnit" || is_definition) {
                fields.push((field_name(kind, name), self.field_value(name, value)));
            }
        }
        if let Some(globals) = self.debug.globals.get(&attribute) {
            fields.push(("globals", tuple(globals)));
        }
        // The record has no flags, and LLVM takes a variable as a member only with this one.
        if kind == "di_derived_type" && record.text("tag") == Some("DW_TAG_variable") {
            fields.push(("flags", "DIFlagStaticMember".into()));
        }
        for &(name, default) in required_fields(kind) {
            if fields.iter().all(|field| field.0 != name) {
                fields.push((name, default.into()));
            }
        }

        let is_distinct = is_definition
            || record.get("recId").is_some() && kind != "di_subprogram"
            || matches!(
                kind,
                "di_compile_unit" | "di_lexical_block" | "di_global_variable"
            );
        let mut text = String::from(if is_distinct { "distinct !DI" } else { "!DI" });
        for word in kind.split('_').skip(1) {
            put!(text, "{}{}", word[..1].to_uppercase(), &word[1..]);
        }
        let fields: Vec<_> = fields
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        format!("{text}({})", fields.join(", "))
    }

    pub(crate) fn field_value(&mut self, name: &str, value: Attribute) -> String {
        const KEYWORDS: [&str; 6] = [
            "tag",
            "encoding",
            "sourceLanguage",
            "callingConvention",
            "emissionKind",
            "nameTableKind",
        ];
        match (&*value.kind(), Node::of(value)) {
            (_, Some(record)) if record.name() == "di_null_type" => "null".into(),
            (_, Some(record)) if record.name() == "di_expression" => expression(record),
            (_, Some(_)) => self.metadata.record(value).to_string(),
            (AttributeKind::String(..), _) if KEYWORDS.contains(&name) => {
                match (name, value.as_str()) {
                    ("emissionKind", Some("None")) => "NoDebug".into(),
                    ("emissionKind", Some("Full")) => "FullDebug".into(),
                    (_, word) => word.unwrap_or_default().into(),
                }
            }
            (AttributeKind::String(bytes, _), _) => quoted(bytes),
            (AttributeKind::Integer(_, Type::I1), _) => value.to_string(),
            (AttributeKind::Integer(..), _) if name.ends_with("InBits") => {
                (value.as_i64().unwrap_or(0) as u64).to_string()
            }
            (AttributeKind::Integer(..), _) => value.as_i64().unwrap_or(0).to_string(),
            (AttributeKind::Array(items), _) => {
                let items: Vec<_> = items
                    .iter()
                    .map(|&item| self.field_value("", item))
                    .collect();
                self.metadata.node(tuple(items)).to_string()
            }
            _ => "null".into(),
        }
    }
}

fn expression(record: &Node) -> String {
    let parts = record
        .list("operations")
        .iter()
        .flat_map(|it| it.as_array().unwrap_or_default());
    let word = |part: &Attribute| {
        part.as_str().map_or_else(
            || (part.as_i64().unwrap_or(0) as u64).to_string(),
            String::from,
        )
    };
    format!(
        "!DIExpression({})",
        parts.map(word).collect::<Vec<_>>().join(", ")
    )
}

/// What LLVM calls a field.
fn field_name(kind: &str, name: &'static str) -> &'static str {
    match name {
        "name" if kind == "di_file" => "filename",
        "sizeInBits" => "size",
        "alignInBits" => "align",
        "offsetInBits" => "offset",
        "sourceLanguage" => "language",
        "compileUnit" => "unit",
        "subprogramFlags" => "spFlags",
        "isLocalToUnit" => "isLocal",
        "isDefined" => "isDefinition",
        "callingConvention" => "cc",
        "stringLengthExp" => "stringLengthExpression",
        "stringLocationExp" => "stringLocationExpression",
        "decl" => "declaration",
        other => other,
    }
}

/// The fields that LLVM demands or has another default for, with what a record that has none means.
fn required_fields(kind: &str) -> &'static [(&'static str, &'static str)] {
    match kind {
        "di_derived_type" => &[("tag", "0"), ("baseType", "null")],
        "di_composite_type" | "di_imported_entity" => &[("tag", "0")],
        "di_subroutine_type" => &[("types", "!{}")],
        "di_subprogram" => &[("spFlags", "0")],
        "di_namespace" => &[("scope", "null")],
        "di_module" => &[("scope", "null"), ("name", "\"\"")],
        "di_label" => &[("name", "\"\""), ("file", "null"), ("line", "0")],
        "di_global_variable" => &[("isDefinition", "false")],
        "di_global_variable_expression" => &[("expr", "!DIExpression()")],
        _ => &[],
    }
}
