//! The markers by which a declaration says which types an operand or result may have.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Bindings, ConstraintTree};
use crate::entity::DeclaredEntity;
use crate::{Attribute, DYNAMIC, EntityBase, FloatFormat, Ident, Sort, Type, TypeKind, Value};

/// A set of types. Every type that a dialect derives is one; [`constraint!`](crate::constraint)
/// makes others.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a constraint on types",
    label = "not a constraint",
    note = "use a struct that derives `Type`, a marker such as `I32`, `AnyFloat` or \
            `Like<Signless>`, or one that `constraint!` declares"
)]
pub trait TypeConstraint {
    /// Whether the set has one member once its variables are bound. Text and builders then need
    /// not spell that out.
    const IS_EXACT: bool = false;

    /// Whether the tree has a [`Var`].
    const HAS_VARIABLES: bool = false;

    /// The set, as data.
    fn tree() -> ConstraintTree;

    /// Whether `ty` is in the set, whatever its variables stand for. Overriding it only saves time.
    fn admits(ty: Type) -> bool {
        Self::tree().admits(ty, &mut Bindings::default())
    }

    /// The one member, if the set has no other. Overriding it only saves time.
    fn exact() -> Option<Type> {
        Self::tree().only_member(&Bindings::default())?.as_type()
    }

    /// The set in words, to follow "must be".
    fn describe() -> String {
        Self::tree().to_string()
    }
}

/// Lets [`Operand`] and [`Output`] carry a constraint while being plain values.
#[doc(hidden)]
pub trait ConstrainedValue {
    type Value;
}

impl<C> ConstrainedValue for C {
    type Value = Value;
}

/// Declares an operand whose type is in `C`. The field is a plain [`Value`].
pub type Operand<C = AnyType> = <C as ConstrainedValue>::Value;

/// Declares a result whose type is in `C`. The field is a plain [`Value`].
pub type Output<C = AnyType> = <C as ConstrainedValue>::Value;

/// Declares type constraints: a name, the words that follow "must be", and a test. After that,
/// `within ["builtin.integer"]` may name the bases that hold the whole set, for tools such as IRDL
/// that cannot call the test.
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
            fn tree() -> $crate::ConstraintTree {
                let bases: &[&[&str]] = &[$(&$names)?];
                $crate::ConstraintTree::of_type_bases(&bases.concat())
                    .narrowed_type($words, Self::admits)
            }

            fn admits($ty: $crate::Type) -> bool {
                $test
            }
        }
    )*};
}

