//! The memory behind large blobs.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;

pub(crate) enum Store {
    Heap(Vec<u8>),
    /// Elsewhere, a mapped file could not be replaced.
    #[cfg(unix)]
    Mapped(memmap2::Mmap),
}

impl Store {
    pub fn of_file(mut file: &File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        #[cfg(unix)]
        if length >= 1 << 20 {
            // SAFETY: `Blob::map` asks that the file be left as it is. No program can enforce that
            // on others.
            if let Ok(mapped) = unsafe { memmap2::Mmap::map(file) } {
                return Ok(Self::Mapped(mapped));
            }
        }

        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
        file.read_to_end(&mut bytes)?;
        Ok(Self::Heap(bytes))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(unix)]
            Self::Mapped(mapped) => mapped,
        }
    }

    /// Lets the pages of `range`, which is within the store, go, if they can be had again.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        if let Self::Mapped(mapped) = self {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the mapping is read-only, so a page that is touched again comes back from the
            // file with the same bytes. If the advice fails, the pages just stay.
            _ = unsafe { mapped.unchecked_advise_range(advice, range.start, range.len()) };
        }
        #[cfg(not(unix))]
        let _ = range;
    }
}
