//! What other tools left in a file, which its outermost body keeps.

use foldhash::HashMap;

use super::Body;
use crate::{Blob, Ident};

/// The `external_resources` of a file. They mean nothing here, and are written back as they were
/// read.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct ExternalResources {
    /// In order of first appearance.
    pub groups: Vec<(Ident, Vec<(Ident, ExternalValue)>)>,
    positions: HashMap<Ident, usize>,
}

#[derive(Clone)]
#[doc(hidden)]
pub enum ExternalValue {
    Bool(bool),
    String(Vec<u8>),
    /// The alignment, and the data.
    Blob(u32, Blob),
}

impl ExternalResources {
    pub fn add(&mut self, group: Ident, key: Ident, value: ExternalValue) {
        let position = *self.positions.entry(group).or_insert_with(|| {
            self.groups.push((group, Vec::new()));
            self.groups.len() - 1
        });
        self.groups[position].1.push((key, value));
    }
}

impl Body {
    /// The string or boolean that the file's `external_resources` hold under `group` and `key`.
    pub fn external_resource(&self, group: &str, key: &str) -> Option<String> {
        let (_, entries) = self
            .external_resources
            .groups
            .iter()
            .find(|found| found.0.as_str() == group)?;
        match &entries.iter().rfind(|found| found.0.as_str() == key)?.1 {
            ExternalValue::Bool(value) => Some(value.to_string()),
            ExternalValue::String(bytes) => String::from_utf8(bytes.clone()).ok(),
            ExternalValue::Blob(..) => None,
        }
    }

    /// Replaces a group of the file's `external_resources`. With no entries, the group is removed.
    pub fn set_external_resources(
        &mut self,
        group: &str,
        strings: &[(&str, &str)],
        flags: &[(&str, bool)],
    ) {
        let old = std::mem::take(&mut self.external_resources);
        let group = Ident::new(group);
        for (kept, entries) in old.groups.into_iter().filter(|found| found.0 != group) {
            for (key, value) in entries {
                self.external_resources.add(kept, key, value);
            }
        }

        for &(key, text) in strings {
            let value = ExternalValue::String(text.into());
            self.external_resources.add(group, key.into(), value);
        }
        for &(key, flag) in flags {
            let value = ExternalValue::Bool(flag);
            self.external_resources.add(group, key.into(), value);
        }
    }
}
