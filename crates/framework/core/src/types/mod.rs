//! Types: interned handles, and the builtin kinds behind them.

mod shaped;
mod strides;
pub(crate) mod validity;

use std::any::Any;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

pub use shaped::{DYNAMIC, MemRefType, StridedLayout, TensorType, VectorType};

use crate::entity::{DialectValue, Entity, Extent};
use crate::intern::Interner;
use crate::{Attribute, FloatFormat, Ident, OpaqueText, Printer};

/// The type of a value. Equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) NonZeroU32);

/// How an integer type reads its top bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// `(i32, f32) -> i1`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FunctionType {
    /// The argument types.
    pub inputs: Vec<Type>,
    /// The result types.
    pub results: Vec<Type>,
}

/// What a [`Type`] stands for.
#[derive(PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum TypeKind {
    /// An integer of this many bits.
    Integer(u32, Signedness),
    /// `index`. Its constants have 64 bits; a [`DataLayout`](crate::DataLayout) has its width on a target.
    Index,
    /// A floating-point number.
    Float(FloatFormat),
    /// `none`.
    None,
    /// `complex<f32>`.
    Complex(Type),
    /// `tuple<i32, f32>`.
    Tuple(Vec<Type>),
    /// `(i32) -> f32`.
    Function(FunctionType),
    /// `vector<4x[8]xf32>`.
    Vector(VectorType),
    /// `tensor<?x4xf32>`.
    Tensor(TensorType),
    /// `tensor<*xf32>`.
    UnrankedTensor(Type),
    /// `memref<?x4xf32>`.
    MemRef(MemRefType),
    /// `memref<*xf32>`: the element type and the memory space.
    UnrankedMemRef(Type, Option<Attribute>),
    /// A type of an unregistered dialect: that dialect, and the text that it would read.
    Opaque(Ident, OpaqueText),
    /// A type that a registered dialect declared.
    Dialect(DialectValue),
}

/// Tuples longer than this are printed through an alias.
pub(crate) const LONGEST_INLINE_TUPLE: usize = 16;

impl TypeKind {
    /// How many nodes its own text is worth, without that of its children.
    fn own_size(&self) -> usize {
        match self {
            Self::Opaque(dialect, opaque) => (dialect.as_str().len() + opaque.text.len()) / 16,
            Self::Vector(VectorType { shape, .. })
            | Self::Tensor(TensorType { shape, .. })
            | Self::MemRef(MemRefType { shape, .. }) => shape.len() / 8,
            _ => 0,
        }
    }

    pub(crate) fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        let mut shaped = |element: Type, attributes: &[Option<Attribute>]| {
            visit(element.into());
            attributes
                .iter()
                .flatten()
                .for_each(|&attribute| visit(attribute.into()));
        };
        match self {
            Self::Integer(..) | Self::Index | Self::Float(_) | Self::None => {}
            Self::Opaque(_, text) => text.for_each_child(visit),
            Self::Complex(element) | Self::UnrankedTensor(element) => shaped(*element, &[]),
            Self::Vector(vector) => shaped(vector.element, &[]),
            Self::Tensor(tensor) => shaped(tensor.element, &[tensor.encoding]),
            Self::MemRef(memref) => shaped(memref.element, &[memref.layout, memref.space]),
            Self::UnrankedMemRef(element, space) => shaped(*element, &[*space]),
            Self::Tuple(types) => types.iter().for_each(|&ty| visit(ty.into())),
            Self::Function(function) => {
                function
                    .inputs
                    .iter()
                    .chain(&function.results)
                    .for_each(|&ty| visit(ty.into()));
            }
            Self::Dialect(value) => value.0.for_each_child(visit),
        }
    }
}

