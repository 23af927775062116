//! The `{-# ... #-}` of a file: the data of resources, and what other tools left
//! there.

use std::io;

use super::print_dense::stream_hex;
use crate::ir::{ExternalResources, ExternalValue};
use crate::text::holes::Form;
use crate::{
    Attribute, Blob, HasResources, Ident, Parser, Printer, Resource, Result, did_you_mean,
};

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
            let group = parser.name()?;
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
    fn blob(&mut self) -> Result<(u32, Blob)> {
        let start = self.at;
        let bytes = Blob::from(self.hex_string()?);
        let alignment = bytes.first_chunk().map(|&first| u32::from_le_bytes(first));
        let Some(alignment) = alignment.filter(|alignment| alignment.count_ones() <= 1) else {
            return Err(self.error_at(
                start,
                "a resource starts with its alignment: a power of two, in four bytes",
            ));
        };
        Ok((alignment, bytes.slice(4..bytes.len())))
    }
}

impl Printer<'_> {
    /// Writes the name of the resource that `holder` refers to.
    pub(crate) fn resource(&mut self, holder: Attribute) {
        self.entity(holder.into(), Form::ResourceName);
    }
}

type Group = (Ident, Vec<(Ident, ExternalValue)>);

/// Writes a blank line and `{-# ... #-}`, unless the file has no resource. Those whose text is longer
/// than `longest` are left out.
pub(super) fn write_file_metadata(
    used: &[(Ident, Resource)],
    external: &ExternalResources,
    longest: Option<usize>,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let mut of_dialects = ExternalResources::default();
    for (name, resource) in used {
        if let Some((alignment, bytes)) = resource.blob() {
            let value = ExternalValue::Blob(alignment, bytes.clone());
            of_dialects.add(resource.dialect(), *name, value);
        }
    }
    of_dialects.groups.sort_by_key(|group| group.0.as_str());
    if of_dialects.groups.is_empty() && external.groups.is_empty() {
        return Ok(());
    }

    out.write_all(b"\n{-#\n")?;
    let mut separator = "";
    for (section, mut groups) in [
        ("dialect_resources", of_dialects.groups),
        ("external_resources", external.groups.clone()),
    ] {
        for (_, entries) in &mut groups {
            entries.retain(|(_, value)| longest.is_none_or(|most| text_length(value) <= most));
        }
        groups.retain(|(_, entries)| !entries.is_empty());
        if !groups.is_empty() {
            write!(out, "{separator}  {section}: {{")?;
            write_groups(&groups, out)?;
            out.write_all(b"\n  }")?;
            separator = ",\n";
        }
    }
    out.write_all(b"\n#-}\n")
}

fn write_groups(groups: &[Group], out: &mut dyn io::Write) -> io::Result<()> {
    let comma = |index| if index == 0 { "" } else { "," };
    for (index, (group, entries)) in groups.iter().enumerate() {
        let group = Printer::standalone(|printer| printer.name(group.as_str()));
        write!(out, "{}\n    {group}: {{", comma(index))?;
        for (index, (key, value)) in entries.iter().enumerate() {
            let key = Printer::standalone(|printer| printer.name(key.as_str()));
            write!(out, "{}\n      {key}: ", comma(index))?;
            match value {
                ExternalValue::Bool(value) => write!(out, "{value}"),
                ExternalValue::String(bytes) => write!(out, "{}", quoted(bytes)),
                ExternalValue::Blob(alignment, bytes) => {
                    stream_hex(&alignment.to_le_bytes(), bytes, out)
                }
            }?;
        }
        out.write_all(b"\n    }")?;
    }
    Ok(())
}

fn quoted(bytes: &[u8]) -> String {
    Printer::standalone(|printer| printer.string(bytes))
}

fn text_length(value: &ExternalValue) -> usize {
    match value {
        ExternalValue::Bool(value) => value.to_string().len(),
        ExternalValue::String(bytes) => quoted(bytes).len(),
        ExternalValue::Blob(_, bytes) => "\"0x01000000\"".len() + 2 * bytes.len(),
    }
}
