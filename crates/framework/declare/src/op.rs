//! The table of one op.

use laminir_core::__private::{
    Arity, Format, LoadedOp, OpInfo, Presence, PropertyField, SyntaxInfo, ValueField,
};
use laminir_core::{OpKind, Trait, Traits, Verifier};
use laminir_format::{Outline, Role, TypeRule};

use crate::field::{Table, is_exact, outline};
use crate::{Field, format, leak};

/// The tables number fields with one byte.
const MAX_FIELDS: usize = 250;

/// A format has one bit for each property.
const MAX_FIELDS_IN_FORMAT: usize = 60;

/// What `#[derive(Op)]` is told about an op.
#[non_exhaustive]
pub struct OpDeclaration {
    /// As in `poly.add`.
    pub name: &'static str,
    /// The text of its reference page.
    pub docs: &'static str,
    /// What holds of every such op.
    pub traits: Vec<Trait>,
    /// In the order in which a builder takes them.
    pub fields: Vec<Field>,
    /// Its declarative format, which cannot have `custom` directives.
    pub format: Option<&'static str>,
    /// The names of the ops that it may be directly inside. With none, it may be anywhere.
    pub parents: Vec<&'static str>,
    /// The name of the op that its regions end in.
    pub terminator: Option<&'static str>,
    /// Checks what the rest cannot say.
    pub verify: Option<fn(&Verifier) -> laminir_core::Result>,
    /// Whether the generic form has its properties in `<{...}>`, as it does at first.
    pub has_properties: bool,
    /// Whether types follow from each other, as they do at first. If not, it can have no format.
    pub infers_types: bool,
}

