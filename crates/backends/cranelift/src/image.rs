//! The bytes of a constant, as they lie in memory.

use laminir_framework::{Attribute, AttributeKind, DenseElements, Ident, Int, Type};
use laminir_llvm as llvm;

use crate::shapes::{is_vector, lane_bits, lane_count, layout, part};

/// Bytes that are zero unless they were written, and the addresses among them.
#[derive(Clone, Default)]
pub struct Image {
    /// Up to the last that is not zero.
    pub bytes: Vec<u8>,
    pub addresses: Vec<Address>,
}

/// A pointer to a symbol. The bytes in its place hold how far past the symbol it points.
#[derive(Clone, Copy)]
pub struct Address {
    pub offset: u64,
    pub symbol: Ident,
}

/// The bits of an integer or a float, made `width` wide.
pub fn scalar_bits(value: Attribute, width: u32) -> Option<Int> {
    let bits = match value.as_float() {
        Some(float) => Int::from_le_bytes(128, &float.to_bits().to_le_bytes()),
        None => value.as_int()?,
    };
    Some(resize(&bits, width))
}

fn resize(bits: &Int, width: u32) -> Int {
    match bits.width() {
        own if own >= width => bits.trunc(width),
        1 => bits.zext(width),
        _ => bits.sext(width),
    }
}

impl Image {
    /// The error says what kind of constant has no bytes.
    pub fn of(value: Attribute, ty: Type) -> Result<Image, String> {
        let mut image = Image::default();
        image.write(value, ty, 0)?;
        Ok(image)
    }

    fn write(&mut self, value: Attribute, ty: Type, offset: u64) -> Result<(), String> {
        let unknown = || format!("the constant {value} as {ty}");
        match &*value.kind() {
            AttributeKind::Integer(..) | AttributeKind::Float(_)
                if llvm::part_count(ty).is_none() =>
            {
                let bits = scalar_bits(value, lane_bits(ty)).ok_or_else(unknown)?;
                (0..lane_count(ty)).for_each(|lane| self.write_lane(offset, lane, &bits));
            }
            AttributeKind::String(text, _) => self.write_bytes(offset, text),
            AttributeKind::SymbolRef(path) => self.addresses.push(Address {
                offset,
                symbol: path[0],
            }),
            AttributeKind::Array(lanes) if is_vector(ty) => {
                for (lane, &value) in lanes.iter().enumerate() {
                    let bits = scalar_bits(value, lane_bits(ty)).ok_or_else(unknown)?;
                    self.write_lane(offset, lane, &bits);
                }
            }
            AttributeKind::Array(parts) if llvm::part_count(ty) == Some(parts.len() as u64) => {
                for (index, &value) in parts.iter().enumerate() {
                    let (part, start) = part(ty, index as u64);
                    self.write(value, part, offset + start)?;
                }
            }
            AttributeKind::Dense(_)
            | AttributeKind::Sparse(_)
            | AttributeKind::DenseResource(..) => {
                let elements = value.elements()?;
                let is_zero = elements.is_splat()
                    && element_bits(&elements, 0, 128).is_some_and(|bits| bits.is_zero());
                if !(is_zero && lane_bits(elements.ty()) <= 128) {
                    self.write_elements(&elements, &mut 0, ty, offset)
                        .ok_or_else(|| format!("this constant as {ty}"))?;
                }
            }
            _ if value.get::<llvm::ZeroValue>().is_some()
                || value.get::<llvm::UndefValue>().is_some()
                || value.get::<llvm::PoisonValue>().is_some() => {}
            _ => return Err(unknown()),
        }
        Ok(())
    }

    /// Fills `ty` with the elements from number `next` on.
    fn write_elements(
        &mut self,
        elements: &DenseElements,
        next: &mut usize,
        ty: Type,
        offset: u64,
    ) -> Option<()> {
        if let Some(array) = ty.get::<llvm::ArrayType>() {
            let stride = layout(array.element).size;
            for index in 0..array.length {
                self.write_elements(elements, next, array.element, offset + index * stride)?;
            }
        } else if ty.get::<llvm::StructType>().is_some() {
            self.write(elements.element(*next)?, ty, offset).ok()?;
            *next += 1;
        } else {
            for lane in 0..lane_count(ty) {
                let index = if elements.is_splat() { 0 } else { *next };
                self.write_lane(offset, lane, &element_bits(elements, index, lane_bits(ty))?);
                *next += 1;
            }
        }
        Some(())
    }

    fn write_bytes(&mut self, offset: u64, bytes: &[u8]) {
        let start = offset as usize;
        let end = start + bytes.len();
        if end > self.bytes.len() && bytes.iter().any(|&byte| byte != 0) {
            self.bytes.resize(end, 0);
        }
        let present = self.bytes.iter_mut().skip(start);
        present.zip(bytes).for_each(|(old, &new)| *old = new);
    }

    fn read_bytes(&self, offset: u64, length: u64) -> Vec<u8> {
        let mut bytes: Vec<u8> = self
            .bytes
            .iter()
            .skip(offset as usize)
            .take(length as usize)
            .copied()
            .collect();
        bytes.resize(length as usize, 0);
        bytes
    }

    /// Overwrites `length` bytes from `offset` on with those of `source` from `start` on.
    pub fn copy(&mut self, offset: u64, source: &Image, start: u64, length: u64) {
        self.write_bytes(offset, &source.read_bytes(start, length));
        self.addresses
            .retain(|address| !(offset..offset + length).contains(&address.offset));
        let copied = source
            .addresses
            .iter()
            .filter(|address| (start..start + length).contains(&address.offset));
        self.addresses.extend(copied.map(|address| Address {
            offset: address.offset - start + offset,
            ..*address
        }));
    }

    /// Sets a lane of the vector at `offset`. A scalar is its own lane 0.
    pub fn write_lane(&mut self, offset: u64, lane: usize, bits: &Int) {
        let start = lane as u64 * u64::from(bits.width());
        if bits.width().is_multiple_of(8) {
            let mut bytes = Vec::new();
            bits.write_le_bytes(&mut bytes);
            return self.write_bytes(offset + start / 8, &bytes);
        }
        for index in 0..bits.width() {
            let position = start + u64::from(index);
            let old = self.read_bytes(offset + position / 8, 1)[0];
            let new = old & !(1 << (position % 8)) | u8::from(bits.bit(index)) << (position % 8);
            self.write_bytes(offset + position / 8, &[new]);
        }
    }

    /// The bits of each lane of the scalar or vector at `offset`.
    pub fn lanes(&self, offset: u64, ty: Type) -> Vec<Int> {
        let width = lane_bits(ty);
        let read = |lane: usize| {
            let start = lane as u64 * u64::from(width);
            let skipped = (start % 8) as u32;
            let length = (skipped + width).div_ceil(8);
            let bits = Int::from_le_bytes(
                8 * length,
                &self.read_bytes(offset + start / 8, length.into()),
            );
            let shifted = bits.lshr(&Int::new(8 * length, skipped.into()));
            shifted.expect("less than a byte is skipped").trunc(width)
        };
        (0..lane_count(ty)).map(read).collect()
    }
}

fn element_bits(elements: &DenseElements, index: usize, width: u32) -> Option<Int> {
    let bits = match elements.ty().element().is_float() {
        true => Int::from_le_bytes(128, &elements.float(index)?.to_bits().to_le_bytes()),
        false => elements.int(index)?,
    };
    Some(resize(&bits, width))
}
