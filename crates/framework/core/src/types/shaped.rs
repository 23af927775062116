//! Vectors, tensors and memrefs.

use crate::{Attribute, AttributeKind, Type, TypeKind};

/// Stands for `?` in shapes, strides, offsets and static index lists.
pub const DYNAMIC: i64 = i64::MIN;

/// `vector<4x[8]xf32>`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct VectorType {
    /// The positive size of each dimension.
    pub shape: Vec<i64>,
    /// For each dimension, whether its size is multiplied by the hardware's scale.
    pub scalable: Vec<bool>,
    /// The type of a lane.
    pub element: Type,
}

/// `tensor<?x4xf32>`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TensorType {
    /// The size of each dimension, or [`DYNAMIC`].
    pub shape: Vec<i64>,
    /// The type of an element.
    pub element: Type,
    /// Further information, for the dialect that put it there.
    pub encoding: Option<Attribute>,
}

/// `memref<?x4xf32, strided<[8, 1]>, 3>`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MemRefType {
    /// The size of each dimension, or [`DYNAMIC`].
    pub shape: Vec<i64>,
    /// The type of an element.
    pub element: Type,
    /// An affine map or a [`StridedLayout`]. Interning turns an identity map into `None`.
    pub layout: Option<Attribute>,
    /// The memory space. Interning turns space 0 into `None`.
    pub space: Option<Attribute>,
}

/// `strided<[8, 1], offset: ?>`: element `i` lies at `offset + Σ strides[k] * i[k]`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct StridedLayout {
    /// In elements, or [`DYNAMIC`].
    pub strides: Vec<i64>,
    /// In elements, or [`DYNAMIC`].
    pub offset: i64,
}

impl VectorType {
    /// A vector with no scalable dimension.
    pub fn new(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        let shape = shape.into();
        Self {
            scalable: vec![false; shape.len()],
            shape,
            element,
        }
    }

    /// Whether any dimension is scalable.
    pub fn is_scalable(&self) -> bool {
        self.scalable.contains(&true)
    }
}

impl TensorType {
    /// A tensor with no encoding.
    pub fn new(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        Self {
            shape: shape.into(),
            element,
            encoding: None,
        }
    }
}

impl MemRefType {
    /// A row-major memref in the default memory space.
    pub fn new(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        Self {
            shape: shape.into(),
            element,
            layout: None,
            space: None,
        }
    }
}

macro_rules! shaped_kinds {
    ($($variant:ident($payload:ident) $accessor:ident;)*) => {$(
        impl From<$payload> for Type {
            fn from(payload: $payload) -> Self {
                Self::new(TypeKind::$variant(payload))
            }
        }

        impl Type {
            #[doc = concat!("The fields, if this is a [`", stringify!($payload), "`].")]
            pub fn $accessor(self) -> Option<&'static $payload> {
                if let TypeKind::$variant(payload) = self.kind() { Some(payload) } else { None }
            }
        }
    )*};
}

shaped_kinds! {
    Vector(VectorType) as_vector;
    Tensor(TensorType) as_tensor;
    MemRef(MemRefType) as_memref;
}

/// Gives one spelling to the default layout and the default memory space.
pub(super) fn drop_defaults(kind: &mut TypeKind) {
    let space = match kind {
        TypeKind::MemRef(MemRefType { layout, space, .. }) => {
            layout.take_if(|layout| layout.as_affine_map().is_some_and(|map| map.is_identity()));
            space
        }
        TypeKind::UnrankedMemRef(_, space) => space,
        _ => return,
    };
    space.take_if(
        |space| matches!(&*space.kind(), AttributeKind::Integer(value, _) if value.is_zero()),
    );
}

impl Type {
    /// Whether this is a tensor, ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_)
        )
    }

    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(..)
        )
    }

    /// Whether this is a vector, a tensor or a memref.
    #[inline]
    pub fn is_shaped(self) -> bool {
        self.0 > Self::NONE.0 && self.element() != self
    }

    /// The element type of a vector, tensor or memref; any other type is its own.
    pub fn element(self) -> Type {
        match self.kind() {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::Tensor(TensorType { element, .. })
            | TypeKind::MemRef(MemRefType { element, .. })
            | TypeKind::UnrankedTensor(element)
            | TypeKind::UnrankedMemRef(element, _) => *element,
            _ => self,
        }
    }

    /// The same shape around another element type; for a scalar, `element` itself.
    pub fn with_element(self, element: Type) -> Type {
        match self.kind() {
            TypeKind::Vector(vector) => VectorType {
                element,
                ..vector.clone()
            }
            .into(),
            TypeKind::Tensor(tensor) => TensorType {
                element,
                ..tensor.clone()
            }
            .into(),
            TypeKind::MemRef(memref) => MemRefType {
                element,
                ..memref.clone()
            }
            .into(),
            TypeKind::UnrankedTensor(_) => Type::new(TypeKind::UnrankedTensor(element)),
            TypeKind::UnrankedMemRef(_, space) => {
                Type::new(TypeKind::UnrankedMemRef(element, *space))
            }
            _ => element,
        }
    }

    /// The dimensions of a vector, or of a ranked tensor or memref.
    pub fn shape(self) -> Option<&'static [i64]> {
        match self.kind() {
            TypeKind::Vector(VectorType { shape, .. })
            | TypeKind::Tensor(TensorType { shape, .. })
            | TypeKind::MemRef(MemRefType { shape, .. }) => Some(shape),
            _ => None,
        }
    }

    /// The number of dimensions, where there is a [`shape`](Self::shape).
    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// The product of a static shape, if it fits in an `i64`. A scalable dimension counts at scale 1.
    pub fn element_count(self) -> Option<i64> {
        self.shape()?.iter().try_fold(1i64, |count, &size| {
            count.checked_mul((size >= 0).then_some(size)?)
        })
    }

    /// The memory space of a memref, unless it is the default one.
    pub fn memory_space(self) -> Option<Attribute> {
        match self.kind() {
            TypeKind::MemRef(MemRefType { space, .. }) | TypeKind::UnrankedMemRef(_, space) => {
                *space
            }
            _ => None,
        }
    }

    /// Whether values of the two types could have one shape at run time. Scalars match only
    /// scalars.
    pub fn has_compatible_shape(self, other: Type) -> bool {
        if !self.is_shaped() || !other.is_shaped() {
            return self.is_shaped() == other.is_shaped();
        }
        let scalable = |ty: Type| {
            ty.as_vector()
                .filter(|v| v.is_scalable())
                .map(|v| &v.scalable)
        };
        let (Some(ours), Some(theirs)) = (self.shape(), other.shape()) else {
            return true;
        };
        scalable(self) == scalable(other)
            && ours.len() == theirs.len()
            && ours
                .iter()
                .zip(theirs)
                .all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
    }
}
