//! The `dlti` dialect: attributes that describe a target, and above all its data layout.

extern crate laminir_framework as laminir;

mod attributes;
mod entry;
mod verify;

pub use attributes::{DeviceSpec, FunctionPointerAlignment, Map, Spec, SystemSpec};
pub use entry::Entry;
use laminir::VerifyAttributes;
use laminir::prelude::*;

/// Data layout and target information.
#[derive(Dialect)]
#[dialect(name = "dlti", implements(VerifyAttributes))]
#[dialect(attributes(Entry, Spec, Map, SystemSpec, DeviceSpec, FunctionPointerAlignment))]
pub struct DltiDialect;
