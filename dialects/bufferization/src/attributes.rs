//! The attributes that the dialect owns on other ops.

use laminir::prelude::*;
use laminir::{AttributePlace, VerifyAttributes};

use crate::BufferizationDialect;

/// On a tensor argument of a function: whether the function may write to its buffer.
pub const WRITABLE: &str = "bufferization.writable";
/// On a tensor argument of a declared function: `"none"`, `"read"`, `"write"` or `"read-write"`.
pub const ACCESS: &str = "bufferization.access";
/// On a tensor argument of a function: the layout of its buffer.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";
/// On an op that allocates or frees, a call or a function: the deallocation passes leave the buffers that
/// it gives alone.
pub const MANUAL_DEALLOCATION: &str = "bufferization.manual_deallocation";

impl VerifyAttributes for BufferizationDialect {
    fn verify(&self, name: &str, value: Attribute, place: AttributePlace, v: &Verifier) -> Result {
        let is_on_argument = matches!(place, AttributePlace::Argument(_));
        let (is_valid, expected) = match name {
            WRITABLE => (value.as_bool().is_some(), "true or false"),
            ACCESS => (
                matches!(
                    value.as_str(),
                    Some("none" | "read" | "write" | "read-write")
                ),
                r#""none", "read", "write" or "read-write""#,
            ),
            BUFFER_LAYOUT => (
                value.as_affine_map().is_some() || value.as_strided().is_some(),
                "a layout",
            ),
            MANUAL_DEALLOCATION => {
                let manages =
                    |effect: Effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free);
                let may_manage = v
                    .own_effects(v.op())
                    .is_none_or(|mut effects| effects.any(manages));
                ensure!(
                    v,
                    (may_manage || v.implements::<dyn FunctionLike>(v.op())) && !is_on_argument,
                    "can have '{name}' only if it allocates or frees"
                );
                return Ok(());
            }
            _ if matches!(place, AttributePlace::Result(_)) => return Ok(()),
            _ => return Err(v.error(format_args!("has the unknown attribute '{name}'"))),
        };
        if !matches!(place, AttributePlace::Result(_)) {
            ensure!(v, is_on_argument, "can have '{name}' only on an argument");
        }
        ensure!(v, is_valid, "needs '{name}' to be {expected}, not {value}");
        Ok(())
    }
}
