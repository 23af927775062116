//! The lists of entries.

use std::collections::HashSet;

use laminir::LayoutSpec;
use laminir::prelude::*;

use crate::Entry;

/// The data layout of a module, as in `#dlti.dl_spec<index = 32, i64 = dense<64> : vector<2xi64>>`.
#[derive(Attribute)]
#[attr(
    name = "dlti.dl_spec",
    format = "`<` $entries `>`",
    implements(LayoutSpec)
)]
#[attr(verify = |spec| verify_keys(&spec.entries))]
pub struct Spec {
    /// The width of `index`, the alignments in bits of other types, and named facts.
    pub entries: Vec<Entry>,
}

impl LayoutSpec for Spec {
    fn entries(&self) -> Vec<(Attribute, Attribute)> {
        self.entries
            .iter()
            .map(|entry| (entry.key, entry.value))
            .collect()
    }
}

/// Any facts about a target.
#[derive(Attribute)]
#[attr(name = "dlti.map", format = "`<` $entries `>`")]
#[attr(verify = |map| verify_keys(&map.entries))]
pub struct Map {
    /// The facts.
    pub entries: Vec<Entry>,
}

/// The devices of a system.
#[derive(Attribute)]
#[attr(name = "dlti.target_system_spec", format = "`<` $entries `>`", verify = verify_system)]
pub struct SystemSpec {
    /// A `#dlti.target_device_spec` for the name of each device.
    pub entries: Vec<Entry>,
}

/// Facts about one device.
#[derive(Attribute)]
#[attr(name = "dlti.target_device_spec", format = "`<` $entries `>`")]
#[attr(verify = |device| verify_names(&device.entries))]
pub struct DeviceSpec {
    /// The facts, by name.
    pub entries: Vec<Entry>,
}

/// How the addresses of functions are aligned.
#[derive(Attribute)]
#[attr(name = "dlti.function_pointer_alignment")]
#[attr(format = "`<` $alignment `,` struct($function_dependent) `>`")]
pub struct FunctionPointerAlignment {
    /// In bits.
    pub alignment: u64,
    /// Whether an address is also a multiple of the function's own alignment.
    pub function_dependent: bool,
}

fn verify_keys(entries: &[Entry]) -> Result<(), String> {
    let mut seen = HashSet::new();
    match entries.iter().find(|entry| !seen.insert(entry.key)) {
        Some(repeated) => Err(format!("the key {} comes twice", repeated.key)),
        None => Ok(()),
    }
}

fn verify_names(entries: &[Entry]) -> Result<(), String> {
    match entries.iter().find(|entry| entry.key.as_str().is_none()) {
        Some(entry) => Err(format!("a key here is a string, not {}", entry.key)),
        None => verify_keys(entries),
    }
}

fn verify_system(system: &SystemSpec) -> Result<(), String> {
    let is_odd = |entry: &&Entry| entry.value.get::<DeviceSpec>().is_none();
    match system.entries.iter().find(is_odd) {
        Some(entry) => Err(format!(
            "the device {} needs a #dlti.target_device_spec",
            entry.key
        )),
        None => verify_names(&system.entries),
    }
}
