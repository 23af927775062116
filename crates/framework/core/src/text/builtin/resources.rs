//! The `{-# ... #-}` of a file: the data of resources, and what other tools left
//! there.

use crate::ir::{ExternalResources, ExternalValue};
use crate::text::holes::Form;
use crate::{Attribute, HasResources, Ident, Parser, Printer, Resource, Result, did_you_mean};

impl Parser<'_> {
    /// Takes the name of a resource of `dialect`.
    pub(crate) fn resource(&mut self, dialect: Ident) -> Result<Resource> {
        let name = self.name()?;
        Ok(self.definitions.resource(dialect, name))
    }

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
            let owner = parser
                .context
                .dialect_interface::<dyn HasResources>(group.as_str());
            if !is_external && owner.is_none() {
                return Err(parser.error_at(
                    start,
                    format_args!("'{group}' is no registered dialect that has resources"),
                ));
            }
            parser.expect(":")?;
            parser.list("{", "}", |parser| {
                let key = parser.name()?;
                parser.expect(":")?;
                if is_external {
                    parser.external_resource(group, key)
                } else {
                    parser.dialect_resource(group, key)
                }
            })
        })?;
        Ok(())
    }

    fn dialect_resource(&mut self, dialect: Ident, name: Ident) -> Result {
        let start = self.at;
        let (alignment, bytes) = self.blob()?;
        if !self
            .definitions
            .resource(dialect, name)
            .define(alignment, bytes)
        {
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
    /// Writes the name of the resource that `holder` refers to.
    pub(crate) fn resource(&mut self, holder: Attribute) {
        self.entity(holder.into(), Form::ResourceName);
    }

    /// Writes a blank line and `{-# ... #-}`, unless there is nothing to put in it.
    pub(super) fn file_metadata(
        &mut self,
        used: &[(Ident, Resource)],
        external: &ExternalResources,
    ) {
        let mut blobs: Vec<_> = used
            .iter()
            .filter_map(|(name, resource)| {
                Some((resource.dialect().as_str(), *name, resource.blob()?))
            })
            .collect();
        blobs.sort_by_key(|&(dialect, ..)| dialect);
        if blobs.is_empty() && external.groups.is_empty() {
            return;
        }

        self.text("\n{-#\n");
        if !blobs.is_empty() {
            self.text("  dialect_resources: {\n");
            for (index, group) in blobs.chunk_by(|a, b| a.0 == b.0).enumerate() {
                if index > 0 {
                    self.text(",\n");
                }
                let entries = group.iter().map(|&(_, name, blob)| (name, blob));
                self.resource_group(group[0].0, entries, |out, (alignment, bytes)| {
                    out.blob(alignment, bytes)
                });
            }
            let is_last = external.groups.is_empty();
            self.text(if is_last { "\n  }\n" } else { "\n  },\n" });
        }
        if !external.groups.is_empty() {
            self.external_resources(external);
        }
        self.text("#-}\n");
    }

    fn external_resources(&mut self, external: &ExternalResources) {
        self.text("  external_resources: {\n");
        for (index, (group, entries)) in external.groups.iter().enumerate() {
            if index > 0 {
                self.text(",\n");
            }
            let entries = entries.iter().map(|(key, value)| (*key, value));
            self.resource_group(group.as_str(), entries, |out, value| match value {
                ExternalValue::Bool(value) => write!(out, "{value}"),
                ExternalValue::String(bytes) => out.string(bytes),
                ExternalValue::Blob(alignment, bytes) => out.blob(*alignment, bytes),
            });
        }
        self.text("\n  }\n");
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
