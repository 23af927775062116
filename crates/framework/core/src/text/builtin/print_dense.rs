//! Writing `dense`, `sparse` and `array`.

use super::parse_dense::element_parts;
use super::parse_number::{MAX_LITERAL_BITS, Scalar};
use crate::{
    Attribute, AttributeKind, DenseArray, DenseElements, Float, Int, Printer, Signedness,
    SparseElements, Type,
};

/// More numbers than this are written as one hexadecimal string.
const LONGEST_LISTED: usize = 100;

/// Whether the elements are few, and a list of them could be read back.
fn is_listed(dense: &DenseElements) -> bool {
    let is_readable = element_parts(dense.ty().element())
        .is_none_or(|part| part.0.width() as usize <= MAX_LITERAL_BITS);
    let is_short = dense.len() <= LONGEST_LISTED
        && dense.ty().rank().is_none_or(|rank| rank <= LONGEST_LISTED);
    dense.is_empty() || is_readable && (dense.is_splat() || is_short)
}

impl Printer<'_> {
    /// Writes what stands inside `dense<...>`.
    pub(super) fn elements(&mut self, attribute: Attribute) {
        match attribute.kind() {
            AttributeKind::Dense(dense) if !is_listed(dense) => self.hex_elements(dense),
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
        if dense.ty().element().width() != Some(1) {
            return self.hex_string(&[dense.bytes()]);
        }
        let pack = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
        self.hex_string(&[&dense.bytes().chunks(8).map(pack).collect::<Vec<u8>>()]);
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

    /// Writes `"0x..."` with the bytes of all `parts`.
    pub(super) fn hex_string(&mut self, parts: &[&[u8]]) {
        const CHUNK: usize = 4096;
        let digit = |value: u8| value + if value < 10 { b'0' } else { b'A' - 10 };
        self.out
            .reserve(parts.iter().map(|part| 2 * part.len()).sum::<usize>() + 4);
        self.text("\"0x");
        let mut pairs = Vec::with_capacity(CHUNK);
        for chunk in parts.iter().flat_map(|part| part.chunks(CHUNK)) {
            pairs.clear();
            pairs.extend(
                chunk
                    .iter()
                    .map(|byte| [digit(byte >> 4), digit(byte & 0xf)]),
            );
            self.text(str::from_utf8(pairs.as_flattened()).expect("digits are ASCII"));
        }
        self.text("\"");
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
