//! Rust values as the arguments and results of compiled functions. They cross in a list of words,
//! with one for each lowered parameter.

use laminir::prelude::*;

use super::dynamic::Array;

/// A number or a pointer, which crosses as one word.
pub trait Scalar: Copy + 'static {
    #[doc(hidden)]
    fn fits(ty: Type) -> bool;
    #[doc(hidden)]
    fn to_word(self) -> u64;
    #[doc(hidden)]
    fn from_word(word: u64) -> Self;
}

/// A signless integer or an `index` fits both kinds of Rust integer of its width.
fn is_integer(ty: Type, width: u32, other_kind: Signedness) -> bool {
    match *ty.kind() {
        TypeKind::Index => width == 64,
        TypeKind::Integer(bits, signedness) => bits == width && signedness != other_kind,
        _ => false,
    }
}

macro_rules! integers {
    ($other_kind:ident: $($rust:ty),*) => {$(
        impl Scalar for $rust {
            fn fits(ty: Type) -> bool {
                is_integer(ty, Self::BITS, Signedness::$other_kind)
            }

            fn to_word(self) -> u64 {
                self as u64
            }

            fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}

integers!(Unsigned: i8, i16, i32, i64, isize);
integers!(Signed: u8, u16, u32, u64, usize);

impl Scalar for bool {
    fn fits(ty: Type) -> bool {
        ty == Type::I1
    }

    fn to_word(self) -> u64 {
        self.into()
    }

    fn from_word(word: u64) -> Self {
        word & 1 == 1
    }
}

impl Scalar for f32 {
    fn fits(ty: Type) -> bool {
        ty == Type::F32
    }

    fn to_word(self) -> u64 {
        self.to_bits().into()
    }

    fn from_word(word: u64) -> Self {
        Self::from_bits(word as u32)
    }
}

impl Scalar for f64 {
    fn fits(ty: Type) -> bool {
        ty == Type::F64
    }

    fn to_word(self) -> u64 {
        self.to_bits()
    }

    fn from_word(word: u64) -> Self {
        Self::from_bits(word)
    }
}

impl<T: 'static> Scalar for *mut T {
    fn fits(ty: Type) -> bool {
        ty == laminir_llvm::ptr()
    }

    fn to_word(self) -> u64 {
        self.expose_provenance() as u64
    }

    fn from_word(word: u64) -> Self {
        std::ptr::with_exposed_provenance_mut(word as usize)
    }
}

/// A [`Scalar`], or for a memref or a tensor a slice of those, alone or [`Shaped`].
///
/// A slice alone has the elements in row-major order, and at most one size of the memref may be
/// dynamic. The function must not write to a slice that is not `mut`.
pub trait Argument {
    /// Adds its words for a parameter of type `ty`. The error says what it is instead.
    #[doc(hidden)]
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String>;
}

/// A slice with the sizes of its dimensions, as in `Shaped(&mut matrix[..], [2, 3])`.
pub struct Shaped<S, const RANK: usize>(pub S, pub [usize; RANK]);

impl<T: Scalar> Argument for T {
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String> {
        words.push(self.to_word());
        require(T::fits(ty)).ok_or_else(|| format!("a {}", std::any::type_name::<T>()))
    }
}

impl<T: Scalar> Argument for &[T] {
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String> {
        push_buffer(std::ptr::from_ref(self).cast_mut(), None, ty, words)
    }
}

impl<T: Scalar> Argument for &mut [T] {
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String> {
        push_buffer(self, None, ty, words)
    }
}

impl<T: Scalar, const RANK: usize> Argument for Shaped<&[T], RANK> {
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String> {
        push_buffer(
            std::ptr::from_ref(self.0).cast_mut(),
            Some(&self.1),
            ty,
            words,
        )
    }
}

impl<T: Scalar, const RANK: usize> Argument for Shaped<&mut [T], RANK> {
    fn push(self, ty: Type, words: &mut Vec<u64>) -> Result<(), String> {
        push_buffer(self.0, Some(&self.1), ty, words)
    }
}

fn push_buffer<T: Scalar>(
    buffer: *mut [T],
    sizes: Option<&[usize]>,
    ty: Type,
    words: &mut Vec<u64>,
) -> Result<(), String> {
    let address = buffer.cast::<T>().expose_provenance();
    let descriptor = row_major_sizes(ty, buffer.len(), sizes)
        .filter(|_| T::fits(ty.element()))
        .and_then(|sizes| Array::row_major(address, sizes).descriptor(ty));
    let Some(descriptor) = descriptor else {
        let shape = sizes
            .map(|sizes| format!(" in the shape {sizes:?}"))
            .unwrap_or_default();
        return Err(format!(
            "a slice of {} {}{shape}",
            buffer.len(),
            std::any::type_name::<T>()
        ));
    };
    words.extend(descriptor);
    Ok(())
}

/// The sizes that `length` elements have as a `ty`: those that are given, or else those that follow.
fn row_major_sizes(ty: Type, length: usize, sizes: Option<&[usize]>) -> Option<Vec<i64>> {
    let length = i64::try_from(length).ok()?;
    let sizes: Vec<i64> = match sizes {
        Some(given) => given
            .iter()
            .map(|&size| i64::try_from(size).ok())
            .collect::<Option<_>>()?,
        None => inferred_sizes(ty.shape()?, length)?,
    };
    let count = sizes.iter().copied().try_fold(1, i64::checked_mul)?;
    (count == length).then_some(sizes)
}

/// `shape`, with its one dynamic size such that it has `length` elements, if there is such a size.
fn inferred_sizes(shape: &[i64], length: i64) -> Option<Vec<i64>> {
    let known: Vec<i64> = shape
        .iter()
        .copied()
        .filter(|&size| size != DYNAMIC)
        .collect();
    require(known.len() + 1 >= shape.len())?;
    let known_count = known.into_iter().try_fold(1, i64::checked_mul)?;
    let dynamic = length.checked_div(known_count).unwrap_or(0);
    Some(
        shape
            .iter()
            .map(|&size| if size == DYNAMIC { dynamic } else { size })
            .collect(),
    )
}

/// A tuple of up to twelve [`Argument`]s.
pub trait Arguments {
    #[doc(hidden)]
    fn to_words(self, types: &[Type]) -> Result<Vec<u64>, String>;
}

/// What a function returns: `()`, a [`Scalar`], or a tuple of those.
pub trait Results: Sized {
    #[doc(hidden)]
    fn fit(types: &[Type]) -> bool;
    #[doc(hidden)]
    fn from_words(words: &[u64]) -> Self;
    #[doc(hidden)]
    fn write_words(self, words: &mut [u64]);
}

impl<T: Scalar> Results for T {
    fn fit(types: &[Type]) -> bool {
        <(T,)>::fit(types)
    }

    fn from_words(words: &[u64]) -> Self {
        T::from_word(words[0])
    }

    fn write_words(self, words: &mut [u64]) {
        words[0] = self.to_word();
    }
}

/// A closure of up to twelve [`Scalar`]s that returns [`Results`].
pub trait HostFunction<Parameters, Returned>: Send + Sync + 'static {
    /// Replaces the arguments in `words` by the results.
    #[doc(hidden)]
    fn call_on(&self, words: &mut [u64]);
}

macro_rules! tuples {
    ($(($($T:ident $index:tt),*))*) => {$(
        #[allow(unused, clippy::unused_unit, reason = "for the empty tuple")]
        const _: () = {
            const COUNT: usize = <[usize]>::len(&[$($index),*]);

            impl<$($T: Argument),*> Arguments for ($($T,)*) {
                fn to_words(self, types: &[Type]) -> Result<Vec<u64>, String> {
                    if types.len() != COUNT {
                        return Err(format!("takes {} arguments, but is given {COUNT}", types.len()));
                    }
                    let mut words = Vec::new();
                    $(self.$index.push(types[$index], &mut words).map_err(|given| {
                        format!("takes {} as argument {}, but is given {given}", types[$index], $index)
                    })?;)*
                    Ok(words)
                }
            }

            impl<$($T: Scalar),*> Results for ($($T,)*) {
                fn fit(types: &[Type]) -> bool {
                    types.len() == COUNT $(&& $T::fits(types[$index]))*
                }

                fn from_words(words: &[u64]) -> Self {
                    ($($T::from_word(words[$index]),)*)
                }

                fn write_words(self, words: &mut [u64]) {
                    $(words[$index] = self.$index.to_word();)*
                }
            }

            impl<Function, Returned, $($T: Scalar),*> HostFunction<($($T,)*), Returned> for Function
            where
                Function: Fn($($T),*) -> Returned + Send + Sync + 'static,
                Returned: Results,
            {
                fn call_on(&self, words: &mut [u64]) {
                    self($($T::from_word(words[$index])),*).write_words(words)
                }
            }
        };
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11)
}
