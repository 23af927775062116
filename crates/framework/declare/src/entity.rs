//! The table of one type or attribute.

use std::sync::OnceLock;

use laminir_core::__private::{EntityInfo, LoadedFormat, Origin, ParameterField};
use laminir_core::{ConstraintTree, EntityBase, Sort};
use laminir_format::Element;

use crate::field::{Table, outline};
use crate::{Field, format, leak};

/// A format has one bit for each parameter.
const MAX_PARAMETERS: usize = 60;

/// What `#[derive(Type)]` or `#[derive(Attribute)]` is told.
#[non_exhaustive]
pub struct EntityDeclaration {
    /// Whether it is a type or an attribute.
    pub sort: Sort,
    /// As in `poly.poly`.
    pub name: &'static str,
    /// The text of its reference page.
    pub docs: &'static str,
    /// Properties that cannot be absent.
    pub parameters: Vec<Field>,
    /// Literals and parameters, from `<` to `>`. By default, all parameters with commas between them.
    pub format: Option<&'static str>,
}

impl EntityDeclaration {
    /// A type or attribute with no parameters yet.
    pub fn new(sort: Sort, name: &'static str) -> Self {
        Self {
            sort,
            name,
            docs: "",
            parameters: Vec::new(),
            format: None,
        }
    }

    /// The new base. The error follows its name.
    pub fn finish(self) -> Result<EntityBase, String> {
        if self.parameters.len() > MAX_PARAMETERS {
            return Err(format!("may have at most {MAX_PARAMETERS} parameters"));
        }
        let text = self.format.unwrap_or_else(|| self.default_format().leak());
        let elements = self.compile_format(text);
        let elements = elements.map_err(|problem| format!("has a wrong format: {problem}"))?;

        let constraints: Vec<_> = self.parameters.iter().map(Field::constraint).collect();
        let mut names = Vec::new();
        let mut parameters = Vec::new();
        for field in self.parameters {
            let Table::Property(table) = field.table else {
                return Err(format!("has '{}', which is no property", field.name));
            };
            parameters.push(table);
            names.push(ParameterField {
                name: field.name,
                rust_type: "",
                is_omissible: false,
                constraint: || ConstraintTree::Any,
            });
        }
        let format = LoadedFormat {
            elements: format::elements(elements)?,
            parameters,
        };
        Ok(EntityBase(leak(EntityInfo {
            sort: self.sort,
            name: self.name,
            docs: self.docs,
            format: text,
            parameters: names.leak(),
            cases: &[],
            interfaces: &[],
            origin: Origin::Loaded {
                constraints: OnceLock::from(constraints),
                format: Some(leak(format)),
            },
        })))
    }

    fn default_format(&self) -> String {
        if self.parameters.is_empty() {
            return String::new();
        }
        let parameters = self.parameters.iter().map(|it| format!("${}", it.name));
        format!("`<` {} `>`", parameters.collect::<Vec<_>>().join(" `,` "))
    }

    /// It is the format of an op that has only properties.
    fn compile_format(&self, text: &str) -> Result<Vec<Element>, String> {
        let as_op = format!("{text} attr-dict");
        let compiled = laminir_format::compile(&outline(&self.parameters), &as_op);
        let mut compiled = compiled.map_err(|error| error.message)?;
        compiled.elements.pop();

        let is_plain = |it: &Element| {
            matches!(
                it,
                Element::Token(..) | Element::Space | Element::Property(_)
            )
        };
        let is_token = |it: &Element, text| matches!(it, Element::Token(token, _) if token == text);
        let is_bracketed = match &compiled.elements[..] {
            [first, .., last] => is_token(first, "<") && is_token(last, ">"),
            rest => rest.is_empty(),
        };
        if !is_bracketed || !compiled.elements.iter().all(is_plain) {
            return Err("it must have only literals and parameters, from `<` to `>`".to_owned());
        }
        if compiled.shown.count_ones() as usize != self.parameters.len() {
            return Err("it must mention each parameter".to_owned());
        }
        Ok(compiled.elements)
    }
}
