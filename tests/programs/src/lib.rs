//! Seeded random programs, as text. Each is valid, has a `@main` that prints what it computed, and
//! is the same for the same seed.

macro_rules! emit {
    ($self:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $self.text += &(line + "\n");
    }};
}

macro_rules! define {
    ($self:ident, $($format:tt)*) => {{
        let op = format!($($format)*);
        let name = $self.name();
        emit!($self, "{name} = {op}");
        name
    }};
}

mod aliasing;
mod engines;
mod extremes;
pub mod families;
mod general;
mod kernels;
mod loops;
mod models;
mod numbers;
mod slots;
mod strings;
mod tensors;
mod vectors;
mod views;

pub use models::{models, whole_models};

pub use engines::with_run_flags;

/// Integers, with calls, loops, branches and stack slots. A few divide the least number by -1.
pub fn integers(seed: u64) -> String {
    general::Generator::program(seed, general::Extras::None)
}

/// As [`integers`], with the ops of every dialect, and floats, strings, vectors and buffers as
/// values.
pub fn mixed(seed: u64) -> String {
    general::Generator::program(seed, general::Extras::Snippets)
}

/// As [`integers`], with loops at the ends of their types, stack memory in loops, and code that
/// never runs and would be undefined if it did.
pub fn corners(seed: u64) -> String {
    general::Generator::program(seed, general::Extras::Corners)
}

/// Short tensors that are updated, sliced and reused, through every kind of loop, branch and call. It
/// is hard to tell which of them can share a buffer.
pub fn shared_tensors(seed: u64) -> String {
    aliasing::Generator::program(seed, true)
}

/// Heap buffers that are never freed, and whose names pass through every kind of loop, branch and call.
pub fn unfreed_buffers(seed: u64) -> String {
    aliasing::Generator::program(seed, false)
}

/// Dense linear algebra and stencils, large enough to fill blocks and cross tiles.
pub fn kernels(seed: u64) -> String {
    kernels::Generator::program(seed)
}

/// Nests of loops over buffers that may overlap.
pub fn loops(seed: u64) -> String {
    loops::Generator::program(seed)
}

/// Nests of loops at the ends of `index`, over buffers that overlap in part.
pub fn extremes(seed: u64) -> String {
    extremes::Generator::program(seed)
}

/// The ops of `index` and `complex`.
pub fn numbers(seed: u64) -> String {
    numbers::Generator::program(seed)
}

/// Small stack buffers that are read and written inside loops, conditionals and branches.
pub fn slots(seed: u64) -> String {
    slots::Generator::program(seed)
}

/// String variables that are built up in loops and branches.
pub fn strings(seed: u64) -> String {
    strings::Generator::program(seed)
}

/// Tensors that are sliced, reshaped, computed by `linalg`, carried by loops and passed to functions,
/// and then used again.
pub fn tensors(seed: u64) -> String {
    tensors::Generator::program(seed)
}

/// The ops of `vector`. Only a program without tensors can be compiled.
pub fn vectors(seed: u64, has_tensors: bool) -> String {
    vectors::Generator::program(seed, has_tensors)
}

/// Accesses through a chain of views.
pub fn views(seed: u64) -> String {
    views::program(seed)
}

fn list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
