//! Bytes that never change, such as the weights of a model.
//!
//! A large [`Blob`] is a range of a shared buffer, so cloning, slicing and hashing it take constant
//! time. A small one has its own bytes, so that it does not keep a large buffer alive.

mod store;

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::{fmt, io};

use store::Store;

/// The most bytes that are handed out at a time while streaming.
const CHUNK_BYTES: usize = 1 << 20;

/// Shared, immutable bytes. It dereferences to them.
#[derive(Clone)]
pub struct Blob(Repr);

#[derive(Clone)]
enum Repr {
    Small(Arc<[u8]>),
    Large(Arc<Store>, Range<usize>),
}

impl Blob {
    /// From this many bytes on, a blob is shared instead of copied, and only parts of it are hashed.
    pub const LARGE: usize = 64 << 10;

    /// The content of a regular file, which is mapped into memory if it has at least 1 MiB and the
    /// system is a Unix. Otherwise it is read.
    ///
    /// While any part of the blob lives, the file may be deleted, appended to, or replaced by
    /// renaming another. It must not be overwritten or shortened in place: that changes the bytes, or
    /// ends the process with `SIGBUS`. Where that could happen, read the file into a `Vec` instead.
    pub fn map(file: &File) -> io::Result<Self> {
        Store::of_file(file).map(Self::of_store)
    }

    fn of_store(store: Store) -> Self {
        match store {
            Store::Heap(bytes) if bytes.len() < Self::LARGE => Self(Repr::Small(bytes.into())),
            store => {
                let all = 0..store.bytes().len();
                Self(Repr::Large(Arc::new(store), all))
            }
        }
    }

    /// Whether it has at least [`LARGE`](Self::LARGE) bytes.
    #[inline]
    pub fn is_large(&self) -> bool {
        matches!(self.0, Repr::Large(..))
    }

    /// A part of it. Panics if `range` is not within it.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let part = &self[range.clone()];
        match &self.0 {
            Repr::Large(store, whole) if part.len() >= Self::LARGE => {
                let start = whole.start + range.start;
                Self(Repr::Large(store.clone(), start..start + part.len()))
            }
            _ => Self(Repr::Small(part.into())),
        }
    }

    /// Visits the bytes in order, in chunks whose sizes are multiples of 8, but for the last. The
    /// pages of a mapped file are given back after each, so they do not add up in memory.
    pub fn stream(&self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let Repr::Large(store, range) = &self.0 else {
            return visit(self);
        };
        for start in range.clone().step_by(CHUNK_BYTES) {
            let chunk = start..range.end.min(start + CHUNK_BYTES);
            visit(&store.bytes()[chunk.clone()])?;
            store.release(chunk);
        }
        Ok(())
    }
}

impl From<Vec<u8>> for Blob {
    fn from(mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        Self::of_store(Store::Heap(bytes))
    }
}

impl Deref for Blob {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Repr::Small(bytes) => bytes,
            Repr::Large(store, range) => &store.bytes()[range.clone()],
        }
    }
}

impl PartialEq for Blob {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[u8]>(&**self, &**other) || **self == **other
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    /// Of a large blob, only the length and a few samples count.
    fn hash<H: Hasher>(&self, state: &mut H) {
        const SAMPLES: usize = 4;
        const SAMPLE_BYTES: usize = 1024;
        let Repr::Large(store, range) = &self.0 else {
            return (**self).hash(state);
        };
        state.write_usize(self.len());
        let stride = (self.len() - SAMPLE_BYTES) / (SAMPLES - 1);
        for sample in 0..SAMPLES {
            state.write(&self[sample * stride..][..SAMPLE_BYTES]);
        }
        // The system maps many pages around each that is touched.
        store.release(range.clone());
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes)", self.len())
    }
}

#[cfg(test)]
mod tests {
    use std::hash::DefaultHasher;
    use std::io::Write;

    use super::*;

    fn pattern(length: usize) -> Vec<u8> {
        (0..length).map(|index| (index % 251) as u8).collect()
    }

    fn hash_of(blob: &Blob) -> u64 {
        let mut hasher = DefaultHasher::new();
        blob.hash(&mut hasher);
        hasher.finish()
    }

    #[test]
    fn only_large_parts_are_shared() {
        let whole = Blob::from(pattern(3 * Blob::LARGE));
        let large = whole
            .slice(5..5 + 2 * Blob::LARGE)
            .slice(2..2 + Blob::LARGE);
        assert_eq!(large.as_ptr(), whole[7..].as_ptr());
        let small = whole.slice(7..6 + Blob::LARGE);
        assert!(!small.is_large() && *small == whole[7..6 + Blob::LARGE]);
    }

    #[test]
    fn a_byte_that_is_not_hashed_still_counts() {
        let mut bytes = pattern(Blob::LARGE);
        let first = Blob::from(bytes.clone());
        assert_eq!(first, Blob::from(bytes.clone()));
        bytes[5000] ^= 1;
        let second = Blob::from(bytes);
        assert_eq!(hash_of(&first), hash_of(&second));
        assert_ne!(first, second);
    }

    #[test]
    fn a_mapped_file_keeps_its_bytes_after_it_is_streamed_and_deleted() {
        let bytes = pattern(3 * CHUNK_BYTES + 11);
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&bytes).unwrap();
        let blob = Blob::map(&file.reopen().unwrap()).unwrap();
        drop(file);

        let part = blob.slice(3..bytes.len());
        let mut streamed = Vec::new();
        part.stream(|chunk| streamed.write_all(chunk)).unwrap();
        assert!(streamed == bytes[3..] && *blob == bytes);
        assert_eq!(hash_of(&part), hash_of(&streamed.into()));
    }
}
