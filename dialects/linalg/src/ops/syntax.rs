//! The parts of syntax that structured ops share.

use laminir::prelude::*;

/// `{attributes} ins(values : types) outs(values : types)`, where each part is optional.
pub struct Operands {
    pub attributes: Vec<NamedAttribute>,
    pub inputs: Vec<Value>,
    pub inits: Vec<Value>,
}

impl Operands {
    pub fn parse(p: &mut OpParser) -> Result<Self> {
        let mut attributes = Vec::new();
        if p.eat("<") {
            attributes = p.dictionary()?;
            p.expect(">")?;
        }
        attributes.extend(p.attributes()?);
        Ok(Self {
            attributes,
            inputs: parse_group(p, "ins")?,
            inits: parse_group(p, "outs")?,
        })
    }

    /// The types of the results, where the syntax does not show them.
    pub fn result_types(&self, body: &Body) -> Vec<Type> {
        let mut types = body.types_of(&self.inits);
        types.retain(|ty| ty.is_tensor());
        types
    }
}

fn parse_group(p: &mut OpParser, keyword: &str) -> Result<Vec<Value>> {
    if !p.eat(keyword) {
        return Ok(Vec::new());
    }
    p.expect("(")?;
    let values = p.values()?;
    p.expect(":")?;
    let types = p.types()?;
    p.expect(")")?;
    p.resolve_all(&values, &types)
}

pub fn print_operands(p: &mut OpPrinter, inputs: &[Value], inits: &[Value]) {
    for (keyword, values) in [(" ins(", inputs), (" outs(", inits)] {
        if !values.is_empty() {
            p.text(keyword);
            p.values(values);
            p.text(" : ");
            p.types_of(values);
            p.text(")");
        }
    }
}

/// Writes ` -> types`, if `op` has results.
pub fn print_results(p: &mut OpPrinter, op: Op) {
    let body = p.body();
    p.optional_arrow_types(&body.types_of(body.results(op)));
}

/// Writes the attributes and properties of `op` after `prefix`, but for `hidden` and the sizes of
/// segments.
pub fn print_attributes(p: &mut OpPrinter, prefix: &str, op: Op, hidden: &[&str]) {
    let all = p
        .body()
        .named_attributes(op)
        .map(|(name, value)| (name.as_str(), value));
    let mut entries: Vec<_> = all
        .filter(|(name, _)| !hidden.contains(name) && *name != "operandSegmentSizes")
        .collect();
    entries.sort_by_key(|&(name, _)| name);
    if !entries.is_empty() {
        p.text(prefix);
        p.dictionary(entries);
    }
}

/// Takes `name = [1, 2]`.
pub fn parse_numbers(p: &mut OpParser, name: &str) -> Result<Vec<i64>> {
    p.expect(name)?;
    p.expect("=")?;
    p.list("[", "]", |p| p.integer())
}

/// Writes ` name = [1, 2] `, with the space at the end that MLIR has.
pub fn print_numbers(p: &mut OpPrinter, name: &str, numbers: &[i64]) {
    write!(p, " {name} = ");
    p.list("[", "] ", numbers, |p, &number| p.integer(number));
}

/// Takes `indexing_maps = [...]` if it comes next.
pub fn parse_maps(p: &mut OpParser) -> Result<Option<Attribute>> {
    if !p.eat("indexing_maps") {
        return Ok(None);
    }
    p.expect("=")?;
    p.attribute().map(Some)
}

/// Writes ` indexing_maps = [...]`, unless `op` has the `usual` ones.
pub fn print_maps(p: &mut OpPrinter, op: Op, usual: Option<&[AffineMap]>) {
    let maps = p.body().attribute(op, "indexing_maps");
    if let Some(maps) = maps.filter(|&maps| Some(maps) != usual.map(maps_attribute)) {
        p.text(" indexing_maps = ");
        p.attribute(maps);
    }
}

pub fn maps_attribute(maps: &[AffineMap]) -> Attribute {
    Vec::<AffineMap>::encode(maps.iter().collect())
}