impl OpDeclaration {
    /// An op with no fields yet, which has only the generic form.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            docs: "",
            traits: Vec::new(),
            fields: Vec::new(),
            format: None,
            parents: Vec::new(),
            terminator: None,
            verify: None,
            has_properties: true,
            infers_types: true,
        }
    }

    /// The new kind of op. The error follows its name.
    pub fn finish(self) -> Result<OpKind, String> {
        self.check()?;
        let declared = self.traits.iter().map(|it| it.name());
        let mut traits = self.traits.clone();
        traits.extend(self.terminator.map(|_| Trait::SingleBlock));
        let mut info = OpInfo {
            docs: self.docs,
            traits: Traits::of(&traits),
            declared: declared.collect::<Vec<_>>().leak(),
            verify: self.verify,
            ..OpInfo::named(self.name)
        };
        if self.infers_types {
            self.add_inference(&mut info)?;
        }

        let mut loaded = LoadedOp {
            has_properties: self.has_properties,
            parents: self.parents,
            terminator: self.terminator,
            regions: Vec::new(),
        };
        add_fields(self.fields, &mut info, &mut loaded);
        info.loaded = Some(leak(loaded));
        Ok(OpKind(leak(info)))
    }

    fn check(&self) -> Result<(), String> {
        let count =
            |test: fn(&Table) -> bool| self.fields.iter().filter(|it| test(&it.table)).count();
        let values = count(|it| matches!(it, Table::Operand(_) | Table::Result(_)));
        let properties = count(|it| matches!(it, Table::Property(_)));
        let regions = count(|it| matches!(it, Table::Region(..)));
        let has = |marker| self.traits.contains(&marker);

        let problem = if values > MAX_FIELDS || properties > MAX_FIELDS {
            format!("may declare at most {MAX_FIELDS} operands and results, and as many attributes")
        } else if self.format.is_some() && self.fields.len() > MAX_FIELDS_IN_FORMAT {
            format!("may have at most {MAX_FIELDS_IN_FORMAT} fields, since it has a format")
        } else if self.format.is_some() && !self.infers_types {
            "infers no types, so it can have no format".to_owned()
        } else if has(Trait::SymbolTable) && regions != 1 {
            "needs exactly one region to be a SymbolTable".to_owned()
        } else if has(Trait::ConstantLike) && (properties == 0 || !self.has_only_one_result()) {
            "needs a property, one result and no operand to be ConstantLike".to_owned()
        } else {
            return Ok(());
        };
        Err(problem)
    }

    fn has_only_one_result(&self) -> bool {
        let mut values = self.fields.iter().filter_map(|field| match &field.table {
            Table::Result(result) => Some(result.arity == Arity::One),
            Table::Operand(_) => Some(false),
            _ => None,
        });
        values.next() == Some(true) && values.next().is_none()
    }

    /// Adds the rules for types, and the format, which rests on those.
    fn add_inference(&self, info: &mut OpInfo) -> Result<(), String> {
        let mut outline = outline(&self.fields);
        outline.rules = outline.rules_of_traits(|name| info.declared.contains(&name));
        info.rules = format::type_rules(&outline.rules, &outline);
        info.inferred = format::type_rules(&self.inferred_results(&outline), &outline);
        let names = self.fields.iter().map(|it| (it.name, it.name, ""));
        info.field_docs = names.collect::<Vec<_>>().leak();

        if let Some(text) = self.format {
            let table = self.compile_format(text, &outline);
            let table = table.map_err(|problem| format!("has a wrong format: {problem}"))?;
            info.syntax = SyntaxInfo::Format(leak(table));
            info.format = text;
        }
        Ok(())
    }

    /// The rules for the results whose types a builder is not given.
    fn inferred_results(&self, outline: &Outline) -> Vec<TypeRule> {
        let results = outline.of(Role::Output);
        if results.clone().filter(|it| it.is_omissible).count() > 1 {
            return Vec::new();
        }
        let rule_for = |position: usize| {
            let is_exact =
                outline.can_be_exact(position) && is_exact(&self.fields[position].constraint());
            let exact = is_exact.then_some(TypeRule::exact(position));
            outline.rule_for_builder(position).or(exact)
        };
        results.filter_map(|it| rule_for(it.position)).collect()
    }

    fn compile_format(&self, text: &str, outline: &Outline) -> Result<Format, String> {
        let compiled = laminir_format::compile(outline, text).map_err(|error| error.message)?;
        for step in compiled.steps.iter().filter(|step| step.source.is_none()) {
            let field = &self.fields[step.target];
            if !is_exact(&field.constraint()) {
                let name = field.name;
                return Err(format!(
                    "the format needs `type(${name})`: nothing else says what that type is"
                ));
            }
        }
        Ok(Format {
            elements: format::elements(compiled.elements)?,
            steps: format::type_rules(&compiled.steps, outline),
            shown: compiled.shown,
            has_prop_dict: compiled.has_prop_dict,
        })
    }
}

fn add_fields(fields: Vec<Field>, info: &mut OpInfo, loaded: &mut LoadedOp) {
    let mut operands = Vec::new();
    let mut results = Vec::new();
    let mut properties = Vec::new();
    let mut regions = Vec::new();
    let mut successors = Vec::new();
    for field in fields {
        match field.table {
            Table::Operand(table) => operands.push(table),
            Table::Result(table) => results.push(table),
            Table::Property(table) => properties.push(table),
            Table::Region(table, constraint) => {
                regions.push(table);
                loaded.regions.push(constraint);
            }
            Table::Successor(arity) => successors.push((field.name, arity)),
        }
    }

    info.operand_segments = segment_slot(&operands, "operandSegmentSizes", &mut properties);
    info.result_segments = segment_slot(&results, "resultSegmentSizes", &mut properties);
    info.operands = operands.leak();
    info.results = results.leak();
    info.properties = properties.leak();
    info.regions = regions.leak();
    info.successors = successors.leak();
}

/// The property `name`, which holds the length of each of `fields`, if those could be in doubt.
fn segment_slot(
    fields: &[ValueField],
    name: &'static str,
    properties: &mut Vec<PropertyField>,
) -> Option<u8> {
    if fields.iter().filter(|it| it.arity != Arity::One).count() < 2 {
        return None;
    }
    let declared = properties.iter().position(|it| it.name == name);
    let slot = declared.unwrap_or_else(|| {
        properties.push(PropertyField::new::<[i32]>(name, Presence::Required));
        properties.len() - 1
    });
    Some(slot as u8)
}