impl ConstraintTree {
    /// The types whose base has one of these full names; with no names, all types.
    pub fn of_type_bases(names: &[&'static str]) -> Self {
        match names {
            [] => Self::Any,
            [only] => Self::Base(Sort::Type, only),
            _ => Self::AnyOf(names.iter().map(|it| Self::Base(Sort::Type, it)).collect()),
        }
    }
}

/// Declares constraints that a tree says in full: the words, the tree, and the same as a test.
macro_rules! trees {
    ($($name:ident = $words:literal, $tree:expr, |$ty:pat_param| $test:expr;)*) => {$(
        #[doc = concat!("Admits ", $words, ".")]
        pub struct $name;

        impl TypeConstraint for $name {
            fn tree() -> ConstraintTree {
                $tree.named($words)
            }

            fn admits($ty: Type) -> bool {
                $test
            }
        }
    )*};
}

fn bases<const N: usize>(names: [&'static str; N]) -> ConstraintTree {
    ConstraintTree::of_type_bases(&names)
}

fn signless() -> ConstraintTree {
    let signedness = ConstraintTree::is(Attribute::string("signless"));
    ConstraintTree::builtin(Sort::Type, "builtin.integer", "signedness", signedness)
}

fn floats() -> ConstraintTree {
    let float = |&format| ConstraintTree::is(Type::float(format));
    ConstraintTree::AnyOf(FloatFormat::ALL.iter().map(float).collect())
}

trees! {
    AnyType = "any type", ConstraintTree::Any, |_| true;
    AnyInteger = "an integer", bases(["builtin.integer"]), |ty| ty.is_integer();
    Signless = "a signless integer", signless(), |ty| ty.is_signless_integer();
    SignlessOrIndex = "a signless integer or index",
        ConstraintTree::AnyOf(vec![Signless::tree(), Index::tree()]), |ty| ty.is_signless_or_index();
    AnyFloat = "a float", floats(), |ty| ty.is_float();
    AnyFunction = "a function", bases(["builtin.function"]), |ty| ty.as_function().is_some();
    AnyVector = "a vector", bases(["builtin.vector"]), |ty| ty.as_vector().is_some();
    RankedTensor = "a ranked tensor", bases(["builtin.tensor"]), |ty| ty.as_tensor().is_some();
    AnyMemRef = "a memref", bases(["builtin.memref", "builtin.unranked_memref"]), |ty| ty.is_memref();
    RankedMemRef = "a ranked memref", bases(["builtin.memref"]), |ty| ty.as_memref().is_some();
}

constraint! {
    pub StaticMemRef = "a memref of static shape",
        |ty| ty.as_memref().is_some_and(|memref| !memref.shape.contains(&DYNAMIC)),
        within ["builtin.memref"];
}

macro_rules! exact {
    ($($name:ident $constant:ident $text:literal;)*) => {$(
        #[doc = concat!("Admits `", $text, "`.")]
        pub struct $name;

        impl TypeConstraint for $name {
            const IS_EXACT: bool = true;

            fn tree() -> ConstraintTree {
                ConstraintTree::is(Type::$constant)
            }

            fn admits(ty: Type) -> bool {
                ty == Type::$constant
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

const VECTOR_AND_TENSORS: [&str; 3] = [
    "builtin.vector",
    "builtin.tensor",
    "builtin.unranked_tensor",
];
const MEMREFS: [&str; 2] = ["builtin.memref", "builtin.unranked_memref"];

/// The types of the builtin base `container` whose elements are in `C`.
fn holding<C: TypeConstraint>(container: &str) -> ConstraintTree {
    ConstraintTree::builtin(Sort::Type, container, "element", C::tree())
}

/// Admits what `C` does, and vectors and tensors of that.
pub struct Like<C>(PhantomData<C>);

impl<C: TypeConstraint> TypeConstraint for Like<C> {
    const HAS_VARIABLES: bool = C::HAS_VARIABLES;

    fn tree() -> ConstraintTree {
        // The containers come first, so that a variable in `C` stands for their element.
        let mut sets = VECTOR_AND_TENSORS.map(holding::<C>).to_vec();
        sets.push(C::tree());
        ConstraintTree::AnyOf(sets).named(format!("{}, or a vector or tensor of that", C::tree()))
    }

    fn admits(ty: Type) -> bool {
        C::admits(ty)
            || matches!(
                ty.kind(),
                TypeKind::Vector(_) | TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_)
            ) && C::admits(ty.element())
    }
}

/// Admits the shaped types of `Shape` whose elements are in `Element`, as in
/// `Of<RankedMemRef, I8>`.
pub struct Of<Shape, Element>(PhantomData<(Shape, Element)>);

impl<Shape: TypeConstraint, Element: TypeConstraint> TypeConstraint for Of<Shape, Element> {
    const HAS_VARIABLES: bool = Shape::HAS_VARIABLES || Element::HAS_VARIABLES;

    fn tree() -> ConstraintTree {
        let containers = VECTOR_AND_TENSORS.into_iter().chain(MEMREFS);
        let elements = ConstraintTree::AnyOf(containers.map(holding::<Element>).collect());
        ConstraintTree::AllOf(vec![Shape::tree(), elements]).named(format!(
            "{} in which each element is {}",
            Shape::tree(),
            Element::tree()
        ))
    }

    fn admits(ty: Type) -> bool {
        let element = ty.element();
        element != ty && Shape::admits(ty) && Element::admits(element)
    }
}

/// Admits what either `A` or `B` does.
pub struct Or<A, B>(PhantomData<(A, B)>);

impl<A: TypeConstraint, B: TypeConstraint> TypeConstraint for Or<A, B> {
    const HAS_VARIABLES: bool = A::HAS_VARIABLES || B::HAS_VARIABLES;

    fn tree() -> ConstraintTree {
        let mut sets = Vec::new();
        for set in [A::tree(), B::tree()] {
            match set {
                ConstraintTree::AnyOf(nested) => sets.extend(nested),
                other => sets.push(other),
            }
        }
        ConstraintTree::AnyOf(sets)
    }

    fn admits(ty: Type) -> bool {
        A::admits(ty) || B::admits(ty)
    }
}

/// Admits what both `A` and `B` do.
pub struct Both<A, B>(PhantomData<(A, B)>);

impl<A: TypeConstraint, B: TypeConstraint> TypeConstraint for Both<A, B> {
    const HAS_VARIABLES: bool = A::HAS_VARIABLES || B::HAS_VARIABLES;

    fn tree() -> ConstraintTree {
        ConstraintTree::AllOf(vec![A::tree(), B::tree()])
    }

    fn admits(ty: Type) -> bool {
        A::admits(ty) && B::admits(ty)
    }
}

/// A type in `C` that is the same wherever the op has `Var<NAME>`, also inside other constraints.
///
/// ```text
/// struct Get { pair: Operand<Parametric<Pair, (Var<'T'>,)>>, first: Output<Var<'T'>> }
/// ```
pub struct Var<const NAME: char, C = AnyType>(PhantomData<C>);

impl<const NAME: char, C: TypeConstraint> TypeConstraint for Var<NAME, C> {
    const IS_EXACT: bool = true;
    const HAS_VARIABLES: bool = true;

    fn tree() -> ConstraintTree {
        ConstraintTree::Variable(Ident::new(&NAME.to_string()), Arc::new(C::tree()))
    }

    fn admits(ty: Type) -> bool {
        C::admits(ty)
    }
}

/// Admits the types that the struct `T` declares whose parameters fit the tuple `Parameters`, which
/// has a constraint for each. [`AnyType`] leaves a parameter free, even one that is no type.
pub struct Parametric<T, Parameters>(PhantomData<(T, Parameters)>);

macro_rules! parametric {
    ($(($($parameter:ident),*))*) => {$(
        impl<T, $($parameter),*> TypeConstraint for Parametric<T, ($($parameter,)*)>
        where
            T: DeclaredEntity<Type>,
            $($parameter: TypeConstraint,)*
        {
            const IS_EXACT: bool = $($parameter::IS_EXACT)&&*;
            const HAS_VARIABLES: bool = $($parameter::HAS_VARIABLES)||*;

            fn tree() -> ConstraintTree {
                const {
                    let given = [$(stringify!($parameter)),*].len();
                    assert!(given == T::PARAMETERS, "`Parametric` needs a constraint for each field");
                }
                ConstraintTree::Parametric(EntityBase(T::info()), vec![$($parameter::tree()),*])
            }

            fn admits(ty: Type) -> bool {
                ty.base() == EntityBase(T::info())
                    && Self::tree().admits(ty, &mut Bindings::default())
            }
        }
    )*};
}

parametric! { (A) (A, B) (A, B, C) (A, B, C, D) (A, B, C, D, E) (A, B, C, D, E, F) }
