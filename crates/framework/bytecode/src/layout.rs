//! The order and the form in which the properties of a registered op are stored.
//!
//! A file does not name them, so this must agree with the code that MLIR generates for the same op:
//! attributes by name, then native properties as declared, then the sizes of segments.

use laminir::__private::{Presence, Stored};
use laminir::{Context, OpKind};

use crate::format::since;

/// Says that one member of a family always has the property of this name, although its field is
/// optional. It is [provided](laminir::ContextBuilder::provide) where MLIR declares the op that way.
pub struct RequiredProperty(pub OpKind, pub &'static str);

#[derive(Clone, Copy)]
pub enum Form {
    Attribute,
    OptionalAttribute,
    Number,
    Flag,
    /// The lengths of this many fields.
    Sizes(usize),
}

/// Each slot of `kind` with its form, in the order of the file.
pub fn layout(kind: OpKind, version: u64, context: &Context) -> Vec<(usize, Form)> {
    let info = kind.0;
    let mut attributes = Vec::new();
    let mut natives = Vec::new();
    for (slot, field) in info.properties.iter().enumerate() {
        let mut exceptions = context.provided::<RequiredProperty>();
        let is_required = matches!(field.presence, Presence::Required)
            || exceptions.any(|it| it.0 == kind && it.1 == field.name);
        match field.stored.map(|stored| stored.0) {
            _ if info.is_segment_slot(slot) => {}
            Some(Stored::Number) => natives.push((slot, Form::Number)),
            Some(Stored::Flag) => natives.push((slot, Form::Flag)),
            None if !is_required => attributes.push((field.name, slot, Form::OptionalAttribute)),
            None | Some(Stored::Required) => attributes.push((field.name, slot, Form::Attribute)),
        }
    }

    // As attributes, the sizes are sorted by the names that they had then.
    for (slot, fields, old_name) in [
        (info.operand_segments, info.operands, OLD_OPERAND_SIZES),
        (info.result_segments, info.results, OLD_RESULT_SIZES),
    ] {
        match slot.map(usize::from) {
            Some(slot) if version >= since::NATIVE_SEGMENT_SIZES => {
                natives.push((slot, Form::Sizes(fields.len())));
            }
            Some(slot) => attributes.push((old_name, slot, Form::Attribute)),
            None => {}
        }
    }

    attributes.sort_by_key(|&(name, ..)| name);
    let attributes = attributes.into_iter().map(|(_, slot, form)| (slot, form));
    attributes.chain(natives).collect()
}

/// What MLIR called the sizes of segments before its release 17.
pub const OLD_OPERAND_SIZES: &str = "operand_segment_sizes";
pub const OLD_RESULT_SIZES: &str = "result_segment_sizes";
