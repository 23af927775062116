//! Writing `dense`, `sparse` and `array`.

use std::io;

use super::parse_dense::element_parts;
use super::parse_number::{MAX_LITERAL_BITS, Scalar};
use crate::{
    Attribute, AttributeKind, Blob, DenseArray, DenseElements, Entity, Float, Int, Printer,
    Signedness, SparseElements, Type,
};

/// By default, more numbers than this are written as one hexadecimal string.
const LONGEST_LISTED: usize = 100;

/// Writes `"0x..."` with the bytes of `head` and then those of `blob`, a little at a time.
pub(super) fn stream_hex(head: &[u8], blob: &Blob, out: &mut dyn io::Write) -> io::Result<()> {
    const CHUNK: usize = 4096;
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'A' - 10 };
    let mut pairs = Vec::new();
    out.write_all(b"\"0x")?;
    let mut write = |bytes: &[u8]| {
        bytes.chunks(CHUNK).try_for_each(|chunk| {
            pairs.clear();
            pairs.extend(chunk.iter().map(|it| [digit(it >> 4), digit(it & 0xf)]));
            out.write_all(pairs.as_flattened())
        })
    };
    write(head)?;
    blob.stream(write)?;
    out.write_all(b"\"")
}

/// Writes `dense<"0x...">`.
pub(in crate::text) fn stream_elements(
    dense: &DenseElements,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    out.write_all(b"dense<")?;
    stream_hex(&[], &dense.packed(), out)?;
    out.write_all(b">")
}

impl Printer<'_> {
    /// Whether the elements are few, and a list of them could be read back.
    fn is_listed(&self, dense: &DenseElements) -> bool {
        let is_readable = element_parts(dense.ty().element())
            .is_none_or(|part| part.0.width() as usize <= MAX_LITERAL_BITS);
        let is_short = dense.len() <= self.limits.longest_list.unwrap_or(LONGEST_LISTED)
            && dense.ty().rank().is_none_or(|rank| rank <= LONGEST_LISTED);
        dense.is_empty() || is_readable && (dense.is_splat() || is_short)
    }

    /// Whether `attribute` has more elements than are to be shown.
    pub(super) fn is_elided(&self, attribute: Attribute) -> bool {
        let Some(most) = self.limits.most_elements else {
            return false;
        };
        let is_long = |dense: &DenseElements| !dense.is_splat() && dense.len() > most;
        match &*attribute.kind() {
            AttributeKind::Dense(dense) => is_long(dense),
            AttributeKind::DenseStrings(dense) => dense.stored().len() > most.max(1),
            AttributeKind::Sparse(sparse) => {
                is_long(sparse.indices()) || self.is_elided(sparse.values())
            }
            _ => false,
        }
    }

    /// The elements of `entity`, if their text is too long to be kept in memory.
    pub(in crate::text) fn streamed(&self, entity: Entity) -> Option<DenseElements> {
        let Entity::Attribute(attribute) = entity else {
            return None;
        };
        let dense = attribute.as_dense().filter(|it| it.blob().is_large())?;
        (!self.is_listed(&dense) && !self.is_elided(attribute)).then_some(dense)
    }

    /// Writes what stands inside `dense<...>`.
    pub(super) fn elements(&mut self, attribute: Attribute) {
        match &*attribute.kind() {
            AttributeKind::Dense(dense) if !self.is_listed(dense) => self.hex_elements(dense),
            AttributeKind::Dense(dense) => self.listed_numbers(dense),
            AttributeKind::DenseStrings(dense) => {
                self.nested_lists(dense.ty(), dense.stored().iter(), |out, string| {
                    out.string(string)
                });
            }
            _ => unreachable!("only dense attributes have elements"),
        }
    }

    fn hex_elements(&mut self, dense: &DenseElements) {
        let mut text = Vec::new();
        stream_hex(&[], &dense.packed(), &mut text).expect("writing to memory");
        self.text(str::from_utf8(&text).expect("digits are ASCII"));
    }

    fn listed_numbers(&mut self, dense: &DenseElements) {
        let (scalar, is_pair) =
            element_parts(dense.ty().element()).expect("dense elements are numbers");
        let elements = dense
            .bytes()
            .chunks(scalar.size() * if is_pair { 2 } else { 1 });
        self.nested_lists(dense.ty(), elements, |out, bytes| {
            if !is_pair {
                return out.packed_number(scalar, bytes);
            }
            let (real, imaginary) = bytes.split_at(scalar.size());
            out.text("(");
            out.packed_number(scalar, real);
            out.text(",");
            out.packed_number(scalar, imaginary);
            out.text(")");
        });
    }

    /// Writes a splat's one element alone, and any other number of them in lists of the shape of
    /// `ty`.
    fn nested_lists<T>(
        &mut self,
        ty: Type,
        elements: impl ExactSizeIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        let shape = ty
            .shape()
            .filter(|_| elements.len() > 1)
            .unwrap_or_default();
        // How many lists start at the element `index`, which is how many end before it.
        let boundaries = |index: usize| {
            let lengths = shape.iter().rev().scan(1, |length: &mut usize, &size| {
                *length = length.saturating_mul(size as usize);
                Some(*length)
            });
            lengths
                .take_while(|&length| index.is_multiple_of(length))
                .count()
        };
        for (index, element) in elements.enumerate() {
            self.text(if index > 0 { ", " } else { "" });
            self.out.extend(std::iter::repeat_n('[', boundaries(index)));
            print(self, element);
            self.out
                .extend(std::iter::repeat_n(']', boundaries(index + 1)));
        }
    }

    fn packed_number(&mut self, scalar: Scalar, bytes: &[u8]) {
        match scalar {
            Scalar::Integer(_, 1, _) => self.bool(bytes[0] != 0),
            Scalar::Integer(_, width, signedness) => {
                Int::from_le_bytes(width, bytes)
                    .write_decimal(signedness != Signedness::Unsigned, &mut self.out);
            }
            Scalar::Float(format) => {
                let bits = bytes
                    .iter()
                    .rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
                Float::from_bits(format, bits).write(&mut self.out);
            }
        }
    }

    pub(super) fn sparse_elements(&mut self, sparse: &SparseElements) {
        self.text("sparse<");
        let indices = sparse.indices();
        let count = indices.ty().shape().map_or(0, |shape| shape[0]);
        if count > 0 {
            if indices.is_empty() {
                // The one place in a tensor of rank 0 has no coordinates.
                self.list("[", "]", 0..count, |out, _| out.text("[]"));
            } else {
                self.listed_numbers(indices);
            }
            self.text(", ");
            self.elements(sparse.values());
        }
        self.text(">");
    }

    pub(super) fn dense_array(&mut self, array: &DenseArray) {
        match array {
            DenseArray::Bool(values) => self.array_of(Type::I1, values.iter().copied(), Self::bool),
            DenseArray::I32(values) => self.array_of(
                Type::I32,
                values.iter().map(|&value| value.into()),
                Self::integer,
            ),
            DenseArray::I64(values) => {
                self.array_of(Type::I64, values.iter().copied(), Self::integer)
            }
            DenseArray::Other(ty, bytes) => {
                let scalar = Scalar::of(*ty).expect("an array holds numbers");
                self.array_of(*ty, bytes.chunks(scalar.size()), |out, bytes| {
                    out.packed_number(scalar, bytes)
                });
            }
        }
    }

    fn array_of<T>(
        &mut self,
        ty: Type,
        values: impl ExactSizeIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        self.text("array<");
        self.ty(ty);
        self.list(if values.len() > 0 { ": " } else { "" }, ">", values, print);
    }
}
