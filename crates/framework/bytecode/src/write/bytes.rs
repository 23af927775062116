//! Numbers and sections, and output that refers to large blobs instead of holding them.

use std::io::{self, Write};

use laminir::Blob;

use crate::format::{PADDING, section};

/// The zeros at the low end of the first byte count the further bytes.
#[inline]
pub fn put_number(out: &mut Vec<u8>, number: u64) {
    if number < 1 << 7 {
        return out.push((number << 1 | 1) as u8);
    }
    let length = (number.ilog2() / 7 + 1) as usize;
    if length > 8 {
        out.push(0);
        return out.extend(number.to_le_bytes());
    }
    let end = out.len() + length;
    out.extend_from_slice(&((number << 1 | 1) << (length - 1)).to_le_bytes());
    out.truncate(end);
}

#[inline]
pub fn put_count(out: &mut Vec<u8>, count: usize) {
    put_number(out, count as u64);
}

/// A number whose lowest bit is a flag.
#[inline]
pub fn put_flagged(out: &mut Vec<u8>, number: usize, flag: bool) {
    put_number(out, (number as u64) << 1 | u64::from(flag));
}

#[derive(Default)]
pub struct Rope {
    pub bytes: Vec<u8>,
    /// Each with the offset in `bytes` before which it goes.
    blobs: Vec<(usize, Blob)>,
    blob_bytes: usize,
}

impl From<Vec<u8>> for Rope {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            ..Self::default()
        }
    }
}

impl Rope {
    pub fn len(&self) -> usize {
        self.bytes.len() + self.blob_bytes
    }

    pub fn put_blob(&mut self, blob: &Blob) {
        if blob.is_large() {
            self.blob_bytes += blob.len();
            self.blobs.push((self.bytes.len(), blob.clone()));
        } else {
            self.bytes.extend_from_slice(blob);
        }
    }

    pub fn pad_to(&mut self, alignment: u32) {
        let gap = self.len().next_multiple_of(alignment as usize) - self.len();
        self.bytes.resize(self.bytes.len() + gap, PADDING);
    }

    pub fn append(&mut self, other: Rope) {
        let start = self.bytes.len();
        let moved = other.blobs.into_iter().map(|(at, blob)| (start + at, blob));
        self.blobs.extend(moved);
        self.blob_bytes += other.blob_bytes;
        self.bytes.extend_from_slice(&other.bytes);
    }

    /// Adds a section whose content starts at a multiple of `alignment`.
    pub fn put_section(&mut self, number: u8, alignment: u32, content: impl Into<Rope>) {
        let content = content.into();
        let flag = if alignment > 1 {
            section::IS_ALIGNED
        } else {
            0
        };
        self.bytes.push(number | flag);
        put_count(&mut self.bytes, content.len());
        if alignment > 1 {
            put_number(&mut self.bytes, alignment.into());
            self.pad_to(alignment);
        }
        self.append(content);
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut written = 0;
        for (offset, blob) in &self.blobs {
            out.write_all(&self.bytes[written..*offset])?;
            blob.stream(|chunk| out.write_all(chunk))?;
            written = *offset;
        }
        out.write_all(&self.bytes[written..])
    }
}
