//! What a dialect may say about its bytecode.

use laminir::{Attribute, Body, Result, Type, interface};

use crate::{EntityReader, EntityWriter, ReadError};

/// A dialect whose stored modules stay readable while its ops change.
///
/// Its ops are stored with the names of their properties. So in a file of an earlier version, a
/// property that an op no longer has is read as an attribute, and an op that is gone as an
/// unregistered one.
#[interface]
pub trait Versioned {
    /// The version that is written now. A file from before the dialect had one counts as 0.
    fn version(&self) -> u64;

    /// Brings `module`, which was written at the earlier version `from`, up to date. It has not been
    /// verified yet.
    fn upgrade(&self, module: &mut Body, from: u64) -> Result;
}

/// A dialect that stores some of its types or attributes as something else than their text.
#[interface]
pub trait Encoding: Sync {
    /// Writes `attribute`, or returns `None` to have it stored as text.
    fn write_attribute(&self, _attribute: Attribute, _writer: &mut EntityWriter) -> Option<()> {
        None
    }

    /// Reads what [`write_attribute`](Self::write_attribute) has written.
    fn read_attribute(&self, reader: &mut EntityReader) -> Result<Attribute, ReadError> {
        Err(reader.error("this dialect stores its attributes only as text"))
    }

    /// Writes `ty`, or returns `None` to have it stored as text.
    fn write_type(&self, _ty: Type, _writer: &mut EntityWriter) -> Option<()> {
        None
    }

    /// Reads what [`write_type`](Self::write_type) has written.
    fn read_type(&self, reader: &mut EntityReader) -> Result<Type, ReadError> {
        Err(reader.error("this dialect stores its types only as text"))
    }
}
