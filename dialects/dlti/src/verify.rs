//! The checks of `dlti.*` attributes on the ops of other dialects.

use laminir::prelude::*;
use laminir::{AttributePlace, VerifyAttributes};

use crate::{DltiDialect, Entry, Map, Spec, SystemSpec};

impl VerifyAttributes for DltiDialect {
    fn verify(&self, name: &str, value: Attribute, place: AttributePlace, v: &Verifier) -> Result {
        ensure!(
            v,
            place == AttributePlace::Op,
            "cannot have '{name}' on an argument or result"
        );
        let is_namesake = match name {
            "dlti.dl_spec" => value.get::<Spec>().is_some(),
            "dlti.map" => value.get::<Map>().is_some(),
            "dlti.target_system_spec" => value.get::<SystemSpec>().is_some(),
            _ => return Err(v.error(format_args!("has '{name}', which 'dlti' does not define"))),
        };
        ensure!(
            v,
            is_namesake,
            "needs '{name}' to be a #{name}, not {value}"
        );

        let Some(spec) = value.get::<Spec>() else {
            return Ok(());
        };
        let specs = v
            .attributes(v.op())
            .iter()
            .filter_map(|(_, it)| it.get::<Spec>());
        ensure!(v, specs.count() == 1, "has more than one data layout");
        for entry in &spec.entries {
            if let Err(wanted) = check_entry(entry) {
                let Entry { key, value } = entry;
                return Err(v.error(format_args!(
                    "needs {wanted} for {key} in its data layout, not {value}"
                )));
            }
        }
        Ok(())
    }
}

/// The error says what the value must be.
fn check_entry(&Entry { key, value }: &Entry) -> Result<(), &'static str> {
    let (fits, wanted) = match key.as_type() {
        Some(Type::INDEX) => {
            let widths = 1..=i64::from(Int::MAX_WIDTH);
            let width = value.as_int().and(value.as_i64());
            (
                width.is_some_and(|width| widths.contains(&width)),
                "a number of bits",
            )
        }
        Some(ty) if ty.is_integer() || ty.is_float() => (
            are_alignments(value),
            "a vector of i64 with an alignment in bits and perhaps a preferred one that is no less",
        ),
        None if key.as_str() == Some("dlti.endianness") => (
            matches!(value.as_str(), Some("big" | "little")),
            r#""big" or "little""#,
        ),
        _ => return Ok(()),
    };
    if fits { Ok(()) } else { Err(wanted) }
}

fn are_alignments(value: Attribute) -> bool {
    let Some(dense) = value.as_dense() else {
        return false;
    };
    if dense.ty().element() != Type::I64 || !matches!(dense.ty().element_count(), Some(1 | 2)) {
        return false;
    }
    let bits: Vec<i64> = (0..dense.len())
        .filter_map(|at| dense.element(at)?.as_i64())
        .collect();
    bits.is_sorted() && bits[0] >= 0
}
