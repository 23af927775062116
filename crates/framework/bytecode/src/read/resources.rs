//! The resources of dialects, and those that other tools have left.

use laminir::__private::storage::{ExternalResources, ExternalValue};
use laminir::{HasResources, Ident};

use super::cursor::{Cursor, Result};
use super::tables::File;
use crate::format::{resource, section};

/// Adds the resources of dialects to `file`, and returns the others.
pub(super) fn read(file: &mut File) -> Result<ExternalResources> {
    let mut external = ExternalResources::default();
    if !file.has_section(section::RESOURCES) && !file.has_section(section::RESOURCE_SIZES) {
        return Ok(external);
    }
    let mut sizes = file.section(section::RESOURCE_SIZES)?;
    let mut data = file.section(section::RESOURCES)?;

    for _ in 0..sizes.count()? {
        let group = file.name(&mut sizes)?;
        for _ in 0..sizes.count()? {
            if let (key, Some(value)) = entry(file, &mut sizes, &mut data)? {
                external.add(group, key, value);
            }
        }
    }

    while sizes.remaining() > 0 {
        let dialect = file.dialects[sizes.index(file.dialects.len(), "dialect")?].name;
        if (file.context.dialect_interface::<dyn HasResources>(dialect)).is_none() {
            return Err(sizes.error(format_args!(
                "'{dialect}' is no registered dialect that has resources"
            )));
        }
        for _ in 0..sizes.count()? {
            let start = sizes;
            let (name, value) = entry(file, &mut sizes, &mut data)?;
            let resource = file.fragments.resource(dialect.into(), name);
            let is_accepted = match value {
                Some(ExternalValue::Blob(alignment, bytes)) => resource.define(alignment, bytes),
                other => other.is_none(),
            };
            if !is_accepted {
                return Err(start.error(format_args!("the resource '{name}' must be one blob")));
            }
            file.resources.push(resource);
        }
    }
    Ok(external)
}

/// A name, and its value unless that was left out.
fn entry(
    file: &File,
    sizes: &mut Cursor,
    data: &mut Cursor,
) -> Result<(Ident, Option<ExternalValue>)> {
    let name = file.name(sizes)?;
    let mut content = data.part(sizes.number()?)?;
    let start = *sizes;
    let value = match sizes.byte()? {
        _ if content.remaining() == 0 => return Ok((name, None)),
        resource::BOOL => ExternalValue::Bool(content.byte()? != 0),
        resource::STRING => ExternalValue::String(file.string(&mut content)?.into()),
        resource::BLOB => {
            let alignment = content.alignment()?;
            let length = content.number()?;
            content.skip_padding(alignment)?;
            ExternalValue::Blob(alignment, file.blob.slice(content.part(length)?.range()))
        }
        kind => return Err(start.error(format_args!("there is no kind of resource {kind}"))),
    };
    content.finish("a resource")?;
    Ok((name, Some(value)))
}
