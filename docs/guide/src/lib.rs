//! The pages of the guide, as documentation, so that `cargo test` runs each of their examples.

#![cfg(doctest)]

#[doc = include_str!("../building.md")]
mod building {}

#[doc = include_str!("../conversion.md")]
mod conversion {}

#[doc = include_str!("../symbols.md")]
mod symbols {}
