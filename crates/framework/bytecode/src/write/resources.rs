//! The two sections of resources.

use laminir::__private::storage::{ExternalResources, ExternalValue};
use laminir::Ident;

use super::bytes::{Rope, put_count, put_number};
use super::tables::Tables;
use crate::format::resource;

/// A larger alignment would fill the file with padding.
const MAX_ALIGNMENT: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct Sections {
    pub sizes: Vec<u8>,
    pub data: Rope,
    /// The largest of any blob.
    pub alignment: u32,
}

/// With `elides_blobs`, a dialect's blobs are only declared, and external ones are left out.
pub(super) fn encode(
    tables: &mut Tables,
    external: &ExternalResources,
    elides_blobs: bool,
) -> Sections {
    let mut sections = Sections {
        alignment: 1,
        ..Sections::default()
    };

    put_count(&mut sections.sizes, external.groups.len());
    for (group, entries) in &external.groups {
        let is_kept = |value: &_| !(elides_blobs && matches!(value, &ExternalValue::Blob(..)));
        let kept: Vec<_> = entries.iter().filter(|entry| is_kept(&entry.1)).collect();
        put_count(
            &mut sections.sizes,
            tables.string(group.as_str().as_bytes()),
        );
        put_count(&mut sections.sizes, kept.len());
        for (key, value) in kept {
            sections.add(tables, *key, Some(value));
        }
    }

    // First come those that have a number already, and then those that only a text names.
    let mut used = tables.fragments.resources().to_vec();
    used.sort_by_key(|(_, resource)| {
        let number = tables.resource_numbers.get(resource).copied();
        (number.unwrap_or(usize::MAX), resource.dialect().as_str())
    });
    for group in used.chunk_by(|a, b| a.1.dialect() == b.1.dialect()) {
        let dialect = tables.dialect(group[0].1.dialect().as_str());
        put_count(&mut sections.sizes, dialect);
        put_count(&mut sections.sizes, group.len());
        for (name, resource) in group {
            let blob = resource.blob().filter(|_| !elides_blobs);
            let value = blob.map(|(alignment, it)| ExternalValue::Blob(alignment, it.clone()));
            sections.add(tables, *name, value.as_ref());
        }
    }
    sections
}

impl Sections {
    fn add(&mut self, tables: &mut Tables, name: Ident, value: Option<&ExternalValue>) {
        let start = self.data.len();
        let kind = match value {
            None => resource::BLOB,
            Some(&ExternalValue::Bool(flag)) => {
                self.data.bytes.push(flag.into());
                resource::BOOL
            }
            Some(ExternalValue::String(bytes)) => {
                put_count(&mut self.data.bytes, tables.string(bytes));
                resource::STRING
            }
            Some(&ExternalValue::Blob(alignment, _)) if alignment > MAX_ALIGNMENT => {
                return tables.fail(format!(
                    "the resource '{name}' is aligned to more than the limit of {MAX_ALIGNMENT} bytes"
                ));
            }
            Some(ExternalValue::Blob(alignment, bytes)) => {
                let alignment = (*alignment).max(1);
                self.alignment = self.alignment.max(alignment);
                put_number(&mut self.data.bytes, alignment.into());
                put_count(&mut self.data.bytes, bytes.len());
                self.data.pad_to(alignment);
                self.data.put_blob(bytes);
                resource::BLOB
            }
        };
        put_count(&mut self.sizes, tables.string(name.as_str().as_bytes()));
        put_count(&mut self.sizes, self.data.len() - start);
        self.sizes.push(kind);
    }
}
