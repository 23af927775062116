//! Which types an operand or result may have.

use std::marker::PhantomData;

use crate::{DYNAMIC, Type, TypeKind, Value};

/// A set of types. Every type that a dialect derives is one; [`constraint!`](crate::constraint)
/// makes others.
pub trait TypeConstraint {
    /// Whether the set has one member, which text and builders then need not spell out.
    const IS_EXACT: bool = false;

    /// Whether `ty` is in the set.
    fn admits(ty: Type) -> bool;

    /// The set in words, to follow "must be".
    fn describe() -> String;

    /// The one member, if [`IS_EXACT`](Self::IS_EXACT).
    fn exact() -> Option<Type> {
        None
    }

    /// Parts that together hold the whole set, and maybe more, for tools that cannot call
    /// [`admits`](Self::admits). `None` stands for all types.
    fn outline() -> Option<Vec<Outline>> {
        Self::exact().map(|ty| vec![Outline::Is(ty)])
    }
}

/// A part of a [`TypeConstraint::outline`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Outline {
    /// One type.
    Is(Type),
    /// The types with this full name, such as `builtin.vector`, whatever their parameters.
    Named(&'static str),
}

/// Lets [`Operand`] and [`Output`] carry a constraint while being plain values.
#[doc(hidden)]
pub trait ConstrainedValue {
    type Value;
}

impl<C: TypeConstraint> ConstrainedValue for C {
    type Value = Value;
}

/// Declares an operand whose type is in `C`. The field is a plain [`Value`].
pub type Operand<C = AnyType> = <C as ConstrainedValue>::Value;

/// Declares a result whose type is in `C`. The field is a plain [`Value`].
pub type Output<C = AnyType> = <C as ConstrainedValue>::Value;

/// Declares type constraints: a name, the words that follow "must be", and a test. After that,
/// `within ["builtin.integer"]` may give its [outline](TypeConstraint::outline).
///
/// ```
/// # extern crate laminir_core as laminir;
/// laminir::constraint! {
///     pub Byte = "an 8-bit integer", |ty| ty.is_integer() && ty.width() == Some(8);
/// }
/// ```
#[macro_export]
macro_rules! constraint {
    ($($vis:vis $name:ident = $words:literal, |$ty:pat_param| $test:expr $(, within $names:expr)?;)*) => {$(
        #[doc = concat!("Admits ", $words, ".")]
        $vis struct $name;

        impl $crate::TypeConstraint for $name {
            fn admits($ty: $crate::Type) -> bool {
                $test
            }

            fn describe() -> String {
                $words.to_owned()
            }

            $(fn outline() -> Option<Vec<$crate::Outline>> {
                Some($names.map($crate::Outline::Named).into())
            })?
        }
    )*};
}

constraint! {
    pub AnyType = "any type", |_| true;
    pub AnyInteger = "an integer", |ty| ty.is_integer(), within ["builtin.integer"];
    pub Signless = "a signless integer", |ty| ty.is_signless_integer(), within ["builtin.integer"];
    pub SignlessOrIndex = "a signless integer or index", |ty| ty.is_signless_or_index(),
        within ["builtin.integer", "builtin.index"];
    pub AnyFunction = "a function", |ty| ty.as_function().is_some(), within ["builtin.function"];
    pub AnyVector = "a vector", |ty| ty.as_vector().is_some(), within ["builtin.vector"];
    pub RankedTensor = "a ranked tensor", |ty| ty.as_tensor().is_some(), within ["builtin.tensor"];
    pub AnyMemRef = "a memref", |ty| ty.is_memref(), within ["builtin.memref", "builtin.unranked_memref"];
    pub RankedMemRef = "a ranked memref", |ty| ty.as_memref().is_some(), within ["builtin.memref"];
    pub StaticMemRef = "a memref of static shape", |ty| ty.as_memref().is_some_and(|m| !m.shape.contains(&DYNAMIC)),
        within ["builtin.memref"];
}

/// Admits a float.
pub struct AnyFloat;

impl TypeConstraint for AnyFloat {
    fn admits(ty: Type) -> bool {
        ty.is_float()
    }

    fn describe() -> String {
        "a float".to_owned()
    }

    fn outline() -> Option<Vec<Outline>> {
        Some(
            crate::FloatFormat::ALL
                .iter()
                .map(|&format| Outline::Is(Type::float(format)))
                .collect(),
        )
    }
}

macro_rules! exact {
    ($($name:ident $constant:ident $text:literal;)*) => {$(
        #[doc = concat!("Admits `", $text, "`.")]
        pub struct $name;

        impl TypeConstraint for $name {
            const IS_EXACT: bool = true;

            fn admits(ty: Type) -> bool {
                ty == Type::$constant
            }

            fn describe() -> String {
                $text.to_owned()
            }

            fn exact() -> Option<Type> {
                Some(Type::$constant)
            }
        }
    )*};
}

exact! {
    Index INDEX "index";
    I1 I1 "i1";
    I8 I8 "i8";
    I32 I32 "i32";
    I64 I64 "i64";
    F32 F32 "f32";
    F64 F64 "f64";
}

/// Admits what `C` does, and vectors and tensors of that.
pub struct Like<C>(PhantomData<C>);

impl<C: TypeConstraint> TypeConstraint for Like<C> {
    fn admits(ty: Type) -> bool {
        C::admits(ty)
            || matches!(
                ty.kind(),
                TypeKind::Vector(_) | TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_)
            ) && C::admits(ty.element())
    }

    fn describe() -> String {
        format!("{}, or a vector or tensor of that", C::describe())
    }

    fn outline() -> Option<Vec<Outline>> {
        let shaped = [
            "builtin.vector",
            "builtin.tensor",
            "builtin.unranked_tensor",
        ]
        .map(Outline::Named);
        Some([&C::outline()?[..], &shaped].concat())
    }
}

/// Admits the shaped types of `Shape` whose elements are in `Element`, as in
/// `Of<RankedMemRef, I8>`.
pub struct Of<Shape, Element>(PhantomData<(Shape, Element)>);

impl<Shape: TypeConstraint, Element: TypeConstraint> TypeConstraint for Of<Shape, Element> {
    fn admits(ty: Type) -> bool {
        Shape::admits(ty) && Element::admits(ty.element())
    }

    fn describe() -> String {
        format!(
            "{} in which each element is {}",
            Shape::describe(),
            Element::describe()
        )
    }

    fn outline() -> Option<Vec<Outline>> {
        Shape::outline()
    }
}

/// Admits what either `A` or `B` does.
pub struct Or<A, B>(PhantomData<(A, B)>);

impl<A: TypeConstraint, B: TypeConstraint> TypeConstraint for Or<A, B> {
    fn admits(ty: Type) -> bool {
        A::admits(ty) || B::admits(ty)
    }

    fn describe() -> String {
        format!("{} or {}", A::describe(), B::describe())
    }

    fn outline() -> Option<Vec<Outline>> {
        Some([A::outline()?, B::outline()?].concat())
    }
}
