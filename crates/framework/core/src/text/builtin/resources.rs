//! The `{-# ... #-}` of a file: the data of `dense_resource` attributes, and what other tools left
//! there.

use foldhash::HashMap;

use crate::{Body, Ident, Parser, Printer, Resource, Result, did_you_mean};

/// The `external_resources` of a file. They mean nothing here, and are written back as they were
/// read.
#[derive(Clone, Default)]
pub(crate) struct ExternalResources {
    /// In order of first appearance.
    groups: Vec<(Ident, Vec<(Ident, ExternalValue)>)>,
    positions: HashMap<Ident, usize>,
}

#[derive(Clone)]
enum ExternalValue {
    Bool(bool),
    String(Vec<u8>),
    /// The alignment, and the data.
    Blob(u32, Vec<u8>),
}

impl ExternalResources {
    fn add(&mut self, group: Ident, key: Ident, value: ExternalValue) {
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
            entries
                .into_iter()
                .for_each(|(key, value)| self.external_resources.add(kept, key, value));
        }
        let strings = strings
            .iter()
            .map(|&(key, text)| (key, ExternalValue::String(text.into())));
        for (key, value) in strings.chain(
            flags
                .iter()
                .map(|&(key, flag)| (key, ExternalValue::Bool(flag))),
        ) {
            self.external_resources.add(group, key.into(), value);
        }
    }
}

impl Parser<'_> {
    /// Takes what follows `{-#`.
    pub(super) fn file_metadata(&mut self) -> Result {
        if !self.is_at("#-}") {
            self.separated(Self::metadata_section)?;
        }
        self.expect("#-}")
    }

    fn metadata_section(&mut self) -> Result {
        const SECTIONS: [&str; 2] = ["dialect_resources", "external_resources"];
        let start = self.at;
        let section = self.keyword()?;
        if !SECTIONS.contains(&section) {
            let hint = did_you_mean(section, SECTIONS);
            return Err(self.error_at(
                start,
                format_args!("a file's metadata has no section '{section}'{hint}"),
            ));
        }
        let is_external = section == "external_resources";
        self.expect(":")?;
        self.list("{", "}", |parser| {
            let start = parser.at;
            let group = Ident::new(parser.keyword()?);
            if !is_external && group.as_str() != "builtin" {
                return Err(parser.error_at(
                    start,
                    format_args!("only 'builtin' has resources, not '{group}'"),
                ));
            }
            parser.expect(":")?;
            parser.list("{", "}", |parser| {
                let key = parser.name()?;
                parser.expect(":")?;
                if is_external {
                    parser.external_resource(group, key)
                } else {
                    parser.builtin_resource(key)
                }
            })
        })?;
        Ok(())
    }

    fn builtin_resource(&mut self, name: Ident) -> Result {
        let start = self.at;
        let (alignment, bytes) = self.blob()?;
        if !self.definitions.resource(name).define(alignment, bytes) {
            return Err(self.error_at(
                start,
                format_args!("the resource '{name}' already has other data"),
            ));
        }
        Ok(())
    }

    fn external_resource(&mut self, group: Ident, key: Ident) -> Result {
        let value = if self.is_at_bool() {
            ExternalValue::Bool(self.keyword()? == "true")
        } else if self.text[self.at..].starts_with("\"0x") {
            let (alignment, bytes) = self.blob()?;
            ExternalValue::Blob(alignment, bytes)
        } else {
            ExternalValue::String(self.bytes()?.into())
        };
        self.definitions
            .to_mut()
            .external_resources
            .add(group, key, value);
        Ok(())
    }

    /// Takes a hexadecimal string of four bytes of alignment and then data.
    fn blob(&mut self) -> Result<(u32, Vec<u8>)> {
        let start = self.at;
        let mut bytes = self.hex_string()?;
        let alignment = bytes.first_chunk().map(|&first| u32::from_le_bytes(first));
        let Some(alignment) = alignment.filter(|alignment| alignment.count_ones() <= 1) else {
            return Err(self.error_at(
                start,
                "a resource starts with its alignment: a power of two, in four bytes",
            ));
        };
        bytes.drain(..4);
        Ok((alignment, bytes))
    }
}

impl Printer<'_> {
    /// Writes a blank line and `{-# ... #-}`, unless there is nothing to put in it.
    pub(super) fn file_metadata(
        &mut self,
        used: &[(Ident, Resource)],
        external: &ExternalResources,
    ) {
        let blobs: Vec<_> = used
            .iter()
            .filter_map(|(name, resource)| Some((*name, resource.blob()?)))
            .collect();
        if blobs.is_empty() && external.groups.is_empty() {
            return;
        }
        self.text("\n{-#\n");
        if !blobs.is_empty() {
            self.text("  dialect_resources: {\n");
            self.resource_group(
                "builtin",
                blobs.iter().copied(),
                |out, (alignment, bytes)| out.blob(alignment, bytes),
            );
            self.text(if external.groups.is_empty() {
                "\n  }\n"
            } else {
                "\n  },\n"
            });
        }
        for (index, (group, entries)) in external.groups.iter().enumerate() {
            self.text(if index == 0 {
                "  external_resources: {\n"
            } else {
                ",\n"
            });
            let entries = entries.iter().map(|(key, value)| (*key, value));
            self.resource_group(group.as_str(), entries, |out, value| match value {
                ExternalValue::Bool(value) => write!(out, "{value}"),
                ExternalValue::String(bytes) => out.string(bytes),
                ExternalValue::Blob(alignment, bytes) => out.blob(*alignment, bytes),
            });
        }
        self.text(if external.groups.is_empty() {
            "#-}\n"
        } else {
            "\n  }\n#-}\n"
        });
    }

    fn resource_group<T>(
        &mut self,
        name: &str,
        entries: impl Iterator<Item = (Ident, T)>,
        print: fn(&mut Self, T),
    ) {
        write!(self, "    {name}: {{");
        for (index, (key, value)) in entries.enumerate() {
            self.text(if index == 0 { "\n      " } else { ",\n      " });
            self.name(key.as_str());
            self.text(": ");
            print(self, value);
        }
        self.text("\n    }");
    }

    fn blob(&mut self, alignment: u32, bytes: &[u8]) {
        self.hex_string(&[&alignment.to_le_bytes(), bytes]);
    }
}
