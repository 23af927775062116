//! The pages of the guide, as documentation, so that `cargo test` runs each of their examples.

#![cfg(doctest)]

#[doc = include_str!("../analyses.md")]
mod analyses {}

#[doc = include_str!("../building.md")]
mod building {}

#[doc = include_str!("../conversion.md")]
mod conversion {}

#[doc = include_str!("../hooks.md")]
mod hooks {}

#[doc = include_str!("../interfaces.md")]
mod interfaces {}

#[doc = include_str!("../native.md")]
mod native {}

#[doc = include_str!("../ops.md")]
mod ops {}

#[doc = include_str!("../passes.md")]
mod passes {}

#[doc = include_str!("../patterns.md")]
mod patterns {}

#[doc = include_str!("../regions.md")]
mod regions {}

#[doc = include_str!("../running.md")]
mod running {}

#[doc = include_str!("../saturation.md")]
mod saturation {}

#[doc = include_str!("../symbols.md")]
mod symbols {}

#[doc = include_str!("../syntax.md")]
mod syntax {}

#[doc = include_str!("../tensors.md")]
mod tensors {}

#[doc = include_str!("../types.md")]
mod types {}
