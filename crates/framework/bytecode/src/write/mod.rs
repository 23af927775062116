//! Writing a file, in three steps:
//!
//! 1. Each body becomes a draft, in parallel: its bytes, with holes where it refers to a table.
//! 2. What the drafts refer to is numbered and encoded, in the order of the text.
//! 3. The holes are filled, in parallel.
//!
//! So the bytes are the same at any number of threads.

mod builtin;
mod bytes;
mod draft;
mod entities;
mod resources;
mod tables;

use std::io::{self, Write};

use bytes::{Rope, put_flagged, put_number};
use draft::Draft;
pub use entities::EntityWriter;
use laminir::__private::storage;
use laminir::{Body, Diagnostic, Result};
use tables::Tables;

use crate::format::{MAGIC, PRODUCER, VERSION, section, since};

/// How [`encode`] writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The version of the format: by default, the latest.
    pub version: u64,
    /// Keep only the names of blobs among the resources, and not their data.
    pub elide_resources: bool,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            version: VERSION,
            elide_resources: false,
        }
    }
}

/// A file of bytecode that is ready to be written. It shares the large constants of its module.
pub struct Encoded {
    content: Rope,
    alignment: u32,
    dialects: Vec<&'static str>,
}

impl Encoded {
    /// Writes the file, with large constants a part at a time.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.content.write_to(out)
    }

    /// The whole file.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.size());
        self.write_to(&mut bytes).expect("writing to memory");
        bytes
    }

    /// The number of bytes.
    pub fn size(&self) -> usize {
        self.content.len()
    }

    /// The largest alignment of a resource. MLIR reads the file only at a multiple of it in memory.
    pub fn alignment(&self) -> usize {
        self.alignment as usize
    }

    /// The dialects of its ops, types and attributes.
    pub fn dialects(&self) -> &[&'static str] {
        &self.dialects
    }
}

/// Encodes the root of a [valid](Body::verify) body and all that is in it, with its locations. It
/// fails where the version of the format could not keep something.
pub fn encode(body: &Body, options: &WriteOptions) -> Result<Encoded> {
    let version = options.version;
    let located = |problem| {
        let message = format_args!("cannot write bytecode of version {version}: {problem}");
        Diagnostic::error(body.location(body.root()), message)
    };
    if version > VERSION {
        return Err(located(format!("the latest is {VERSION}")));
    }

    body.context().run(|| {
        let mut draft = Draft::of(body, version)?;
        let mut tables = Tables::new(body.context(), version);
        draft.number(&mut tables);
        let mut ops = Vec::new();
        put_flagged(&mut ops, 1, false);
        ops.extend(draft.filled());

        let external = storage::external_resources(body);
        let resources = resources::encode(&mut tables, external, options.elide_resources);
        let dialects = tables.dialect_section();
        if let Some(problem) = tables.problem.take() {
            return Err(located(problem));
        }

        let mut file = Rope::from(MAGIC.to_vec());
        put_number(&mut file.bytes, version);
        (file.bytes).extend(format!("{PRODUCER} {}\0", env!("CARGO_PKG_VERSION")).bytes());
        file.put_section(section::DIALECTS, 1, dialects);
        let (sizes, entities) = tables.entity_sections();
        file.put_section(section::ENTITY_SIZES, 1, sizes);
        file.put_section(section::ENTITIES, 1, entities);
        file.put_section(section::IR, 1, ops);
        file.put_section(section::RESOURCE_SIZES, 1, resources.sizes);
        file.put_section(section::RESOURCES, resources.alignment, resources.data);
        file.put_section(section::STRINGS, 1, tables.string_section());
        if version >= since::PROPERTIES {
            file.put_section(section::PROPERTIES, 1, tables.property_section());
        }
        Ok(Encoded {
            content: file,
            alignment: resources.alignment,
            dialects: tables.dialects,
        })
    })
}
