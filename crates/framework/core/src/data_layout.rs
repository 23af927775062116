//! The sizes and alignments of types on a target, and the width of `index` there.
//!
//! A symbol table may carry a [spec](LayoutSpec), which overrides the entries of those around it.
//! Where no entry speaks of a type, the defaults are MLIR's.

use crate::{Attribute, Body, Context, Enclosing, Op, Result, Trait, Type, TypeKind, interface};

/// An attribute of a module that describes its target, such as `#dlti.dl_spec<index = 32>`.
#[interface]
pub trait LayoutSpec {
    /// Each key, which is a type or a string, with its value.
    fn entries(&self) -> Vec<(Attribute, Attribute)>;
}

/// A type of a dialect that can lie in memory.
#[interface]
pub trait TypeLayout {
    /// The room that a value takes on the target that `layout` describes, if that is fixed.
    fn size(&self, layout: &DataLayout) -> Option<Size>;
}

/// The room that a value takes in memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Size {
    /// The bits that hold it.
    pub bits: u64,
    /// In bytes, the alignment that it needs.
    pub alignment: u64,
    /// In bytes, the alignment at which it is fastest.
    pub preferred_alignment: u64,
}

impl Size {
    /// So many `bytes`, at an `alignment` that is also the preferred one.
    pub fn new(bytes: u64, alignment: u64) -> Self {
        Self {
            bits: bytes.saturating_mul(8),
            alignment,
            preferred_alignment: alignment,
        }
    }

    /// The bytes that hold it.
    pub fn bytes(self) -> u64 {
        self.bits.div_ceil(8)
    }
}

/// The layout that holds in one body.
#[derive(Clone)]
pub struct DataLayout<'a> {
    context: &'a Context,
    /// Those of the innermost spec first.
    entries: Vec<(Attribute, Attribute)>,
}

impl<'a> DataLayout<'a> {
    /// The layout inside the root of `body`. `enclosing` is what is around that.
    pub fn of(body: &'a Body, enclosing: Option<&Enclosing>) -> Self {
        let around = std::iter::successors(enclosing, |inner| inner.outer).map(|it| it.body);
        let mut entries = Vec::new();
        for holder in [body].into_iter().chain(around) {
            if let Some(spec) = holder.layout_spec(holder.root()) {
                entries.extend(spec.entries());
            }
        }
        Self {
            context: body.context(),
            entries,
        }
    }

    /// The value for `key`, which is a type or a string such as `"dlti.endianness"`.
    pub fn entry(&self, key: impl Into<Attribute>) -> Option<Attribute> {
        let key = key.into();
        let found = self.entries.iter().find(|entry| entry.0 == key);
        found.map(|&(_, value)| value)
    }

    /// The bits of an `index`: 64, unless an entry says otherwise.
    #[inline]
    pub fn index_width(&self) -> u32 {
        if self.entries.is_empty() {
            return 64;
        }
        let given = self.entry(Type::INDEX).and_then(Attribute::as_i64);
        given.and_then(|width| width.try_into().ok()).unwrap_or(64)
    }

    /// The room that a value of `ty` takes. Numbers, complex numbers, vectors of a fixed length and
    /// types with a [`TypeLayout`] have one.
    pub fn size(&self, ty: Type) -> Option<Size> {
        if let Some(custom) = self.context.interface::<dyn TypeLayout>(ty) {
            return custom.size(self);
        }
        match ty.kind() {
            TypeKind::Integer(width, _) => Some(self.integer_size(*width)),
            TypeKind::Index => Some(self.integer_size(self.index_width())),
            TypeKind::Float(format) => Some(number_size(format.width(), self.entry(ty))),
            TypeKind::Complex(part) => {
                let part = self.size(*part)?;
                let imaginary_offset = part.bits.next_multiple_of(8 * part.preferred_alignment);
                Some(Size {
                    bits: imaginary_offset + part.bits,
                    ..part
                })
            }
            TypeKind::Vector(vector) if !vector.scalable.contains(&true) => {
                // Each row is padded to a power of two of lanes.
                let row = vector.shape.last().map_or(1, |&lanes| lanes as u64);
                let rows = ty.element_count()? as u64 / row;
                let lanes = rows.checked_mul(row.next_power_of_two())?;
                let bits = lanes.checked_mul(8 * self.size(vector.element)?.bytes())?;
                Some(Size::new(bits / 8, (bits / 8).next_power_of_two()))
            }
            _ => None,
        }
    }

    /// An integer is aligned as the narrowest one with an entry that can hold it, or else as the
    /// widest.
    fn integer_size(&self, width: u32) -> Size {
        let listed = self.entries.iter().filter_map(|&(key, value)| {
            let ty = key.as_type().filter(|ty| ty.is_integer())?;
            Some((ty.width()?, value))
        });
        let nearest = listed.min_by_key(|&(other, _)| (other < width, other.abs_diff(width)));
        let mut size = number_size(width, nearest.map(|(_, value)| value));
        if nearest.is_none() && width >= 64 {
            size.alignment = 4;
        }
        size
    }
}

/// `entry` lists, in bits, the alignment and perhaps the preferred one.
fn number_size(width: u32, entry: Option<Attribute>) -> Size {
    let natural = u64::from(width).div_ceil(8).next_power_of_two();
    let listed = |position| {
        let dense = entry?.as_dense().filter(|dense| position < dense.len())?;
        let bits = dense.element(position)?.as_i64()?;
        u64::try_from(bits / 8).ok().filter(|&bytes| bytes > 0)
    };
    Size {
        bits: width.into(),
        alignment: listed(0).unwrap_or(natural),
        preferred_alignment: listed(1).or(listed(0)).unwrap_or(natural),
    }
}

impl Body {
    /// The spec among the attributes of `op`, if that is a symbol table.
    pub fn layout_spec(&self, op: Op) -> Option<&'static dyn LayoutSpec> {
        if !self.kind(op).has(Trait::SymbolTable) {
            return None;
        }
        let mut values = self.attributes(op).iter().map(|&(_, value)| value);
        values.find_map(|value| self.context().interface(value))
    }

    /// Whether an operand, a result or an argument of a region of `op` is an `index`, or has such
    /// elements.
    pub fn handles_index(&self, op: Op) -> bool {
        let blocks = self
            .regions(op)
            .iter()
            .flat_map(|&region| self.blocks(region));
        let arguments = blocks.flat_map(|block| self.arguments(block));
        let mut values = self
            .operands(op)
            .iter()
            .chain(self.results(op))
            .chain(arguments);
        values.any(|&value| self.type_of(value).element().element() == Type::INDEX)
    }

    /// Fails at the first op that [handles an `index`](Self::handles_index), if the data layout gives
    /// that other than 64 bits. `user` names what would compute with it. Nested bodies do not count.
    pub fn require_64_bit_index(
        &self,
        enclosing: Option<&Enclosing>,
        user: impl std::fmt::Display,
    ) -> Result {
        let width = DataLayout::of(self, enclosing).index_width();
        if width == 64 {
            return Ok(());
        }
        // The root comes last, as an op inside shows the reason better.
        let mut ops = self.walk(self.root()).skip(1).chain([self.root()]);
        match ops.find(|&op| self.handles_index(op)) {
            Some(op) => Err(self.error_at(
                op,
                format_args!("has an index of {width} bits by the data layout, but {user} takes it to have 64"),
            )),
            None => Ok(()),
        }
    }
}
