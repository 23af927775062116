//! Dialects as IRDL. A constraint that IRDL cannot state is widened, so that it refuses only what
//! is wrong.

use laminir_core::__private::{
    Arity, DialectInfo, EntityInfo, OpInfo, Presence, PropertyField, TypeSource, ValueField,
};
use laminir_core::{Attribute, Outline};

/// The properties that were declared, without those that hold the lengths of lists.
pub fn own_properties(info: &OpInfo) -> impl Iterator<Item = &PropertyField> {
    let is_own =
        |slot: &usize| ![info.operand_segments, info.result_segments].contains(&Some(*slot as u8));
    (0..info.properties.len())
        .filter(is_own)
        .map(|slot| &info.properties[slot])
}

pub fn export(dialects: &[&DialectInfo]) -> String {
    let mut text = String::new();
    for dialect in dialects {
        text += &format!("irdl.dialect @{} {{\n", dialect.name);
        let definition = || Definition {
            dialects,
            lines: Vec::new(),
            count: 0,
        };
        text.extend(
            dialect
                .types
                .iter()
                .map(|info| definition().entity("type", info())),
        );
        text.extend(
            dialect
                .attributes
                .iter()
                .map(|info| definition().entity("attribute", info())),
        );
        text.extend(
            dialect
                .ops
                .iter()
                .map(|kind| match obstacle(dialect, kind().name()) {
                    None => definition().op(kind().0),
                    Some(reason) => format!("  // {} is left out: {reason}.\n", kind()),
                }),
        );
        text += "}\n";
    }
    text
}

/// Why IRDL cannot declare the op `name`.
fn obstacle(dialect: &DialectInfo, name: &str) -> Option<&'static str> {
    let mut others = dialect
        .types
        .iter()
        .map(|it| it().name)
        .chain(dialect.attributes.iter().map(|it| it().name));
    if short(name)
        .contains(|it: char| !it.is_ascii_lowercase() && !it.is_ascii_digit() && it != '_')
    {
        return Some("a name in IRDL has only lower-case letters, digits and underscores");
    }
    others
        .any(|other| other == name)
        .then_some("in IRDL it cannot share its name with a type or attribute")
}

struct Definition<'a> {
    dialects: &'a [&'a DialectInfo],
    lines: Vec<String>,
    count: usize,
}

fn short(name: &str) -> &str {
    name.split_once('.').map_or(name, |parts| parts.1)
}

impl Definition<'_> {
    /// Each constraint is also a variable: all that it is used for must be equal.
    fn constraint(&mut self, text: &str) -> String {
        let name = format!("%{}", self.count);
        self.count += 1;
        self.lines.push(format!("{name} = irdl.{text}"));
        name
    }

    fn list(&mut self, [open, close]: [&str; 2], items: Vec<String>) {
        if !items.is_empty() {
            self.lines
                .push(format!("irdl.{open}{}{close}", items.join(", ")));
        }
    }

    fn finish(self, sort: &str, name: &str) -> String {
        let lines: String = self
            .lines
            .iter()
            .map(|line| format!("    {line}\n"))
            .collect();
        let lines = if lines.is_empty() {
            lines
        } else {
            format!(" {{\n{lines}  }}")
        };
        format!("  irdl.{sort} @{}{lines}\n", short(name))
    }

    fn entity<T>(mut self, sort: &str, info: &EntityInfo<T>) -> String {
        let parameters = info.parameters.iter().map(|(name, ty)| {
            let is_integer = ty
                .strip_prefix(['i', 'u'])
                .is_some_and(|rest| rest == "size" || rest.parse::<u8>().is_ok());
            format!(
                "{name}: {}",
                self.constraint(if is_integer {
                    "base \"#builtin.integer\""
                } else {
                    "any"
                })
            )
        });
        let parameters = parameters.collect();
        self.list(["parameters(", ")"], parameters);
        self.finish(sort, info.name)
    }

    /// `None` if MLIR would not know it.
    fn base(&self, name: &str) -> Option<String> {
        let (dialect, rest) = name.split_once('.')?;
        if dialect == "builtin" {
            return Some(format!("base \"!{name}\""));
        }
        self.dialects
            .iter()
            .any(|known| known.name == dialect)
            .then(|| format!("base @{dialect}::@{rest}"))
    }

    fn value(&mut self, field: &ValueField) -> String {
        let part = |part: &Outline| match *part {
            Outline::Is(ty) => Some(format!("is {ty}")).filter(|text| !text.contains(['!', '#'])),
            Outline::Named(name) => self.base(name),
            _ => None,
        };
        match (field.outline)()
            .and_then(|parts| parts.iter().map(part).collect::<Option<Vec<_>>>())
            .as_deref()
        {
            None => self.constraint("any"),
            Some([only]) => self.constraint(only),
            Some(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.constraint(part)).collect();
                self.constraint(&format!("any_of({})", parts.join(", ")))
            }
        }
    }

    fn property(&mut self, field: &PropertyField) -> String {
        // A dialect's attribute describes itself by its name.
        let words = (field.describe)();
        let mut attributes = self
            .dialects
            .iter()
            .flat_map(|dialect| dialect.attributes)
            .map(|info| info().name);
        let defined = attributes
            .find(|name| words.strip_prefix("a #") == Some(name))
            .and_then(|name| self.base(name));
        format!(
            "{} = {}",
            Attribute::string(field.name),
            self.constraint(defined.as_deref().unwrap_or("any"))
        )
    }

    fn op(mut self, info: &OpInfo) -> String {
        let fields: Vec<&ValueField> = info.operands.iter().chain(info.results).collect();
        // Fields that must have one type are in one group, which shares a variable.
        let mut groups: Vec<usize> = (0..fields.len()).collect();
        for rule in info.rules.iter().filter(|rule| rule.transform.is_none()) {
            if let TypeSource::Field(source) = rule.source {
                let old = groups[usize::from(rule.target)];
                let new = groups[usize::from(source)];
                groups
                    .iter_mut()
                    .filter(|group| **group == old)
                    .for_each(|group| *group = new);
            }
        }
        let mut variables = vec![None; fields.len()];
        let mut items: Vec<String> = Vec::new();
        for (field, &group) in fields.iter().zip(&groups) {
            let variable = variables[group].get_or_insert_with(|| self.value(fields[group]));
            let arity = match field.arity {
                Arity::One => "",
                Arity::Optional => "optional ",
                Arity::Many => "variadic ",
            };
            items.push(format!("{}: {arity}{variable}", field.name));
        }
        let results = items.split_off(info.operands.len());
        let required =
            own_properties(info).filter(|field| matches!(field.presence, Presence::Required));
        let attributes = required.map(|field| self.property(field)).collect();
        let regions = info
            .regions
            .iter()
            .map(|field| format!("{}: {}", field.name, self.constraint("region")))
            .collect();
        self.list(["operands(", ")"], items);
        self.list(["results(", ")"], results);
        self.list(["attributes {", "}"], attributes);
        self.list(["regions(", ")"], regions);
        self.finish("operation", info.name)
    }
}
