//! What compiled code refers to, and its name in Cranelift IR.

use cranelift_codegen::ir::UserExternalName;

macro_rules! library {
    ($($name:literal)*; $($math:literal)*) => {
        [$($name,)* $($math, concat!($math, "f"),)*].as_slice()
    };
}

/// The functions of the C library that instructions need. Those of `math.h` come with an `f` too.
const LIBRARY: &[&str] = library!(
    "malloc" "free" "memcpy" "memmove" "memset";
    "fmod" "round" "sin" "cos" "tan" "asin" "acos" "atan" "atan2" "sinh" "cosh" "tanh" "exp" "exp2"
    "exp10" "log" "log2" "log10" "pow" "ldexp" "ceil" "floor" "trunc" "nearbyint" "fma"
);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reference {
    /// One of the module's symbols, by its number.
    Symbol(u32),
    Library(&'static str),
    /// The stub that starts a variadic call on x86-64, whose callee's address follows this many
    /// bytes of arguments on the stack.
    VariadicStub(u32),
}

impl Reference {
    /// `None` if `name` is not among the functions that instructions may need.
    pub fn library(name: &str) -> Option<Reference> {
        LIBRARY
            .iter()
            .find(|&&known| known == name)
            .map(|known| Reference::Library(known))
    }

    pub fn name(self) -> UserExternalName {
        match self {
            Reference::Symbol(index) => UserExternalName::new(0, index),
            Reference::Library(name) => {
                let index = LIBRARY.iter().position(|&known| known == name);
                UserExternalName::new(1, index.expect("the function is listed") as u32)
            }
            Reference::VariadicStub(bytes) => UserExternalName::new(2, bytes),
        }
    }

    pub fn named(name: &UserExternalName) -> Reference {
        match name.namespace {
            0 => Reference::Symbol(name.index),
            1 => Reference::Library(LIBRARY[name.index as usize]),
            _ => Reference::VariadicStub(name.index),
        }
    }
}
