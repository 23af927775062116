//! Operand bundles: tagged values that a call carries beside its arguments, as in
//! `["deopt"(%a, %b : i32, i64)]`.

use laminir::prelude::*;

use super::switch::{split, verify_runs};

/// The bundles of one op, as it stores them.
#[derive(Default)]
pub(crate) struct Bundles {
    pub operands: Vec<Value>,
    pub sizes: Vec<i32>,
    pub tags: Vec<Attribute>,
}

impl Bundles {
    /// The properties that their text shows.
    pub const SHOWN: [&str; 2] = ["op_bundle_sizes", "op_bundle_tags"];

    /// Takes bundles, if any come next.
    pub fn parse(p: &mut OpParser) -> Result<Self> {
        let mut bundles = Self::default();
        if !p.is_at("[") {
            return Ok(bundles);
        }
        p.list("[", "]", |p| {
            bundles.tags.push(Attribute::string(p.bytes()?));
            p.expect("(")?;
            let values = p.values()?;
            if !values.is_empty() {
                p.expect(":")?;
                let types = p.types()?;
                bundles.operands.extend(p.resolve_all(&values, &types)?);
            }
            bundles.sizes.push(values.len() as i32);
            p.expect(")")
        })?;
        Ok(bundles)
    }

    /// The two properties, by name.
    pub fn properties(&self) -> Vec<NamedAttribute> {
        let mut properties = vec![(Self::SHOWN[0].into(), <[i32]>::encode(&self.sizes))];
        if !self.tags.is_empty() {
            properties.push((Self::SHOWN[1].into(), <[Attribute]>::encode(&self.tags)));
        }
        properties
    }

    pub fn print(p: &mut OpPrinter, operands: &[Value], sizes: &[i32], tags: Option<&[Attribute]>) {
        let Some(tags @ [_, ..]) = tags else {
            return;
        };
        p.list(
            " [",
            "]",
            tags.iter().zip(split(operands, sizes)),
            |p, (&tag, values)| {
                p.attribute(tag);
                p.value_list("(", "", values);
                if !values.is_empty() {
                    p.text(" : ");
                    p.types_of(values);
                }
                p.text(")");
            },
        );
    }
}

pub(crate) fn verify_bundles(
    operands: &[Value],
    sizes: &[i32],
    tags: Option<&[Attribute]>,
    v: &Verifier,
) -> Result {
    let tags = tags.unwrap_or_default();
    let is_tagged = tags.len() == sizes.len() && tags.iter().all(|tag| tag.as_bytes().is_some());
    ensure!(
        v,
        is_tagged,
        "needs a string as the tag of each of its {} bundles",
        sizes.len()
    );
    verify_runs(operands, sizes, sizes.len(), v)
}
