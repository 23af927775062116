//! Numbers and sections, read with no trust in any length.

use std::fmt::Display;
use std::ops::Range;

use crate::format::{PADDING, section};

/// What is wrong with a file, and at which byte.
#[derive(Debug)]
pub struct ReadError(pub(super) Box<(usize, String)>);

pub(super) type Result<T = ()> = std::result::Result<T, ReadError>;

#[cold]
pub(super) fn error_at(offset: usize, message: impl Display) -> ReadError {
    ReadError(Box::new((offset, message.to_string())))
}

/// A place in a part of the file.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The file up to the end of the part.
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8], part: Range<usize>) -> Self {
        Self {
            bytes: &file[..part.end],
            at: part.start,
        }
    }

    pub fn error(&self, message: impl Display) -> ReadError {
        error_at(self.at, message)
    }

    #[inline]
    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    pub fn range(&self) -> Range<usize> {
        self.at..self.bytes.len()
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Fails unless all of the part has been read.
    #[inline]
    pub fn finish(&self, what: &str) -> Result {
        match self.remaining() {
            0 => Ok(()),
            left => Err(self.error(format_args!("{left} bytes are left over after {what}"))),
        }
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        let Some(&byte) = self.bytes.get(self.at) else {
            return Err(self.error("the data end too early"));
        };
        self.at += 1;
        Ok(byte)
    }

    /// The next `length` bytes, as a part of their own.
    #[inline]
    pub fn part(&mut self, length: u64) -> Result<Self> {
        let left = self.remaining();
        if length > left as u64 {
            return Err(self.error(format_args!(
                "{length} bytes should follow, but only {left} do"
            )));
        }
        let start = self.at;
        self.at += length as usize;
        Ok(Self::new(self.bytes, start..self.at))
    }

    /// A length, and that many bytes.
    pub fn sized_part(&mut self) -> Result<Self> {
        let length = self.number()?;
        self.part(length)
    }

    /// The zeros at the low end of the first byte count the further bytes.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        match self.bytes.get(self.at..).and_then(<[u8]>::first_chunk) {
            Some(&word) if word[0] != 0 => {
                let length = word[0].trailing_zeros() + 1;
                self.at += length as usize;
                let unused = 64 - 8 * length;
                Ok(u64::from_le_bytes(word) << unused >> (unused + length))
            }
            _ => self.number_by_bytes(),
        }
    }

    fn number_by_bytes(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let rest = self.part(more.into())?.rest().iter();
        let high = rest.rfold(0, |high, &byte| high << 8 | u64::from(byte));
        Ok(match more {
            8 => high,
            _ => (high << 8 | u64::from(first)) >> (more + 1),
        })
    }

    pub fn signed_number(&mut self) -> Result<i64> {
        let zigzag = self.number()?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// A number whose lowest bit is a flag.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        let number = self.number()?;
        Ok((number >> 1, number & 1 != 0))
    }

    /// The length of a list whose items take at least one byte each.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.number()?;
        self.possible(count)
    }

    /// `count`, if that many items of one byte could follow.
    #[inline]
    pub fn possible(&self, count: u64) -> Result<usize> {
        let left = self.remaining();
        if count > left as u64 {
            return Err(self.error(format_args!(
                "{count} items should follow, but only {left} bytes do"
            )));
        }
        Ok(count as usize)
    }

    /// `index`, if it is that of one of `count` things.
    #[inline]
    pub fn within(&self, index: u64, count: usize, what: &str) -> Result<usize> {
        if index >= count as u64 {
            return Err(self.error(format_args!("there is no {what} {index}, only {count}")));
        }
        Ok(index as usize)
    }

    #[inline]
    pub fn index(&mut self, count: usize, what: &str) -> Result<usize> {
        let start = *self;
        start.within(self.number()?, count, what)
    }

    pub fn alignment(&mut self) -> Result<u32> {
        let start = self.at;
        let given = self.number()?;
        let alignment = u32::try_from(given).ok().filter(|it| it.is_power_of_two());
        alignment.ok_or_else(|| error_at(start, format_args!("{given} is no alignment")))
    }

    pub fn skip_padding(&mut self, alignment: u32) -> Result {
        while !self.at.is_multiple_of(alignment as usize) {
            if self.byte()? != PADDING {
                return Err(error_at(self.at - 1, "this should be padding"));
            }
        }
        Ok(())
    }

    /// The number and the content of a section.
    pub fn section(&mut self) -> Result<(u8, Self)> {
        let head = self.byte()?;
        let number = head & !section::IS_ALIGNED;
        if usize::from(number) >= section::NAMES.len() {
            return Err(error_at(
                self.at - 1,
                format_args!("there is no kind of section {number}"),
            ));
        }
        let length = self.number()?;
        if head & section::IS_ALIGNED != 0 {
            let alignment = self.alignment()?;
            self.skip_padding(alignment)?;
        }
        Ok((number, self.part(length)?))
    }

    /// The content of a section that must have the number `wanted`.
    pub fn nested_section(&mut self, wanted: u8) -> Result<Self> {
        let start = self.at;
        let (number, content) = self.section()?;
        if number != wanted {
            let name = section::NAMES[usize::from(wanted)];
            let message = format_args!("this should be a section of {name}");
            return Err(error_at(start, message));
        }
        Ok(content)
    }
}