macro_rules! well_known {
    ($($id:literal $name:ident $text:literal $kind:expr;)*) => {
        impl Type {
            $(#[doc = concat!("`", $text, "`.")] pub const $name: Self = Self(NonZeroU32::new($id).unwrap());)*
        }

        static TYPES: LazyLock<Interner<(TypeKind, Extent)>> = LazyLock::new(|| {
            let types = Interner::new();
            $(assert!(intern(&types, $kind) == Type::$name);)*
            types
        });
    };
}

well_known! {
    1 I1 "i1" TypeKind::Integer(1, Signedness::Signless);
    2 I8 "i8" TypeKind::Integer(8, Signedness::Signless);
    3 I16 "i16" TypeKind::Integer(16, Signedness::Signless);
    4 I32 "i32" TypeKind::Integer(32, Signedness::Signless);
    5 I64 "i64" TypeKind::Integer(64, Signedness::Signless);
    6 INDEX "index" TypeKind::Index;
    7 F16 "f16" TypeKind::Float(FloatFormat::F16);
    8 F32 "f32" TypeKind::Float(FloatFormat::F32);
    9 F64 "f64" TypeKind::Float(FloatFormat::F64);
    10 NONE "none" TypeKind::None;
}

/// Constants are not freed while a pass runs, so these bound what each step of a long chain of folds leaves behind.
const MAX_FOLDED_WIDTH: u32 = 1 << 14;
const MAX_FOLDED_LANES: i64 = 1 << 12;
const MAX_FOLDED_BITS: i64 = 1 << 17;

impl Type {
    /// Whether a rewrite may compute a scalar or a splat of this type: its integers have at most
    /// 16,384 bits.
    #[inline]
    pub fn is_foldable(self) -> bool {
        self.0 <= Self::NONE.0
            || self
                .element()
                .width()
                .is_none_or(|width| width <= MAX_FOLDED_WIDTH)
    }

    /// Whether a rewrite may compute a constant of this type lane by lane: it has at most 4,096, in
    /// 16 KiB.
    pub fn is_foldable_by_lane(self) -> bool {
        let lanes = if self.is_shaped() {
            self.element_count()
        } else {
            Some(1)
        };
        let width = i64::from(self.element().width().unwrap_or(64));
        lanes.is_some_and(|lanes| lanes <= MAX_FOLDED_LANES && lanes * width <= MAX_FOLDED_BITS)
    }
}

fn intern(types: &Interner<(TypeKind, Extent)>, kind: TypeKind) -> Type {
    let create = |kind: TypeKind, _| {
        kind.for_each_child(&mut Entity::keep);
        let has_alias =
            matches!(&kind, TypeKind::Tuple(types) if types.len() > LONGEST_INLINE_TUPLE);
        let mut extent = match &kind {
            TypeKind::Dialect(value) => value.1,
            _ => Extent::new(has_alias, |visit| kind.for_each_child(visit)),
        };
        extent.size = extent
            .size
            .saturating_add(kind.own_size().try_into().unwrap_or(u32::MAX));
        (kind, extent)
    };
    Type(types.intern(kind, |(stored, _), kind| stored == kind, create))
}

impl Type {
    /// The one handle of `kind`.
    pub fn new(mut kind: TypeKind) -> Self {
        shaped::drop_defaults(&mut kind);
        intern(&TYPES, kind)
    }

    /// The signless integer of `width` bits.
    pub fn integer(width: u32) -> Self {
        match width {
            1 => Self::I1,
            8 => Self::I8,
            32 => Self::I32,
            64 => Self::I64,
            _ => Self::new(TypeKind::Integer(width, Signedness::Signless)),
        }
    }

    /// The floating-point type of `format`.
    pub fn float(format: FloatFormat) -> Self {
        match format {
            FloatFormat::F32 => Self::F32,
            FloatFormat::F64 => Self::F64,
            _ => Self::new(TypeKind::Float(format)),
        }
    }

    /// `(inputs) -> results`.
    pub fn function(inputs: impl Into<Vec<Type>>, results: impl Into<Vec<Type>>) -> Self {
        Self::new(TypeKind::Function(FunctionType {
            inputs: inputs.into(),
            results: results.into(),
        }))
    }

    /// What the handle stands for.
    #[inline]
    pub fn kind(self) -> &'static TypeKind {
        &TYPES.get(self.0).0
    }

    #[inline]
    pub(crate) fn extent(self) -> Extent {
        TYPES.get(self.0).1
    }

    /// The fields of a type that a dialect declared as `T`.
    pub fn get<T: Any>(self) -> Option<&'static T> {
        if let TypeKind::Dialect(value) = self.kind() {
            value.downcast()
        } else {
            None
        }
    }

    /// The signature, if this is a function type.
    pub fn as_function(self) -> Option<&'static FunctionType> {
        if let TypeKind::Function(function) = self.kind() {
            Some(function)
        } else {
            None
        }
    }

    /// The format, if this is a scalar floating-point type.
    pub fn as_float(self) -> Option<FloatFormat> {
        if let TypeKind::Float(format) = self.kind() {
            Some(*format)
        } else {
            None
        }
    }

    /// Whether this is a scalar floating-point type.
    pub fn is_float(self) -> bool {
        self.as_float().is_some()
    }

    /// Whether this is an integer of any signedness. `index` is not one.
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), TypeKind::Integer(..))
    }

    /// Whether this is an integer such as `i32`, but not `si32`, `ui32` or `index`.
    pub fn is_signless_integer(self) -> bool {
        matches!(self.kind(), TypeKind::Integer(_, Signedness::Signless))
    }

    /// Whether this is a signless integer or `index`.
    pub fn is_signless_or_index(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Integer(_, Signedness::Signless) | TypeKind::Index
        )
    }

    /// The bits of a scalar integer or float; 64 for `index`.
    pub fn width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Integer(width, _) => Some(*width),
            TypeKind::Index => Some(64),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::standalone(|printer| printer.ty(*self)))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
